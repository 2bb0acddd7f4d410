package token

import (
	"github.com/zeebo/xxh3"

	"goshawk/internal/facts"
)

// folding gives all spellings of a name one Str, so that in a language that
// ignores letter case a variable hides its namesakes however it is written.
type folding struct {
	first  map[uint64]facts.Str // by the hash of the lower case
	byStr  []facts.Str
	buffer []byte
}

func (f *folding) emptied() folding {
	const kept = 1 << 10 // clearing a larger map would cost each small file more than its text
	if len(f.first) > kept || f.first == nil {
		f.first = map[uint64]facts.Str{}
	}
	clear(f.first)
	return folding{f.first, f.byStr[:0], f.buffer}
}

// str returns the name by which a token is bound and looked up.
func (w *walker) str(i int) facts.Str { return w.folded(w.parser.str(i)) }

// folded returns the file's first spelling of a name.
func (w *walker) folded(name facts.Str) facts.Str {
	if !w.caseless || name == 0 {
		return name
	}
	f := &w.folding
	if missing := int(name) + 1 - len(f.byStr); missing > 0 {
		f.byStr = append(f.byStr, make([]facts.Str, missing+64)...)
	}
	if f.byStr[name] == 0 {
		f.buffer = append(f.buffer[:0], w.b.Text(name)...)
		for i, c := range f.buffer {
			if c-'A' < 26 {
				f.buffer[i] = c | 0x20
			}
		}
		hash := xxh3.Hash(f.buffer)
		if f.byStr[name] = f.first[hash]; f.byStr[name] == 0 {
			f.first[hash], f.byStr[name] = name, name
		}
	}
	return f.byStr[name]
}
