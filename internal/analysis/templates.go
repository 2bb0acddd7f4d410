package analysis

import (
	"go/token"
	"iter"
	"path"
	"slices"
	"strings"
	"unicode"

	"goshawk/internal/facts"
	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/link"
	"goshawk/internal/terms"
)

// TemplateUses returns the lines of templates that may use a node, and that the index holds neither as edges nor as unresolved calls.
func TemplateUses(g *graph.Graph, n graph.Node) []index.Site {
	if !n.InFile() {
		return nil
	}
	symbol := n.Symbol()
	language := g.Language(symbol.File).Name
	switch kind, _ := g.Traits(symbol); {
	case language != "vue":
		return inGoTemplates(g, language, kind, g.Name(n))
	case !n.IsDecl():
		return tagsOf(g, g.Path(symbol.File))
	case bindsName(g, index.Symbol{File: symbol.File}, g.Name(n)):
		return nil
	}
	return usesAtTop(g.Facts(symbol.File, facts.Linkable), symbol.File, g.Name(n))
}

// inOwnMarkup returns the lines at which a component's markup uses what its script no longer has.
func inOwnMarkup(g *graph.Graph, old *version) []index.Site {
	file, indexed := g.Find(old.FilePath)
	if !indexed || !slices.Contains([]string{"vue", "svelte", "astro"}, old.Language) {
		return nil
	}
	code := g.Facts(file, facts.Linkable)
	isDeclared := func(d facts.Decl) bool { return code.Text(d.Name) == old.Name }
	isLocalOrKey := func(e facts.Expr) bool {
		return e.Op != facts.Name && e.Op != facts.Member && code.Text(e.Name) == old.Name
	}
	if slices.ContainsFunc(code.Decls, isDeclared) || slices.ContainsFunc(code.Exprs, isLocalOrKey) || importsAs(code, old.Name) {
		return nil
	}
	return usesAtTop(code, file, old.Name)
}

// usesAtTop returns the uses of a name, with no receiver, that lie in no declaration, as those of markup do.
func usesAtTop(code *facts.File, file index.FileID, name string) (sites []index.Site) {
	for _, ref := range code.Refs {
		e := code.Exprs[ref.Expr]
		if ref.Kind == facts.Calls {
			e = code.Exprs[e.X]
		}
		if ref.In == 0 && (e.Op == facts.Name || e.Op == facts.Member && e.X == 0) && code.Text(e.Name) == name {
			sites = append(sites, index.Site{Other: index.Symbol{File: file}, Line: ref.Line})
		}
	}
	return sites
}

// inGoTemplates returns the lines whose actions select a member of some name, as {{ .Feed.Title }} does.
func inGoTemplates(g *graph.Graph, language string, kind facts.Kind, name string) (sites []index.Site) {
	if language != "go" || !isMemberKind(kind) || !token.IsExported(name) {
		return nil
	}
	for _, file := range filesSpelling(g, name, "html", "gotemplate") {
		text := g.Text(file)
		for line := range linesOf(text, selections(terms.View(text), name)) {
			sites = append(sites, index.Site{Other: index.Symbol{File: file}, Line: uint32(line)})
		}
	}
	return sites
}

// filesSpelling returns the files of some languages that may hold a word.
func filesSpelling(g *graph.Graph, word string, languages ...string) []index.FileID {
	if !slices.ContainsFunc(languages, func(name string) bool { return g.Totals().Languages[name] > 0 }) {
		return nil
	}
	return slices.DeleteFunc(g.MustNominate(index.Filter{Literal: word, StartsWord: true, EndsWord: true}), func(file index.FileID) bool {
		return !slices.Contains(languages, g.Language(file).Name)
	})
}

// helmObjects are what a chart's templates are given, none of which is the project's.
var helmObjects = []string{".Values.", ".Release.", ".Chart.", ".Capabilities.", ".Template.", ".Files."}

