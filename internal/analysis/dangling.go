package analysis

import (
	"path"
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/lang"
	"goshawk/internal/link"
	"goshawk/internal/source"
	"goshawk/internal/terms"
)

// importsByFile reports whether moving a declaration within its folder can break its users.
func importsByFile(g *graph.Graph, s *seed) bool {
	if !s.exists || s.decl == 0 {
		return false
	}
	language := g.Language(s.symbol.File)
	return !language.ImportsPackages && !slices.Contains([]string{link.JVMFamily, link.CFamily}, link.Family(language))
}

// maxFarFiles bounds, over all that is gone, the files that are resolved only because they spell a member's name.
const maxFarFiles = 5000

// danglingSearch finds the users of declarations that are gone, to which no edge can lead.
type danglingSearch struct {
	g        *graph.Graph
	linker   *link.Linker
	farFiles int
}

// usersOf returns, in order, the declarations that still name one that is gone, and the others that may.
func (d *danglingSearch) usersOf(old *version) (sure, possible []index.Symbol) {
	sure, possible = d.inCode(old)
	sure = append(sure, usersAt(inOwnMarkup(d.g, old))...)
	if users := usersAt(inGoTemplates(d.g, old.Language, old.kind, old.Name)); slices.ContainsFunc(d.g.Named(old.Name), func(n graph.Node) bool {
		kind, _ := d.g.Traits(n.Symbol())
		return isMemberKind(kind) && d.g.Language(n.Symbol().File).Name == old.Language
	}) {
		possible = append(possible, users...)
	} else {
		sure = append(sure, users...)
	}
	sure = nodesAround(d.g, sure)
	return sure, slices.DeleteFunc(nodesAround(d.g, possible), func(user index.Symbol) bool {
		_, isSure := slices.BinarySearchFunc(sure, user, index.CompareSymbols)
		return isSure
	})
}

func isMemberKind(kind facts.Kind) bool { return kind == facts.Method || kind == facts.Field }

func usersAt(sites []index.Site) (users []index.Symbol) {
	for _, site := range sites {
		users = append(users, site.Other)
	}
	return users
}

func nodesAround(g *graph.Graph, users []index.Symbol) []index.Symbol {
	for i, user := range users {
		users[i] = g.NodeAround(user).Symbol()
	}
	slices.SortFunc(users, index.CompareSymbols)
	return slices.Compact(users)
}

func appendIn(users []index.Symbol, file index.FileID, decls []facts.DeclID) []index.Symbol {
	for _, decl := range decls {
		users = append(users, index.Symbol{File: file, Decl: decl})
	}
	return users
}

