package link

import (
	"slices"

	"github.com/zeebo/xxh3"
)

// clueKind is a kind of thing that linking may consult.
type clueKind uint64

const (
	pathExists      clueKind = iota + 1 // whether there is a file at a path, and its language
	fileText                            // the text at a path
	fileHeader                          // a file's Package and Condition, and the names that it exports
	folderExists                        // whether a folder holds anything
	folderFiles                         // the files directly in a folder
	packageOfFolder                     // the Go package in a folder
	basename                            // the files of one base name
	globalImport                        // the imports flagged Global
	fileImports                         // the modules that a file imports
	familyFiles                         // which files a family has
	inPlace                             // the declarations of a name in the containers of one name
	anywhere                            // the callables and Extensions of a name
	requirement                         // the Abstract methods of a name
	extension                           // the extension functions of a name
	holders                             // the places, or for globs the scopes, that have a name
	headerReach                         // the headers that a header leads to
	buildScripts                        // the text of every file that configures a C build
)

func pathClue(kind clueKind, path string) Clue { return Clue(mix(uint64(kind), xxh3.HashString(path))) }

// fileClue stands for all that one file has on a shelf under a name.
func fileClue(u *unit, on shelf, name word) Clue { return Clue(mix(u.pathHash+uint64(on), name.hash)) }

func placeClue(p *policy, in place, name word) Clue {
	return Clue(mix(p.familyHash+uint64(inPlace)+uint64(in.last)<<8, name.hash))
}

func nameClue(kind clueKind, p *policy, name word) Clue {
	return Clue(mix(p.familyHash+uint64(kind), name.hash))
}

// clueSet collects clues. It drops most repeats as they come, and the rest when it sorts.
type clueSet struct {
	recent [1 << 10]Clue
	all    []Clue
}

func (s *clueSet) reset() {
	clear(s.recent[:])
	s.all = s.all[:0]
}

func (s *clueSet) add(c Clue) {
	if slot := &s.recent[c%Clue(len(s.recent))]; *slot != c || c == 0 {
		*slot = c
		s.all = append(s.all, c)
	}
}

func (s *clueSet) addAll(clues []Clue) {
	for _, c := range clues {
		s.add(c)
	}
}

// sorted returns the clues in the memory of dst.
func (s *clueSet) sorted(dst []Clue) []Clue {
	dst = append(dst[:0], s.all...)
	if len(dst) < 64 {
		slices.Sort(dst)
		return slices.Compact(dst)
	}
	// A radix sort, as every file has hundreds. Four passes end in dst.
	for shift, from, to := 0, dst, s.all; shift < 32; shift, from, to = shift+8, to, from {
		var starts [257]uint32
		for _, c := range from {
			starts[int(uint8(c>>shift))+1]++
		}
		for i := range 256 {
			starts[i+1] += starts[i]
		}
		for _, c := range from {
			to[starts[uint8(c>>shift)]] = c
			starts[uint8(c>>shift)]++
		}
	}
	return slices.Compact(dst)
}