// selections yields the offset after each place where an action selects a name.
func selections(text, name string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := text; rest != ""; {
			_, opened, _ := strings.Cut(rest, "{{")
			var action string
			if action, rest, _ = strings.Cut(opened, "}}"); strings.HasPrefix(strings.TrimLeft(action, "- "), "/*") {
				continue
			}
			for end := range wordEnds(action, name) {
				if isSelection(action[:end-len(name)]) && !yield(len(text)-len(opened)+end) {
					return
				}
			}
		}
	}
}

// isSelection reports whether a text ends in a chain as only Go writes it: from a dot or a variable, where others start with a name.
func isSelection(before string) bool {
	const maxChain = 200
	before = before[max(0, len(before)-maxChain):]
	chain := before[strings.LastIndexFunc(before, func(c rune) bool { return c < 0x80 && c != '.' && c != '$' && !terms.InWord(byte(c)) })+1:]
	return strings.HasSuffix(chain, ".") && terms.HasAnyPrefix(chain, ".", "$") && !terms.HasAnyPrefix(strings.TrimPrefix(chain, "$"), helmObjects...)
}

// tagsOf returns the tags that may mean a Vue component in files that do not import it, as when it is registered for all.
func tagsOf(g *graph.Graph, component string) (sites []index.Site) {
	importers := map[index.FileID]bool{}
	if file, exists := g.Find(component); exists {
		for _, site := range g.Sites(nil, index.Symbol{File: file}, index.In, 1<<link.Imports) {
			importers[site.Other.File] = true
		}
	}
	for _, words := range componentNames(component) {
		pascal := strings.Join(words, "")
		tags := []string{pascal, "Lazy" + pascal}
		if len(words) > 1 { // one word in small letters is an element of HTML
			tags = append(tags, strings.ToLower(strings.Join(words, "-")))
		}
		for _, tag := range tags {
			for _, file := range filesSpelling(g, tag, "vue") {
				if importers[file] || importsAs(g.Facts(file, facts.Linkable), pascal) {
					continue
				}
				text := g.Text(file)
				for line := range linesOf(text, openings(terms.View(text), tag)) {
					sites = append(sites, index.Site{Other: index.Symbol{File: file}, Line: uint32(line)})
				}
			}
		}
	}
	return sites
}

func importsAs(code *facts.File, name string) bool {
	return slices.ContainsFunc(code.Imports, func(i facts.Import) bool { return code.Text(i.As) == name })
}

// openings yields the offset after the name in each opening tag of an element.
func openings(text, tag string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for end := range wordEnds(text, tag) {
			if strings.HasSuffix(text[:end-len(tag)], "<") && !terms.HasAnyPrefix(text[end:], "-", ".") && !yield(end) {
				return
			}
		}
	}
}

// componentNames returns, as capitalised words, a component's own name and the one that Nuxt gives it:
// after its folders below components/, less those that the name repeats.
func componentNames(file string) (names [][]string) {
	folder := path.Dir(file)
	stem, _, _ := strings.Cut(path.Base(file), ".")
	_, below, isRegistered := strings.Cut("/"+folder+"/", "/components/")
	if stem == "index" && below != "" {
		stem = path.Base(folder)
	}
	own, prefix := capitalisedWords(stem), capitalisedWords(below)
	if len(own) == 0 {
		return nil
	}
	for i := range prefix {
		if repeated := prefix[i:]; slices.Equal(repeated, own[:min(len(own), len(repeated))]) {
			prefix = prefix[:i]
			break
		}
	}
	if !isRegistered || len(prefix) == 0 {
		return [][]string{own}
	}
	return [][]string{own, slices.Concat(prefix, own)}
}

func capitalisedWords(name string) (words []string) {
	previous := '-'
	for _, c := range name {
		switch isWord := func(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }; {
		case !isWord(c):
		case !isWord(previous) || unicode.IsUpper(c):
			words = append(words, string(unicode.ToUpper(c)))
		default:
			words[len(words)-1] += string(c)
		}
		previous = c
	}
	return words
}