// inCode finds those that call the name in vain or spell it unbound, in files that could have meant it.
func (d *danglingSearch) inCode(old *version) (users, possible []index.Symbol) {
	g := d.g
	// A member is reached through its type; anything else through its file or folder.
	owner, _, isMember := strings.Cut(old.Title, "."+old.Name)
	stem := strings.TrimSuffix(path.Base(old.FilePath), path.Ext(old.FilePath))
	clues := []string{stem, path.Base(path.Dir(old.FilePath))}
	if isMember {
		clues = []string{owner[strings.LastIndexByte(owner, '.')+1:]}
	}
	language := lang.Detector{}.Detect(old.FilePath, nil)
	namesakes := g.Named(old.Name)
	if link.Family(language) == link.CFamily && !isMember && slices.ContainsFunc(namesakes, func(n graph.Node) bool {
		_, flags := g.Traits(n.Symbol())
		return !flags.Has(facts.FileLocal) && link.Family(g.Language(n.Symbol().File)) == link.CFamily
	}) {
		return nil, nil // in C's one namespace the name still means something
	}
	local := old.flags.Has(facts.FileLocal) || isMember && source.RoleOf(old.FilePath).Has(source.Test)
	isGlobal := old.kind == facts.Function && language.GlobalFunctions
	verdicts := map[index.FileID]bool{}
	couldMean := func(file index.FileID) bool {
		verdict, known := verdicts[file]
		if !known {
			name := g.Path(file)
			verdict = name == old.FilePath || !local && link.CanCall(g.Language(file), language) &&
				(isGlobal || !isMember && source.Parent(name) == source.Parent(old.FilePath) ||
					slices.ContainsFunc(clues, func(clue string) bool { return countWord(terms.View(g.Text(file)), clue) > 0 }))
			verdicts[file] = verdict
		}
		return verdict
	}
	unique := len(namesakes) == 0
	var files []index.FileID
	for _, site := range g.Unresolved(old.Name) {
		if old.kind != facts.Field && (couldMean(site.Other.File) || unique && isCompound(old.Name) && link.CanCall(g.Language(site.Other.File), language)) {
			files = append(files, site.Other.File)
		}
	}
	// A plain word such as "name" is spelled everywhere, by locals and by libraries' members.
	if isCompound(old.Name) && (unique || !isMember) || !isMember && old.kind != facts.Variable || unique && old.kind == facts.Method {
		for user := range mentions(g, old.Name, couldMean) {
			if files = append(files, user.File); unique && importsName(g, user, old.Name) {
				users = append(users, user)
			}
		}
	}
	if unique && !local {
		files = append(files, templatesSpelling(g, language, old.Name)...)
	}
	slices.Sort(files)
	files = slices.Compact(files)
	gone := link.Gone{Name: old.Name, Kind: old.kind, Flags: old.flags, Holders: clues}
	for _, file := range files {
		users = appendIn(users, file, d.linker.StillNaming(file, gone))
	}
	// If its type went too, no value is known to be of it, and that type's own users are reported.
	// What overrode a method leaves that one to be called.
	if isMember && isMemberKind(old.kind) && !local && !old.flags.Has(facts.Overrides) && len(g.Named(clues[0])) > 0 {
		for _, file := range d.farFilesSpelling(old.Name, language, files) {
			found := d.linker.StillSelecting(file, gone)
			if users = appendIn(users, file, found.Missing); unique && isCompound(old.Name) {
				users, possible = appendIn(users, file, found.Inherited), appendIn(possible, file, found.Unknown)
			} else {
				possible = appendIn(possible, file, found.Inherited)
			}
		}
	}
	return users, possible
}

// farFilesSpelling returns the files, but for some sorted ones, that may reach a member
// through a field or a result, as h.store.Save() does, and so need not spell its type.
func (d *danglingSearch) farFilesSpelling(name string, language *lang.Language, searched []index.FileID) (files []index.FileID) {
	for symbol := range spelling(d.g, name) {
		if _, done := slices.BinarySearch(searched, symbol.File); !done && link.Family(d.g.Language(symbol.File)) == link.Family(language) {
			files = append(files, symbol.File)
		}
	}
	slices.Sort(files)
	files = slices.Compact(files)
	room := max(0, maxFarFiles-d.farFiles)
	d.farFiles += len(files)
	return files[:min(len(files), room)]
}

// templatesSpelling returns the templates that may use a name of some language. They spell neither its type nor its file.
func templatesSpelling(g *graph.Graph, language *lang.Language, name string) (files []index.FileID) {
	for _, spelt := range link.InTemplates(language, name) {
		for _, file := range g.MustNominate(index.Filter{Literal: spelt, StartsWord: true, EndsWord: true}) {
			if from := g.Language(file); from.ServedBy != "" && link.CanCall(from, language) {
				files = append(files, file)
			}
		}
	}
	return files
}

func importsName(g *graph.Graph, user index.Symbol, name string) bool {
	file := g.Facts(user.File, facts.Linkable)
	return slices.ContainsFunc(file.Imports, func(i facts.Import) bool { return i.In == user.Decl && file.Text(i.Name) == name })
}

// isCompound reports whether a name is made of several words, which makes a chance match unlikely.
func isCompound(name string) bool {
	name = strings.Trim(name, "_")
	return name != "" && strings.ContainsFunc(name[1:], func(c rune) bool { return c == '_' || 'A' <= c && c <= 'Z' })
}
