package link

import (
	"path"
	"slices"
	"strings"

	"goshawk/internal/facts"
)

// locateCopied finds the text that COPY or INCLUDE takes in. The build, not the
// source, says which folder holds it, and often its letter case and extension too.
// Any other import names a namespace.
func (f fileFinder) locateCopied(r *resolver, u *unit, imp facts.Import) value {
	name := strings.ReplaceAll(u.Text(imp.Module), `\`, "/")
	if imp.Flags&facts.Reexport == 0 {
		return r.walk(u, r.rootNamespace(), name, asType)
	}
	extensions := []string{""}
	if path.Ext(name) == "" {
		extensions = slices.Concat(f.extensions, []string{"", ".inc"})
	}
	for _, extension := range extensions {
		upper, lower := strings.ToUpper(name), strings.ToLower(name)
		for _, spelt := range slices.Compact([]string{name + extension, upper + extension, upper + strings.ToUpper(extension), lower + extension}) {
			if found := r.fileEndingWith(u, spelt, ""); found.found() {
				return found
			}
		}
	}
	return library()
}

// inAnyModule finds what some Module makes public, which in Visual Basic needs no import.
func inAnyModule(r *resolver, u *unit, _ facts.DeclID, name word, as role) value {
	r.clues.add(nameClue(anywhere, u.policy, name))
	all, mark := r.namesakes(u.policy, name, &r.declared), len(r.stack)
	for i := range all[:min(len(all), maxExamined)] {
		n := &all[i]
		if n.kind == facts.Method || n.kind == facts.Field || !n.flags.Has(facts.Exported) {
			continue
		}
		if _, named := r.place(n, name); named {
			r.offer(u.policy, n.Symbol, n.kind, n.flags, as)
		}
	}
	return r.choose(u, mark).by(ByGlobalName)
}
