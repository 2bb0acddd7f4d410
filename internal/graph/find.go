package graph

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/index"
	"goshawk/internal/terms"
)

// Named returns, in order, the declarations that have exactly some name.
func (g *Graph) Named(name string) []Node {
	return slices.DeleteFunc(g.namedLike(name, nil), func(n Node) bool { return g.Name(n) != name })
}

var separators = strings.NewReplacer("_", "", "-", "")

// namedLike returns the declarations that have a name, give or take case and underscores. admit may be nil.
func (g *Graph) namedLike(name string, admit func(index.Symbol) bool) []Node {
	var nodes []Node
	for _, symbol := range g.Declared(nil, name) {
		if n := NodeOf(symbol); g.IsNode(symbol) && (admit == nil || admit(symbol)) {
			if found := g.Name(n); found == name || strings.EqualFold(separators.Replace(found), separators.Replace(name)) {
				nodes = append(nodes, n)
			}
		}
	}
	return nodes
}

// ByQualifiedName returns the node that has exactly some qualified name.
func (g *Graph) ByQualifiedName(name string) (Node, bool) {
	for rest := name; ; {
		if file, found := g.Find(name[:len(name)-len(rest)+len(before(rest, nameSeparator))]); found {
			for n := range g.NodesIn(file, "") {
				if g.QualifiedName(n) == name {
					return n, true
				}
			}
		}
		var more bool
		if _, rest, more = strings.Cut(rest, nameSeparator); !more {
			break
		}
	}
	if folder, isFolder := strings.CutSuffix(strings.TrimSuffix(name, nameSeparator+"package"), "/"); isFolder {
		for n := range g.folderNodes(strings.TrimSuffix(folder, ".")) {
			if g.QualifiedName(n) == name {
				return n, true
			}
		}
	}
	return 0, false
}

func before(text, separator string) string {
	head, _, _ := strings.Cut(text, separator)
	return head
}

// Resolve returns the files or declarations that a person may mean by a name:
// a qualified name or any tail of one, a name after its module or package
// ("os.path.join", "net/http.Get", "Vec::push"), or "path:line". Only the
// closest kind of match counts, so several nodes mean a real ambiguity.
func (g *Graph) Resolve(name string) []Node {
	name = strings.TrimPrefix(strings.TrimSpace(name), "./")
	if n, found := g.ByQualifiedName(name); found && n.InFile() {
		return []Node{n}
	}
	if n, found := g.atLine(name); found {
		return []Node{n}
	}
	words := nameWords(strings.Replace(name, ".prototype.", ".", 1))
	if len(words) == 0 {
		return g.Named(name)
	}
	if admit := g.mayBeQualifiedBy(words[:len(words)-1]); admit != nil {
		if found := g.closest(name, words, admit); found != nil {
			return found
		}
	}
	return g.closest(name, words, nil)
}

// closest returns the closest matches of a name, which is split into words, among the symbols that admit lets through.
func (g *Graph) closest(name string, words []string, admit func(index.Symbol) bool) []Node {
	dotted := strings.Replace(name, "#", ".", 1) // as Javadoc and Ruby write a method
	qualifiers, bare := words[:len(words)-1], words[len(words)-1]
	var candidates []Node
	for _, spelling := range slices.Compact([]string{bare, name[strings.LastIndexAny(name, ":.")+1:], name}) {
		candidates = append(candidates, g.namedLike(spelling, admit)...)
	}
	slices.Sort(candidates)
	candidates = slices.Compact(candidates)
	for _, matches := range []func(Node) bool{
		func(n Node) bool { return g.Name(n) == name || g.hasTail(n, name) || g.hasTail(n, dotted) },
		func(n Node) bool { return g.Name(n) == bare && g.liesIn(n, qualifiers) && g.isOwnedBy(n, qualifiers) },
		func(n Node) bool { return g.Name(n) == bare && g.liesIn(n, qualifiers) },
		func(n Node) bool { return g.liesIn(n, qualifiers) },
	} {
		if found := slices.DeleteFunc(slices.Clone(candidates), func(n Node) bool { return !matches(n) }); len(found) > 0 {
			return g.withoutShadows(found)
		}
	}
	return nil
}

