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

// stillNaming finds the users of a declaration that is gone. No edge can lead to it, so they
// are those that call its name in vain or spell it unbound, in files that could have meant it.
func stillNaming(g *graph.Graph, linker *link.Linker, old *version) (users []index.Symbol) {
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
		return nil // in C's one namespace the name still means something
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
	for _, file := range slices.Compact(files) {
		for _, user := range linker.StillNaming(file, link.Gone{Name: old.Name, Kind: old.kind, Flags: old.flags, Holders: clues}) {
			users = append(users, index.Symbol{File: file, Decl: user})
		}
	}
	for i, user := range users {
		users[i] = g.NodeAround(user).Symbol()
	}
	slices.SortFunc(users, index.CompareSymbols)
	return slices.Compact(users)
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
