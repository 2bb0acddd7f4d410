package services

import (
	"regexp"
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/index"
	"goshawk/internal/link"
)

// controllersWith returns the classes that serve an annotated method: its own, and those that inherit it, each
// under its own path. For any other call it returns only the declaration around the one that holds it.
func (v *surveyor) controllersWith(call *invocation) (serving []index.Symbol) {
	d := &call.Decls[call.in]
	all := []index.Symbol{call.declared(d.Parent).Symbol}
	if !call.annotates || d.Kind != facts.Method || call.Decls[d.Parent].Kind != facts.Class || call.family == "python" {
		return all
	}
	v.steps = 0
	written := call.name
	h, isHandle := v.receiver(call).(*handle)
	if call.name = written; !isHandle || h.protocol != HTTP {
		return all
	}
	seen := map[index.Symbol]bool{all[0]: true}
	for i := 0; i < len(all); i++ {
		heirs := v.Sites(all[i], index.In, 1<<link.Inherits)
		heirs = slices.DeleteFunc(slices.Clone(heirs), func(heir index.Site) bool { return isTest(v.Path(heir.Other.File)) && !call.isTest })
		for _, heir := range heirs {
			if !seen[heir.Other] && !v.routesAnew(h.library, heir.Other, call.Text(d.Name)) {
				all, seen[heir.Other] = append(all, heir.Other), true
			}
		}
		if len(heirs) == 0 || !v.isOnlyBase(h.library, all[i]) {
			serving = append(serving, all[i])
		}
	}
	if serving == nil {
		return all[:1]
	}
	return serving
}

// routesAnew reports whether a class overrides a method and gives it a route of its own.
func (v *surveyor) routesAnew(l *library, typ index.Symbol, method string) bool {
	f := v.frameOf(typ.File)
	for id, d := range f.Decls {
		if d.Parent == typ.Decl && f.Text(d.Name) == method {
			return slices.ContainsFunc(annotations(f, facts.DeclID(id)), func(a *invocation) bool {
				return l.rulesFor(a.name) != nil || l.rulesFor(a.name+"Attribute") != nil
			})
		}
	}
	return false
}

// isOnlyBase reports whether a class that has heirs serves nothing itself: it is abstract, or has neither
// a path nor the mark of a controller.
func (v *surveyor) isOnlyBase(l *library, typ index.Symbol) bool {
	f, text := v.frameOf(typ.File), v.Text(typ.File)
	d := &f.Decls[typ.Decl]
	head := text[min(int(d.Start), len(text)):min(int(max(d.Start, d.SigEnd)), len(text))]
	isMark := func(a *invocation) bool { return strings.HasSuffix(a.name, "Controller") }
	isMarked := strings.HasSuffix(f.Text(d.Name), "Controller") && f.family == "csharp" || slices.ContainsFunc(annotations(f, typ.Decl), isMark)
	return abstractClass.Match(head) || !isMarked && v.classScope(l, f, typ.Decl, 0).steps == nil
}

var abstractClass = regexp.MustCompile(`\babstract\s+(\w+\s+)*class\b`)
