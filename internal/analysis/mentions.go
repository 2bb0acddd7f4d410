package analysis

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/infra"
	"goshawk/internal/lang"
	"goshawk/internal/link"
	"goshawk/internal/terms"
)

// mentions yields the declarations whose code or strings spell a name, though the graph
// binds it to nothing there. It finds the uses that no edge can show: of what was
// deleted, by reflection, from templates and settings. Only admitted files are searched.
func mentions(g *graph.Graph, name string, admit func(index.FileID) bool) iter.Seq[index.Symbol] {
	return func(yield func(index.Symbol) bool) {
		var text []byte
		loaded := ^index.FileID(0)
		for symbol, counts := range spelling(g, name) {
			inCode := counts.In(index.Body)+counts.In(index.Quoted) > 0 || counts.In(index.Signature) > 0 && counts.In(index.Name) == 0
			if !inCode || !admit(symbol.File) || isProse(g, symbol.File) {
				continue
			}
			if bindsName(g, symbol, name) {
				continue
			}
			if loaded != symbol.File {
				text, loaded = g.Text(symbol.File), symbol.File
			}
			// The index folds case and endings, so the text has the last word.
			outline := g.Outline(symbol.File)
			declares := outline.Text(outline.Decls[symbol.Decl].Name) == name
			if count := countWord(textOf(g, symbol, text), name); (count > 1 || count == 1 && !declares) && !yield(symbol) {
				return
			}
		}
	}
}

// maxSpellers bounds the declarations whose text is searched for uses of one field.
const maxSpellers = 2000

// UnboundUses returns, in order, the lines that spell a field or variable as a member of something and
// have no edge to anything of its name, or else the other spellings of an environment variable.
// If the name is too common to search for, cut is set.
func UnboundUses(g *graph.Graph, n graph.Node) (sites []index.Site, cut bool) {
	if g.Label(n) == infra.EnvVarLabel {
		return settingSpellings(g, n)
	} else if !g.IsVariable(n) {
		return nil, false
	}
	name, language := g.Name(n), g.Language(n.Symbol().File)
	var spellers []index.Symbol
	for symbol, counts := range spelling(g, name) {
		if counts.In(index.Body) > 0 && link.CanCall(g.Language(symbol.File), language) {
			spellers = append(spellers, symbol)
		}
		if len(spellers) > maxSpellers {
			return nil, true
		}
	}
	slices.SortFunc(spellers, index.CompareSymbols)
	var text []byte
	loaded := ^index.FileID(0)
	for _, speller := range spellers {
		// An edge that is no call is stored at its first line only, so a declaration with one is taken to mean that throughout.
		if bindsName(g, speller, name) {
			continue
		}
		if loaded != speller.File {
			text, loaded = g.TextInto(speller.File, text), speller.File
		}
		sites = append(sites, unboundIn(g, speller, text, name)...)
	}
	return slices.Compact(sites), false
}

// unboundIn returns the uses of a member's name in a declaration's own text.
func unboundIn(g *graph.Graph, user index.Symbol, text []byte, name string) (sites []index.Site) {
	accesses := func(yield func(int) bool) {
		for end := range ownWordEnds(g, user, text, name) {
			if before := terms.View(text[:end-len(name)]); (strings.HasSuffix(before, ".") || strings.HasSuffix(before, "->")) && !yield(end) {
				return
			}
		}
	}
	for line := range linesOf(text, accesses) {
		sites = append(sites, index.Site{Other: g.NodeAround(user).Symbol(), Line: uint32(line)})
	}
	return sites
}

// settingSpellings returns, in order, the lines outside prose that spell an environment variable and give it no edge,
// as scripts and CI files do.
func settingSpellings(g *graph.Graph, variable graph.Node) (sites []index.Site, cut bool) {
	const maxFiles = 300
	name, known := g.Name(variable), map[[2]int]bool{}
	for _, edge := range g.Edges(nil, variable, graph.In, graph.Types(graph.Reads, graph.Configures)) {
		file, _ := g.FileOf(edge.From)
		for _, line := range g.Lines(edge) {
			known[[2]int{int(file), line}] = true
		}
	}
	files := slices.DeleteFunc(g.MustNominate(index.Filter{Literal: name, StartsWord: true, EndsWord: true}), func(file index.FileID) bool { return isProse(g, file) })
	if len(files) > maxFiles {
		return nil, true
	}
	var text []byte
	for _, file := range files {
		text = g.TextInto(file, text)
		for line := range linesOf(text, wordEnds(terms.View(text), name)) {
			if !known[[2]int{int(file), line}] {
				user := g.NodeAround(index.Symbol{File: file, Decl: g.Outline(file).Enclosing(line)})
				sites = append(sites, index.Site{Other: user.Symbol(), Line: uint32(line)})
			}
		}
	}
	return slices.Compact(sites), false
}

