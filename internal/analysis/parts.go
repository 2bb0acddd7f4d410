package analysis

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"goshawk/internal/index"
	"goshawk/internal/source"
)

// part is a piece of the code at the grain at which a person would first divide it:
// a folder with all below it, the loose files of a folder, or in a flat project one file.
type part struct {
	// name is "folder/", "folder/*" or a file's path.
	name   string
	folder string
	files  []index.FileID
	lines  int
	// uses and usedBy count dependent pairs of declarations, by the other part's number.
	uses, usedBy map[int]int
	// through names what the part uses most in each of the others, once that has been asked.
	through atomic.Pointer[map[string][]string]
}

// partition holds the parts, the weightiest first.
type partition struct {
	parts []*part
	// partOf holds, by file, the number of its part, or noPart.
	partOf []int
}

const noPart = -1

const (
	// Parts are split until enoughParts of them hold at least 1% of the lines each.
	enoughParts = 6
	// Past that, a part with most of the lines is split if it has no more than fewChildren.
	fewChildren = 24
)

func (s *Survey) partition() *partition {
	if len(s.own) == 0 {
		return &partition{}
	}
	whole := s.newPart(strings.TrimPrefix(s.folder+"/", "/"), s.folder, s.own)
	parts := []*part{whole}
	for {
		slices.SortFunc(parts, func(a, b *part) int { return cmp.Or(b.lines-a.lines, strings.Compare(a.name, b.name)) })
		at, children := s.nextSplit(parts, whole.lines)
		if children == nil {
			return s.connect(parts, whole.lines)
		}
		parts = slices.Replace(parts, at, at+1, children...)
	}
}

// nextSplit chooses a part to replace by its children, if any should be.
func (s *Survey) nextSplit(parts []*part, total int) (int, []*part) {
	significant := 0
	for _, p := range parts {
		if p.lines*100 >= total {
			significant++
		}
	}
	for i, p := range parts {
		children := s.split(p)
		dominant := p.lines*2 > total
		switch {
		case children == nil:
		case strings.HasSuffix(p.name, "*"):
			if len(parts) == 1 || dominant && significant < enoughParts && len(children) >= 2*enoughParts {
				return i, children
			}
		case len(children) == 1 && children[0].folder == p.folder:
			if dominant {
				return i, children
			}
		case len(children) == 1, isContainer(p.folder), len(parts) == 1,
			significant < enoughParts && p.lines*4 > total, dominant && len(children) <= fewChildren:
			return i, children
		case !strings.Contains(p.folder, "/") && p.lines*4 > total && len(children) <= fewChildren && s.holdsMostFiles(p):
			return i, children
		}
	}
	return 0, nil
}

// holdsMostFiles reports whether a part holds two thirds of the files of its language, as a server does beside its front end.
func (s *Survey) holdsMostFiles(p *part) bool {
	language, inside, all := s.g.Language(p.files[len(p.files)/2]), 0, 0
	for _, file := range s.own {
		if s.g.Language(file) == language {
			all++
			if _, isInside := slices.BinarySearch(p.files, file); isInside {
				inside++
			}
		}
	}
	return inside*3 > all*2
}

// isContainer names the folders that by convention only hold a project's parts.
func isContainer(folder string) bool {
	return slices.Contains([]string{"src", "internal", "pkg", "packages", "crates", "apps", "services"}, folder)
}

func (s *Survey) newPart(name, folder string, files []index.FileID) *part {
	p := &part{name: name, folder: folder, files: files, uses: map[int]int{}, usedBy: map[int]int{}}
	for _, file := range files {
		p.lines += s.g.File(file).Lines
	}
	return p
}

// split divides a folder into its subfolders and loose files, and loose files into single ones.
func (s *Survey) split(p *part) (children []*part) {
	if !strings.HasSuffix(p.name, "*") && !strings.HasSuffix(p.name, "/") && p.name != "" {
		return nil
	}
	prefix := strings.TrimSuffix(p.name, "*")
	groups := map[string][]index.FileID{}
	for _, file := range p.files {
		name := s.g.Path(file)
		if inner, _, deeper := strings.Cut(strings.TrimPrefix(name, prefix), "/"); deeper && name != p.folder {
			name = prefix + inner + "/"
		} else if prefix == p.name && name != p.folder {
			name = prefix + "*"
		}
		groups[name] = append(groups[name], file)
	}
	for name, files := range groups {
		children = append(children, s.newPart(name, source.Parent(name), files))
	}
	return children
}

