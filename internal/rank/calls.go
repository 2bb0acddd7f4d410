package rank

import (
	"cmp"
	"slices"

	"goshawk/internal/facts"
	"goshawk/internal/index"
	"goshawk/internal/link"
)

const (
	callEdges = index.TypeSet(1<<link.Calls|1<<link.CallReference|1<<link.Inherits|1<<link.Implements) | index.WithinProjects
	useEdges  = callEdges | 1<<link.Usage | 1<<link.Imports
)

func strengthOf(c *Candidate) float32 { return (c.Features[textScore] + c.Features[declaresName]) / 2 }

// seeds returns the few best candidates in files of one role.
func (s *search) seeds(of role) (best []*Candidate) {
	const count = 6
	for i := range s.candidates {
		c := &s.candidates[i]
		if s.roleOf(c.of.File) == of && (len(best) < count || strengthOf(c) > strengthOf(best[count-1])) {
			best = append(best[:min(len(best), count-1)], c)
			slices.SortStableFunc(best, func(a, b *Candidate) int { return cmp.Compare(strengthOf(b), strengthOf(a)) })
		}
	}
	return best
}

// describeCalls passes the scores of the best candidates along their calls: a
// question often describes a function or its test, and the answer is next to that.
func (s *search) describeCalls() {
	called, tested := map[index.FileID]float32{}, map[index.FileID]float32{}
	for _, seed := range s.seeds(0) {
		s.pass(seed, index.In, callsBest, nil)
		s.pass(seed, index.Out, calledByBest, called)
	}
	for _, seed := range s.seeds(test) {
		s.pass(seed, index.Out, calledByBest, tested)
	}
	imported := s.importedByLeaders()
	for file, candidates := range s.byFile {
		setAll(candidates, fileCalled, log1p(called[file]))
		setAll(candidates, fileTested, log1p(tested[file]))
		setAll(candidates, fileImported, imported[file])
	}
}

func (s *search) importedByLeaders() map[index.FileID]float32 {
	imported := map[index.FileID]float32{}
	for _, l := range s.leaders(0) {
		s.sites = s.Sites(s.sites[:0], index.Symbol{File: l.file}, index.Out, 1<<link.Imports)
		files := otherFiles(s.sites, l.file)
		for _, file := range files {
			imported[file] += l.share / (1 + log1p(len(files))/2)
		}
	}
	return imported
}

// otherFiles returns the files that some sites lead to, but for one.
func otherFiles(sites []index.Site, own index.FileID) (files []index.FileID) {
	for _, site := range sites {
		if site.Other.File != own {
			files = append(files, site.Other.File)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// noteCallers gives a profile the declarations that use it.
func (s *search) noteCallers(p *profile, symbol index.Symbol) {
	// What everything calls is described by none of its callers.
	const maxCallers, maxSites = 12, 200
	s.sites = s.Sites(s.sites[:0], symbol, index.In, useEdges)
	if p.uses, p.userFiles = len(s.sites), min(len(otherFiles(s.sites, symbol.File)), maxSites); len(s.sites) > maxSites {
		return
	}
	slices.SortFunc(s.sites, index.CompareSites)
	for _, site := range s.sites {
		if len(p.callers) < maxCallers && !slices.Contains(p.callers, site.Other) {
			p.callers = append(p.callers, site.Other)
		}
	}
}

// pass gives a share of a seed's strength to its neighbours, and once to each other file that they are in.
func (s *search) pass(seed *Candidate, direction index.Direction, feature Feature, files map[index.FileID]float32) {
	s.sites = s.Sites(s.sites[:0], seed.of, direction, callEdges)
	worth := strengthOf(seed) / (1 + log1p(len(s.sites))/3)
	for _, site := range s.sites {
		if other := s.candidateOf(site.Other); other != nil && other != seed {
			other.Features[feature] = max(other.Features[feature], worth)
		}
	}
	if files != nil {
		for _, file := range otherFiles(s.sites, seed.of.File) {
			files[file] += worth
		}
	}
}

// usersOf counts the other files that use a file or its first few outer declarations.
func (s *search) usersOf(file index.FileID) int {
	// In a tree as large as the limit this takes long, and says little.
	const maxDeclarations, enough, limit = 40, 500, 1_000_000
	if s.units > limit {
		return 0
	}
	users := map[index.FileID]bool{file: true}
	outline, seen := s.Outline(file), 0
	for id := 0; id < len(outline.Decls) && seen < maxDeclarations && len(users) <= enough; id++ {
		if d := &outline.Decls[id]; id == 0 || d.Kind.IsType() || d.Kind == facts.Function && !d.Flags.Has(facts.FileLocal) {
			seen++
			s.sites = s.Sites(s.sites[:0], index.Symbol{File: file, Decl: facts.DeclID(id)}, index.In, useEdges)
			for _, site := range s.sites {
				users[site.Other.File] = true
			}
		}
	}
	return min(len(users)-1, enough)
}