// mayBeQualifiedBy rules out, without reading their files, most of the thousands of fields that can share a name.
// If something has the last qualifier's name, a field that is meant usually lies in a file that declares it, or has it in its path.
func (g *Graph) mayBeQualifiedBy(qualifiers []string) func(index.Symbol) bool {
	if len(qualifiers) == 0 {
		return nil
	}
	owner, declaring := strings.ToLower(qualifiers[len(qualifiers)-1]), map[index.FileID]bool{}
	for _, symbol := range g.Declared(nil, qualifiers[len(qualifiers)-1]) {
		declaring[symbol.File] = true
	}
	return func(symbol index.Symbol) bool {
		kind, _ := g.Traits(symbol)
		return kind != facts.Field || len(declaring) == 0 || declaring[symbol.File] || strings.Contains(strings.ToLower(g.Path(symbol.File)), owner)
	}
}

// AreTwins reports whether several nodes differ only in their number: one file defines the name more than once.
func (g *Graph) AreTwins(nodes []Node) bool {
	unnumbered := func(n Node) string {
		name := g.QualifiedName(n)
		if head, numbered := strings.CutSuffix(strings.TrimRight(name, "0123456789"), "#"); numbered {
			return head
		}
		return name
	}
	return len(nodes) > 1 && !slices.ContainsFunc(nodes, func(n Node) bool { return unnumbered(n) != unnumbered(nodes[0]) })
}

func (g *Graph) atLine(place string) (Node, bool) {
	colon := strings.LastIndexByte(place, ':')
	line, err := strconv.Atoi(place[colon+1:])
	file, found := g.Find(place[:max(colon, 0)])
	if err != nil || !found || !g.Indexed(file) {
		return 0, false
	}
	return g.NodeAround(index.Symbol{File: file, Decl: g.Outline(file).Enclosing(line)}), true
}

// nameWords splits a name at its punctuation, leaving out parameters and a twin's number.
func nameWords(name string) []string {
	if open := strings.LastIndexByte(name, '('); open > 0 && !strings.Contains(name[open:], ").") {
		name = name[:open]
	}
	if trimmed := strings.TrimRight(name, "0123456789"); strings.HasSuffix(trimmed, "#") {
		name = trimmed
	}
	return strings.FieldsFunc(name, func(r rune) bool { return r < 0x80 && !terms.InWord(byte(r)) && !strings.ContainsRune("$?!~", r) })
}

// hasTail reports whether a node's qualified name, with or without its parameters and number, ends in whole names that are the tail.
func (g *Graph) hasTail(n Node, tail string) bool {
	symbol := n.Symbol()
	plain := g.Path(symbol.File) + nameSeparator + g.Outline(symbol.File).Path(symbol.Decl)
	for _, name := range [...]string{g.QualifiedName(n), plain} {
		if head, ok := strings.CutSuffix(name, tail); ok && (head == "" || strings.ContainsRune("/:.", rune(head[len(head)-1]))) {
			return true
		}
	}
	return false
}

// liesIn reports whether each qualifier, in order, is the name of a folder, file, package or container around a node.
func (g *Graph) liesIn(n Node, qualifiers []string) bool {
	outline, _ := g.decl(n)
	around := nameWords(path.Base(g.Root()) + "/" + g.FilePath(n) + "/" + outline.Text(outline.Package) + "/" + outline.Path(n.Symbol().Decl))
	around = around[:max(0, len(around)-1)]
	for _, qualifier := range qualifiers {
		at := slices.IndexFunc(around, func(word string) bool { return strings.EqualFold(word, qualifier) })
		if at < 0 {
			return false
		}
		around = around[at+1:]
	}
	return true
}

// isOwnedBy reports whether the last qualifier is exactly what holds a node: its container,
// or for one without any, its package, file or folder.
func (g *Graph) isOwnedBy(n Node, qualifiers []string) bool {
	if len(qualifiers) == 0 {
		return false
	}
	owner := qualifiers[len(qualifiers)-1]
	outline, _ := g.decl(n)
	if within := nameWords(outline.Path(n.Symbol().Decl)); len(within) > 1 {
		return within[len(within)-2] == owner
	}
	folder, file := path.Split(g.FilePath(n))
	inPackage := nameWords(outline.Text(outline.Package))
	return before(file, ".") == owner || path.Base(folder) == owner || len(inPackage) > 0 && inPackage[len(inPackage)-1] == owner
}

// withoutShadows drops candidates that only echo another: a heading that names
// the symbol it documents, and a constructor named after its type.
func (g *Graph) withoutShadows(nodes []Node) []Node {
	hasType := slices.ContainsFunc(nodes, func(n Node) bool { kind, _ := g.Traits(n.Symbol()); return kind.IsType() })
	kept := slices.DeleteFunc(slices.Clone(nodes), func(n Node) bool {
		kind, flags := g.Traits(n.Symbol())
		return kind == facts.Section || hasType && flags.Has(facts.Constructor)
	})
	if len(kept) == 0 {
		return nodes
	}
	return kept
}
