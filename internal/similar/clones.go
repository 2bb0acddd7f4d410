package similar

import (
	"context"
	"math"
	"math/bits"
	"strings"

	"github.com/zeebo/xxh3"

	"goshawk/internal/facts"
	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/terms"
)

const (
	// A shingle is a run of tokens. Shorter ones are common to all code once names are left out.
	shingleTokens = 8
	// minShingles keeps out accessors and other functions too short to be worth sharing.
	minShingles = 48
	minJaccard  = 0.7
	bins        = 64
	bandBins    = 4
)

// minHash holds, for each bin of the hashes of a function's shingles, the low bits of the least.
type minHash [bins]uint16

// Clones returns the functions whose code is nearly the same but for names,
// literals, comments and layout. A score estimates the Jaccard similarity of their shingles.
func Clones(ctx context.Context, g *graph.Graph) (Pairs, error) {
	return measure[minHash]{sketcher: shingler, keys: bins / bandBins, window: 4, key: band, score: jaccard}.pairs(ctx, g, ClonesType)
}

func band(sketch *minHash, n int) (key uint64) {
	for _, bin := range sketch[n*bandBins:][:bandBins] {
		key = key<<16 | uint64(bin)
	}
	return key
}

func jaccard(a, b *minHash) float32 {
	same := 0
	for i := range a {
		if a[i] == b[i] {
			same++
		}
	}
	if score := float32(same) / bins; score >= minJaccard {
		return score
	}
	return 0
}

func shingler(outline *index.Outline, text []byte) func(*facts.Decl) (minHash, bool) {
	// The words that a reader took for names are the ones that a copy may have changed. The rest are keywords.
	names := make(map[string]bool, outline.StringCount())
	for s := range facts.Str(outline.StringCount()) {
		names[outline.Text(s)] = true
	}
	return func(d *facts.Decl) (minHash, bool) {
		var s shingles
		for token := range tokens(terms.View(text[d.Start:d.End])) {
			s.add(token, terms.InWord(token[0]) && names[token])
		}
		return s.sketch()
	}
}

// shingles hashes each run of tokens into one of the bins.
type shingles struct {
	count int
	// The last few tokens, and their shapes: a name's shape says only how far back it last stood.
	recent  [shingleTokens]string
	shapes  [shingleTokens]uint64
	rolling uint64
	least   [bins]uint64 // inverted, so that zero means an empty bin
}

func (s *shingles) add(token string, isName bool) {
	shape := xxh3.HashString(token)
	if isName {
		back := 1
		for back < shingleTokens && s.recent[(s.count+shingleTokens-back)%shingleTokens] != token {
			back++
		}
		shape = xxh3.HashStringSeed("", uint64(back))
	}
	at := s.count % shingleTokens
	s.rolling = bits.RotateLeft64(s.rolling, 1) ^ bits.RotateLeft64(s.shapes[at], shingleTokens) ^ shape
	s.recent[at], s.shapes[at] = token, shape
	if s.count++; s.count >= shingleTokens {
		s.least[s.rolling%bins] = max(s.least[s.rolling%bins], math.MaxUint64-s.rolling/bins)
	}
}

// sketch fills each empty bin from the next that is not. It declines a function
// that is short, or that only repeats itself, as a table does.
func (s *shingles) sketch() (sketch minHash, ok bool) {
	filled := 0
	for _, least := range s.least {
		if least != 0 {
			filled++
		}
	}
	if s.count < minShingles+shingleTokens || filled < bins/2 {
		return sketch, false
	}
	for bin := range sketch {
		from := bin
		for s.least[from%bins] == 0 {
			from++
		}
		sketch[bin] = uint16(s.least[from%bins]) + uint16(from-bin)
	}
	return sketch, true
}

// tokens yields the words and marks of code in any language, with one token for
// all numbers and one for all strings. It knows only the commonest forms of
// comment and string: a mistake costs a little similarity, no more.
func tokens(code string) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		for len(code) > 0 {
			token, size := nextToken(code)
			if code = code[size:]; token != "" && !yield(token) {
				return
			}
		}
	}
}

func nextToken(code string) (token string, size int) {
	through := func(skip int, end string) int {
		if at := strings.Index(code[skip:], end); at >= 0 {
			return skip + at + len(end)
		}
		return len(code)
	}
	switch c := code[0]; {
	case c <= ' ':
		return "", 1
	case terms.InWord(c):
		for size < len(code) && terms.InWord(code[size]) {
			size++
		}
		if c <= '9' {
			return "0", size
		}
		return code[:size], size
	case strings.HasPrefix(code, "//"), strings.HasPrefix(code, "# "), strings.HasPrefix(code, "-- "):
		return "", through(1, "\n")
	case strings.HasPrefix(code, "/*"):
		return "", through(2, "*/")
	case strings.HasPrefix(code, `"""`):
		return "", through(3, `"""`)
	case c == '"' || c == '\'':
		for size = 1; size < min(len(code), maxStringBytes) && code[size] != '\n'; size++ {
			switch code[size] {
			case c:
				return `"`, size + 1
			case '\\':
				size++
			}
		}
	}
	return code[:1], 1
}

// maxStringBytes bounds the search for a closing quote.
const maxStringBytes = 400