// connect orders the parts by their size and by how much the others need them, and counts their ties.
func (s *Survey) connect(parts []*part, totalLines int) *partition {
	result := &partition{parts: parts, partOf: slices.Repeat([]int{noPart}, s.g.Len())}
	number := func() {
		for i, p := range parts {
			for _, file := range p.files {
				result.partOf[file] = i
			}
		}
	}
	number()
	need, totalNeed := map[*part]int{}, 1
	s.eachCrossing(result, func(_, to, uses int) { need[parts[to]] += uses; totalNeed += uses })
	weight := func(p *part) float64 {
		return float64(p.lines)/float64(totalLines+1) + float64(need[p])/float64(2*totalNeed)
	}
	slices.SortStableFunc(parts, func(a, b *part) int { return cmp.Compare(weight(b), weight(a)) })
	number()
	s.eachCrossing(result, func(from, to, uses int) { parts[from].uses[to] += uses; parts[to].usedBy[from] += uses })
	for _, p := range parts {
		switch {
		case !strings.HasSuffix(p.name, "*"):
		case p.folder != "" && s.countOwn(s.g.Under(p.folder)) == len(p.files):
			p.name = p.folder + "/"
		case len(p.files) == 1:
			p.name = s.g.Path(p.files[0])
		case p.folder == "":
			p.name = "./*"
		}
	}
	return result
}

func (s *Survey) countOwn(begin, end index.FileID) int {
	from, _ := slices.BinarySearch(s.own, begin)
	to, _ := slices.BinarySearch(s.own, end)
	return to - from
}

func (s *Survey) eachCrossing(p *partition, visit func(from, to, uses int)) {
	for _, file := range s.own {
		from := p.partOf[file]
		for _, t := range s.ties[file] {
			if to := p.partOf[t.to]; to != noPart && to != from {
				visit(from, to, max(int(t.uses), 1))
			}
		}
	}
}

// names returns the names of the parts in a tally, the largest count first.
func (p *partition) names(tally map[int]int) []string {
	names := []string{}
	for _, i := range largest(tally, cmp.Compare[int]) {
		names = append(names, p.parts[i].name)
	}
	return names
}

// Package describes a part of the code.
type Package struct {
	// Name is "folder/" with all below it, "folder/*" for only its loose files, or a file.
	Name  string `json:"name"`
	Files int    `json:"files"`
	Lines int    `json:"lines"`
	// FanIn and FanOut count the other parts that use this one, and that it uses.
	FanIn      int      `json:"fan_in"`
	FanOut     int      `json:"fan_out"`
	KeySymbols []string `json:"key_symbols"`
	// Uses names the parts that it uses most.
	Uses []string `json:"uses"`
}

// Packages lists the parts of the code, the weightiest first.
func (s *Survey) Packages() List[Package] {
	const keySymbols, uses = 4, 3
	all := s.parts()
	return listOf(all.parts, func(p *part) Package {
		return Package{p.name, len(p.files), p.lines, len(p.usedBy), len(p.uses), s.keyNames(p.files, keySymbols), first(all.names(p.uses), uses)}
	})
}

// Boundary is one part's use of another.
type Boundary struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Uses counts the pairs of declarations in which one calls or names the other.
	Uses int `json:"uses"`
	// Through names what is used most.
	Through []string `json:"through"`
}

// Boundaries lists the uses between parts, the heaviest first. For a folder they include its uses of the rest.
func (s *Survey) Boundaries() List[Boundary] {
	all := s.parts()
	target := func(file index.FileID) string {
		if to := all.partOf[file]; to != noPart {
			return all.parts[to].name
		} else if file < s.begin || file >= s.end {
			return path.Dir(s.g.Path(file)) + "/"
		}
		return ""
	}
	type crossing struct {
		from int
		to   string
	}
	tally := map[crossing]int{}
	for _, file := range s.own {
		for _, t := range s.ties[file] {
			if from, to := all.partOf[file], target(t.to); to != "" && to != all.parts[from].name {
				tally[crossing{from, to}] += max(int(t.uses), 1)
			}
		}
	}
	order := func(a, b crossing) int { return cmp.Or(a.from-b.from, strings.Compare(a.to, b.to)) }
	return listOf(largest(tally, order), func(c crossing) Boundary {
		from := all.parts[c.from]
		if from.through.Load() == nil {
			from.through.Store(new(s.mostUsedBy(from, target)))
		}
		return Boundary{from.name, c.to, tally[c], append([]string{}, (*from.through.Load())[c.to]...)}
	})
}

// mostUsedBy names what a part uses most outside itself, grouped by a name for each file.
func (s *Survey) mostUsedBy(p *part, group func(index.FileID) string) map[string][]string {
	counts := map[index.Symbol]int{}
	var scratch []index.Site
	inside := make([]bool, s.g.Len())
	for _, file := range p.files {
		inside[file] = true
	}
	for _, file := range p.files {
		for _, sites := range s.g.SitesFrom(file, dependsOn, &scratch) {
			for _, site := range sites {
				if !inside[site.Other.File] && site.Other.Decl != 0 {
					counts[site.Other]++
				}
			}
		}
	}
	const named = 3
	groups := map[string][]string{}
	for _, symbol := range largest(counts, index.CompareSymbols) {
		if name := group(symbol.File); len(groups[name]) < named && s.isTelling(symbol) {
			groups[name] = append(groups[name], titleOf(s.g, symbol))
		}
	}
	for name, titles := range groups {
		groups[name] = slices.Compact(titles)
	}
	return groups
}
