package analysis

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"goshawk/internal/index"
	"goshawk/internal/terms"
)

// Cluster is a group of files that use each other more than they use the rest, wherever they lie.
type Cluster struct {
	// Name is the words that set its files and declarations apart.
	Name  string `json:"name"`
	Files int    `json:"files"`
	Lines int    `json:"lines"`
	// Cohesion is the share of its files' uses of other files that stay within it.
	Cohesion   float64        `json:"cohesion"`
	Folders    []string       `json:"folders"`
	KeySymbols []string       `json:"key_symbols"`
	Members    []index.FileID `json:"-"`
}

// Clusters lists the groups of two or more files, the largest first.
func (s *Survey) Clusters() List[Cluster] {
	members := map[int][]index.FileID{}
	for v, c := range s.coupling().communities() {
		members[c] = append(members[c], s.own[v])
	}
	var groups []*part
	for _, files := range members {
		if len(files) > 1 {
			groups = append(groups, s.newPart("", "", files))
		}
	}
	slices.SortFunc(groups, func(a, b *part) int { return cmp.Or(b.lines-a.lines, cmp.Compare(a.files[0], b.files[0])) })
	background := s.vocabulary(s.own)
	return listOf(groups, func(p *part) Cluster {
		folders := map[string]int{}
		inside, all := 0, 0
		for _, file := range p.files {
			folders[path.Dir(s.g.Path(file))+"/"] += s.g.File(file).Lines
			for _, t := range s.ties[file] {
				if all += int(t.uses); contains(p.files, t.to) {
					inside += int(t.uses)
				}
			}
		}
		return Cluster{
			Name: s.vocabulary(p.files).distinctFrom(background, len(groups) > 1), Files: len(p.files), Lines: p.lines,
			Cohesion: math.Round(100*float64(inside)/float64(max(all, 1))) / 100,
			Folders:  first(largest(folders, strings.Compare), 2), KeySymbols: s.keyNames(p.files, 4), Members: p.files,
		}
	})
}

func contains(sorted []index.FileID, file index.FileID) bool {
	_, found := slices.BinarySearch(sorted, file)
	return found
}

// coupling joins the own files. Using what everything uses says little, and sharing a folder says a little more.
func (s *Survey) coupling() weighted {
	userFiles := make([]int, s.g.Len())
	for _, file := range s.own {
		for _, t := range s.ties[file] {
			userFiles[t.to]++
		}
	}
	w := make(weighted, len(s.own))
	for from, file := range s.own {
		for _, t := range s.ties[file] {
			if to, own := slices.BinarySearch(s.own, t.to); own {
				weight := math.Sqrt(float64(max(t.uses, 1)) / float64(userFiles[t.to]))
				if path.Dir(s.g.Path(file)) == path.Dir(s.g.Path(t.to)) {
					weight *= 1.5
				}
				w.join(from, to, weight)
			}
		}
	}
	return w
}

// vocabulary holds each word's share of the names in some files.
type vocabulary struct {
	share map[string]float64 // by stem
	// spelling is the shortest form in which each stem was seen.
	spelling map[string]string
}

func (s *Survey) vocabulary(files []index.FileID) vocabulary {
	const sample = 1500 // files; more would not change which words lead
	v := vocabulary{map[string]float64{}, map[string]string{}}
	var splitter terms.Splitter
	stems := map[string]string{}
	add := func(text string, weight float64) {
		for _, word := range terms.Words(text) {
			parts, _ := splitter.Parts(word)
			for _, bytes := range parts {
				stem, known := stems[string(bytes)]
				if !known {
					part := string(bytes)
					if stem = terms.Stem(part); isFiller(part) {
						stem = ""
					} else if other := v.spelling[stem]; other == "" || len(part) < len(other) {
						v.spelling[stem] = part
					}
					stems[part] = stem
				}
				v.share[stem] += weight
			}
		}
	}
	total := 0.0
	for i := 0; i < len(files); i += len(files)/sample + 1 {
		// A file's say grows slowly with its size, and is split between its folders, its name and its declarations.
		name := strings.TrimPrefix(s.g.Path(files[i]), s.folder)
		say := math.Sqrt(float64(s.g.File(files[i]).Lines))
		total += say
		add(path.Dir(name), say/2)
		add(strings.TrimSuffix(path.Base(name), path.Ext(name)), say/2)
		var declared []string
		for symbol, unit := range s.declarations(files[i]) {
			if isTypeOrCallable(unit) {
				outline := s.g.Outline(symbol.File)
				declared = append(declared, outline.Text(outline.Decls[symbol.Decl].Name))
			}
		}
		add(strings.Join(declared, " "), say/float64(len(declared)+1))
	}
	delete(v.share, "")
	for stem := range v.share {
		v.share[stem] /= total + 1
	}
	return v
}

// distinctFrom returns the three words that are most common here and, if there is anything to compare with, least so elsewhere.
func (v vocabulary) distinctFrom(background vocabulary, compare bool) string {
	scores := map[string]float64{}
	for stem, share := range v.share {
		if scores[stem] = share; compare {
			scores[stem] *= math.Log((share + 0.01) / (background.share[stem] + 0.01))
		}
	}
	var words []string
	for _, stem := range first(largest(scores, strings.Compare), 3) {
		words = append(words, v.spelling[stem])
	}
	return strings.Join(words, ", ")
}

// isFiller names the words that say nothing of what code does.
func isFiller(word string) bool {
	switch word {
	case "get", "set", "new", "init", "add", "has", "for", "from", "with", "and", "the", "not", "all", "make", "create", "base",
		"default", "impl", "internal", "util", "utils", "helper", "helpers", "common", "core", "src", "lib", "main", "pkg", "index", "mod":
		return true
	}
	return len(word) < 3 && word != "db" && word != "io" && word != "fs" && word != "ui" || word[0] <= '9'
}
