package anchor

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"
)

const (
	sketchSize = 64
	hashBytes  = 4
	keptWords  = 8
)

func inWord(c byte) bool { return c|0x20-'a' < 26 || c == '_' || c-'0' < 10 || c >= 0x80 }

// tokens yields each run of letters, digits, underscores and characters beyond ASCII,
// and each other character that is not blank, with its offset.
func tokens(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for start := 0; start < len(text); {
			end := start + 1
			if inWord(text[start]) {
				for end < len(text) && inWord(text[end]) {
					end++
				}
			}
			if text[start] > ' ' && !yield(start, text[start:end]) {
				return
			}
			start = end
		}
	}
}

// fingerprint sets Digest, Tokens and Sketch. Layout and the symbol's own name count in none of
// them, except that where indentation is syntax, the digest holds each step in or out.
func (a *Anchor) fingerprint(text string, indented bool) {
	spelled, smallest := make([]byte, 0, 2*len(text)), make([]uint32, 0, sketchSize+1)
	var before, last uint64
	previousEnd, depth := 0, 0
	for start, token := range tokens(text) {
		if indented {
			if newline := strings.LastIndexByte(text[previousEnd:start], '\n'); newline >= 0 {
				width := start - previousEnd - newline
				if depth > 0 && width != depth {
					spelled = fmt.Appendln(spelled, cmp.Compare(width, depth))
				}
				depth = width
			}
		}
		if previousEnd = start + len(token); token == a.Name {
			token = ""
		}
		spelled = append(append(spelled, token...), ' ')
		smallest = keepSmallest(smallest, uint32(xxh3.HashStringSeed(token, 31*before+last)))
		before, last = last, xxh3.HashString(token)
		a.Tokens++
	}
	a.Digest = fmt.Sprintf("%016x", xxh3.Hash(spelled))
	for _, hash := range smallest {
		a.Sketch = binary.BigEndian.AppendUint32(a.Sketch, hash)
	}
}

// keepSmallest adds a hash to a rising list of the smallest different ones.
func keepSmallest(smallest []uint32, hash uint32) []uint32 {
	if len(smallest) == sketchSize && hash >= smallest[sketchSize-1] {
		return smallest
	}
	if at, found := slices.BinarySearch(smallest, hash); !found {
		smallest = slices.Insert(smallest, at, hash)
	}
	return smallest[:min(len(smallest), sketchSize)]
}

// similarity estimates the share of their runs of tokens that two symbols have in common.
func similarity(a, b *Anchor) float64 {
	if a.Digest == b.Digest {
		return 1
	}
	x, y := a.Sketch, b.Sketch
	shared, all := 0, 0
	for ; all < sketchSize && len(x) >= hashBytes && len(y) >= hashBytes; all++ {
		order := cmp.Compare(binary.BigEndian.Uint32(x), binary.BigEndian.Uint32(y))
		if order == 0 {
			shared++
		}
		if order <= 0 {
			x = x[hashBytes:]
		}
		if order >= 0 {
			y = y[hashBytes:]
		}
	}
	// An edited symbol never ties with an untouched one.
	return min(0.99, float64(shared)/float64(max(1, min(sketchSize, all+(len(x)+len(y))/hashBytes))))
}

// longestWords leaves out those with digits, which may be keys or passwords.
func longestWords(text, own string) []string {
	var words []string
	for _, token := range tokens(text) {
		if len(token) >= 4 && len(token) <= 40 && token != own && !strings.ContainsAny(token, "0123456789") {
			words = append(words, token)
		}
	}
	slices.SortFunc(words, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	words = slices.Compact(words)
	kept := make([]string, min(len(words), keptWords))
	for i := range kept {
		kept[i] = strings.Clone(words[i])
	}
	return kept
}

// MayLieIn returns a test, which needs no index, of whether an anchor's symbol may now be in a file:
// it was there, or the text has its name or half of its words.
func MayLieIn(path, text string) func(*Anchor) bool {
	present := map[string]bool{}
	for _, token := range tokens(text) {
		if inWord(token[0]) {
			present[token] = true
		}
	}
	return func(a *Anchor) bool {
		count := 0
		for _, word := range a.Words {
			if present[word] {
				count++
			}
		}
		return a.Path() == path || present[a.Name] || count > 0 && 2*count >= len(a.Words)
	}
}
