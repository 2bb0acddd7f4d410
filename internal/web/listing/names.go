package listing

import (
	"bytes"
	"slices"

	"goshawk/internal/facts"
	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/link"
)

// names says what the words of a file stand for. An edge has a line but no column, so a word is known by its text and line.
type names struct {
	g *graph.Graph
	// defined holds declarations by the offset of their names.
	defined map[int]graph.Node
	used    map[wordAt]use

	targets []graph.Row
	numbers map[graph.Node]int
}

type wordAt struct {
	line int
	word string
}

type use struct {
	target graph.Node
	edge   link.EdgeType
	claim  int
	// unclear is set if the word has several targets on its line.
	unclear bool
}

func namesIn(g *graph.Graph, file index.FileID, text []byte) *names {
	n := &names{g: g, defined: map[int]graph.Node{}, used: map[wordAt]use{}, targets: []graph.Row{}, numbers: map[graph.Node]int{}}
	outline := g.Outline(file)
	for id := range facts.DeclID(len(outline.Decls)) {
		if d := &outline.Decls[id]; id > 0 && d.IsNode() && d.Kind != facts.Section {
			start := max(d.SigStart, d.Start)
			head := text[min(start, d.End):min(d.End, start+maxLineBytes)]
			if at := indexWord(head, outline.Text(d.Name)); at >= 0 {
				n.defined[int(start)+at] = graph.NodeOf(index.Symbol{File: file, Decl: id})
			}
		}
	}
	n.addUses(file)
	return n
}

// addUses claims the words of a file's edges. The graph stores only the first use of a
// type or variable in each declaration, so the resolver is asked where the others are.
func (n *names) addUses(file index.FileID) {
	var scratch []index.Site
	stored, imported := map[index.Symbol]bool{}, map[string][]index.Symbol{}
	for _, sites := range n.g.SitesFrom(file, index.AllTypes&^(1<<link.Override|1<<link.DefinesMethod|1<<link.Imports), &scratch) {
		for _, site := range sites {
			n.add(site)
			stored[site.Other] = true
			if name := n.g.Name(graph.NodeOf(site.Other)); site.Strategy == link.ByImport && !slices.Contains(imported[name], site.Other) {
				imported[name] = append(imported[name], site.Other)
			}
		}
	}
	if len(stored) == 0 {
		return
	}
	for _, edge := range n.g.Linker().Uses(file) {
		if stored[edge.To] && edge.Type > link.MayCall && edge.Type <= link.Throws {
			n.add(index.Site{Other: edge.To, Line: edge.Line, Type: edge.Type})
		}
	}
	read := n.g.Facts(file, facts.Linkable)
	for _, i := range read.Imports {
		for _, target := range imported[read.Text(i.Name)] {
			n.add(index.Site{Other: target, Line: i.Line, Type: link.Usage})
		}
	}
}

// The claims that an edge can have on a word, the weakest first.
const (
	guessed = iota + 1
	constructed
	named
)

func (n *names) add(site index.Site) {
	u := use{target: graph.NodeOf(site.Other), edge: site.Type, claim: named}
	if site.Type == link.MayCall {
		u.claim = guessed
	}
	n.claim(wordAt{int(site.Line), n.g.Name(u.target)}, u)
	if _, flags := n.g.Traits(site.Other); flags.Has(facts.Constructor) {
		u.claim = min(u.claim, constructed)
		n.claim(wordAt{int(site.Line), n.g.ParentClass(u.target)}, u)
	}
}

func (n *names) claim(at wordAt, u use) {
	if earlier := n.used[at]; u.claim > earlier.claim {
		n.used[at] = u
	} else if u.claim == earlier.claim && u.target != earlier.target {
		earlier.unclear = true
		n.used[at] = earlier
	}
}

// piece returns the link that a word at an offset makes, if any. line is the line's text, and rest follows the word on it.
func (n *names) piece(at wordAt, offset int, line, rest []byte) (Piece, bool) {
	if node, ok := n.defined[offset]; ok {
		return Piece{at.word, Definition, n.number(node)}, true
	}
	u, ok := n.used[at]
	// In "size = list.size()" only the second is the call.
	isCall := u.edge == link.Calls || u.edge == link.MayCall
	if !ok || u.unclear || isCall && !bytes.HasPrefix(rest, []byte("(")) && bytes.Contains(line, []byte(at.word+"(")) {
		return Piece{}, false
	}
	// In "self.size = size" only the first is the field.
	before := line[:len(line)-len(rest)-len(at.word)]
	if kind, _ := n.g.Traits(u.target.Symbol()); (kind == facts.Field || kind == facts.Method) && !endsInAccess(before) && isAccessed(line, at.word) {
		return Piece{}, false
	}
	if u.edge == link.MayCall {
		return Piece{at.word, Possible, n.number(u.target)}, true
	}
	return Piece{at.word, Reference, n.number(u.target)}, true
}

func endsInAccess(text []byte) bool {
	return bytes.HasSuffix(text, []byte(".")) || bytes.HasSuffix(text, []byte("->"))
}

// isAccessed reports whether a word stands on a line as the member of something.
func isAccessed(line []byte, word string) bool {
	for at := 0; at < len(line); at++ {
		end := wordEnd(line, at)
		if string(line[at:end]) == word && endsInAccess(line[:at]) {
			return true
		}
		at = end
	}
	return false
}

func (n *names) number(node graph.Node) int {
	if n.numbers[node] == 0 {
		n.targets = append(n.targets, n.g.Row(node))
		n.numbers[node] = len(n.targets)
	}
	return n.numbers[node]
}

// indexWord returns the offset at which a name first stands as a whole word, or -1.
func indexWord(text []byte, name string) int {
	for at := 0; at < len(text); at++ {
		end := wordEnd(text, at)
		if string(text[at:end]) == name {
			return at
		}
		at = end
	}
	return -1
}

func wordEnd(text []byte, at int) int {
	for at < len(text) && inWord(text[at]) {
		at++
	}
	return at
}

func inWord(c byte) bool {
	return c >= 0x80 || c == '_' || isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
