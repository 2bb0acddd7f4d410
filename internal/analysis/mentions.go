package analysis

import (
	"slices"
	"strings"

	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/lang"
	"goshawk/internal/link"
	"goshawk/internal/terms"
)

// mentions yields the declarations whose code or strings spell a name, though the graph
// binds it to nothing there. It finds the uses that no edge can show: of what was
// deleted, by reflection, from templates and settings. Only admitted files are searched.
func mentions(g *graph.Graph, name string, admit func(index.FileID) bool) func(yield func(index.Symbol) bool) {
	return func(yield func(index.Symbol) bool) {
		words := terms.Of(name)
		if len(words) == 0 {
			return
		}
		var text []byte
		textOf := ^index.FileID(0)
		for symbol, counts := range g.Postings(words[len(words)-1]) {
			inCode := counts.In(index.Body)+counts.In(index.Quoted) > 0 || counts.In(index.Signature) > 0 && counts.In(index.Name) == 0
			if !inCode || !admit(symbol.File) || isProse(g, symbol.File) {
				continue
			}
			if bindsName(g, symbol, name) {
				continue
			}
			if textOf != symbol.File {
				text, textOf = g.Text(symbol.File), symbol.File
			}
			// The index folds case and endings, so the text has the last word.
			d := &g.Outline(symbol.File).Decls[symbol.Decl]
			start, end := min(int(d.Start), len(text)), min(int(d.End), len(text))
			declares := g.Outline(symbol.File).Text(d.Name) == name
			if count := countWord(terms.View(text[start:end]), name); (count > 1 || count == 1 && !declares) && !yield(symbol) {
				return
			}
		}
	}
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

func countWord(text, word string) (count int) {
	for at := 0; ; {
		n := strings.Index(text[at:], word)
		if n < 0 {
			return count
		}
		start := at + n
		if at = start + len(word); (start == 0 || !terms.InWord(text[start-1])) && (at == len(text) || !terms.InWord(text[at])) {
			count++
		}
	}
}