// OtherSpellings returns the lines, but for an edge's own, at which its source spells its target's name from its first use on.
// Only calls are stored with all their lines.
func OtherSpellings(g *graph.Graph, e graph.Edge) (lines []int) {
	uses := graph.Types(graph.Reads, graph.Writes, graph.Usage, graph.CallReference)
	if !uses.Has(e.Type) || !e.From.InFile() || !e.To.IsDecl() {
		return nil
	}
	first := e.Line
	for _, other := range g.Edges(nil, e.From, graph.Out, uses) {
		if other.To == e.To {
			first = min(first, other.Line)
		}
	}
	user := e.From.Symbol()
	text := g.Text(user.File)
	for line := range linesOf(text, ownWordEnds(g, user, text, g.Name(e.To))) {
		if line >= int(first) && line != int(e.Line) {
			lines = append(lines, line)
		}
	}
	return slices.Compact(lines)
}

// ownWordEnds is wordEnds for a declaration's text, less that of the declarations inside it.
func ownWordEnds(g *graph.Graph, symbol index.Symbol, file []byte, word string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for start, end := range g.Outline(symbol.File).Own(symbol.Decl) {
			for after := range wordEnds(terms.View(file[min(int(start), len(file)):min(int(end), len(file))]), word) {
				if !yield(int(start) + after) {
					return
				}
			}
		}
	}
}

// linesOf yields the line of each of some rising offsets.
func linesOf(text []byte, offsets iter.Seq[int]) iter.Seq[int] {
	return func(yield func(int) bool) {
		line, counted := 1, 0
		for at := range offsets {
			if line, counted = line+bytes.Count(text[counted:at], []byte("\n")), at; !yield(line) {
				return
			}
		}
	}
}

// spelling returns the postings of the declarations that may spell a name.
func spelling(g *graph.Graph, name string) iter.Seq2[index.Symbol, index.Counts] {
	words := terms.Of(name)
	if len(words) == 0 {
		return func(func(index.Symbol, index.Counts) bool) {}
	}
	return g.Postings(words[len(words)-1])
}

// isProse is false for text of no known language, which may be a template or a linker's script.
func isProse(g *graph.Graph, file index.FileID) bool {
	language := g.Language(file)
	return language.Category == lang.Docs && (language.ID != "text" || strings.HasSuffix(g.Path(file), ".txt"))
}

// bindsName reports whether a declaration has a proven edge to something of a name.
func bindsName(g *graph.Graph, symbol index.Symbol, name string) bool {
	return slices.ContainsFunc(g.Sites(nil, symbol, index.Out, dependsOn|1<<link.Imports), func(site index.Site) bool {
		return site.Other.Decl != 0 && g.Name(graph.NodeOf(site.Other)) == name
	})
}

// textOf cuts a declaration out of its file's text.
func textOf(g *graph.Graph, symbol index.Symbol, file []byte) string {
	d := &g.Outline(symbol.File).Decls[symbol.Decl]
	return terms.View(file[min(int(d.Start), len(file)):min(int(d.End), len(file))])
}

// wordEnds yields the offset after each place where a text has a whole word.
func wordEnds(text, word string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; word != ""; {
			n := strings.Index(text[at:], word)
			if n < 0 {
				return
			}
			start := at + n
			if at = start + len(word); (start == 0 || !terms.InWord(text[start-1])) && (at == len(text) || !terms.InWord(text[at])) && !yield(at) {
				return
			}
		}
	}
}

func countWord(text, word string) (count int) {
	for range wordEnds(text, word) {
		count++
	}
	return count
}
