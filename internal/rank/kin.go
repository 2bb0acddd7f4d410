package rank

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"goshawk/internal/index"
)

// describeTwins lets a test or a page that matches speak for the source file that it is named after.
func (s *search) describeTwins() {
	named := map[uint32]float32{}
	for file, candidates := range s.byFile {
		if s.roleOf(file)&(test|docs) != 0 {
			for _, t := range s.nameOf(file).stem {
				named[t.hash] = max(named[t.hash], candidates[0].Features[fileFirst])
			}
		}
	}
	for file, candidates := range s.byFile {
		stem := s.nameOf(file).stem
		twin := flag(len(stem) > 0 && s.roleOf(file)&(test|docs) == 0)
		for _, t := range stem {
			twin = min(twin, named[t.hash])
		}
		setAll(candidates, fileTwin, twin)
	}
}

// describeFolders lets the files of a folder speak for each other, and the
// parts of a module for its main file: cart/items.rs for cart.rs, Cart.Totals.cs for Cart.cs.
func (s *search) describeFolders() {
	type folder struct{ first, second, sum float32 }
	folders, parts := map[string]folder{}, map[string]float32{}
	for _, candidates := range s.byFile {
		c := &candidates[0]
		name, base := path.Split(c.Path)
		f, score := folders[name], c.Features[fileText]*c.prior
		folders[name] = folder{max(f.first, score), max(f.second, min(f.first, score)), f.sum + score*score*score}
		if at := strings.IndexAny(base, "._-"); at > 0 && at < strings.LastIndexByte(base, '.') {
			parts[c.Path[:len(name)+at]] += score
		}
	}
	for _, candidates := range s.byFile {
		c := &candidates[0]
		name, _ := path.Split(c.Path)
		f, module := folders[name], strings.TrimSuffix(c.Path, path.Ext(c.Path))
		if c.Features[fileText]*c.prior == f.first {
			f.first = f.second
		}
		setAll(candidates, fileSibling, f.first)
		setAll(candidates, fileFolder, log1p(f.sum))
		setAll(candidates, fileParts, log1p(parts[module]+folders[module+"/"].sum))
	}
}

// leader is one of the files that match best, with its share of their worth.
type leader struct {
	file  index.FileID
	share float32
}

// leaders returns the few best files of one role.
func (s *search) leaders(of role) (best []leader) {
	const count = 6
	for file, candidates := range s.byFile {
		if s.roleOf(file) == of {
			f := &candidates[0].Features
			score := (f[fileText] + f[fileTitle] + f[fileFirst]) / 3
			best = append(best, leader{file, score * score * score * score})
		}
	}
	slices.SortStableFunc(best, func(a, b leader) int { return cmp.Compare(b.share, a.share) })
	best = best[:min(len(best), count)]
	var sum float32 = 0.05
	for _, l := range best {
		sum += l.share
	}
	for i := range best {
		best[i].share /= sum
	}
	return best
}

func setAll(candidates []Candidate, feature Feature, value float32) {
	for i := range candidates {
		candidates[i].Features[feature] = value
	}
}
