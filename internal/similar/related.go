package similar

import (
	"context"
	"math/bits"
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/rank/vectors"
	"goshawk/internal/terms"
)

const (
	// A function is described by its name, the start of its doc comment, and then the start of its code.
	describingTerms = 24
	minTerms        = 6
	describingBytes = 600
	minCosine       = 0.45
	// Two words of names may stand for each other from this cosine up.
	minLikeness = 0.3
	signWords   = len(vectors.Direction{}) / 64
	// Names whose directions differ in more signs than this are very unlikely to say the same.
	maxSignsApart = signWords * 64 * 3 / 8
)

// meaning is what a function is said to do.
type meaning struct {
	signs       [signWords]uint64 // of each dimension of its name's direction
	words       []word            // of its name
	description [describingTerms]vectors.Term
	name        uint32
	// beside is the names of its file's functions, its own too, in order.
	beside []uint32
}

// word is a term, and its vector if it has one.
type word struct {
	term   string
	vector vectors.Term
}

// Related returns the functions, tests aside, whose names say the same in other words
// and whose descriptions agree. A score is the cosine of the descriptions' term vectors.
func Related(ctx context.Context, g *graph.Graph) (Pairs, error) {
	const keys = 16
	key := func(m *meaning, n int) uint64 {
		return bits.RotateLeft64(m.signs[n%signWords], n/signWords*64*signWords/keys)
	}
	return measure[meaning]{sketcher: describer, skipTests: true, keys: keys, window: 32, key: key, score: relatedness}.pairs(ctx, g, RelatedType)
}

// vocabulary splits texts into words, and remembers their terms.
type vocabulary struct {
	known    map[string]word
	splitter terms.Splitter
}

func (v *vocabulary) wordsOf(text string) (words []word) {
	for _, written := range terms.Words(text) {
		parts, _ := v.splitter.Parts(written)
		for _, part := range parts {
			w, seen := v.known[string(part)]
			if !seen {
				w.term = terms.Stem(string(part))
				w.vector = vectors.Find(w.term)
				v.known[string(part)] = w
			}
			words = append(words, w)
		}
	}
	return words
}

func describer(outline *index.Outline, text []byte) func(*facts.Decl) (meaning, bool) {
	var beside []uint32
	for i := range outline.Decls {
		if d := &outline.Decls[i]; d.Kind.IsCallable() {
			beside = append(beside, terms.NameHash(outline.Text(d.Name)))
		}
	}
	slices.Sort(beside)
	v := vocabulary{known: map[string]word{}}
	start := func(from, to uint32) []word { return v.wordsOf(terms.View(text[from:min(to, from+describingBytes)])) }
	return func(d *facts.Decl) (meaning, bool) {
		name := outline.Text(d.Name)
		m := meaning{name: terms.NameHash(name), words: v.wordsOf(name), beside: beside}
		described := m.description[:0]
		for _, w := range slices.Concat(m.words, start(d.DocStart, d.DocEnd), start(d.Start, d.End)) {
			if w.vector != 0 && len(described) < describingTerms && !slices.Contains(described, w.vector) {
				described = append(described, w.vector)
			}
		}
		var sum vectors.Sum
		for _, w := range m.words {
			sum.Add(w.vector)
		}
		for i, value := range sum.Direction() {
			if value > 0 {
				m.signs[i/64] |= 1 << (i % 64)
			}
		}
		return m, len(described) >= minTerms && m.signs != [signWords]uint64{}
	}
}

func (m *meaning) direction() vectors.Direction {
	var sum vectors.Sum
	for _, term := range m.description {
		sum.Add(term)
	}
	return sum.Direction()
}

func relatedness(a, b *meaning) float32 {
	apart := 0
	for i := range a.signs {
		apart += bits.OnesCount64(a.signs[i] ^ b.signs[i])
	}
	if apart > maxSignsApart || !a.rewords(b) || a.standsBeside(b) || b.standsBeside(a) {
		return 0
	}
	x, y := a.direction(), b.direction()
	if score := x.Cosine(&y); score >= minCosine {
		return min(score, 1)
	}
	return 0
}

// standsBeside reports whether a function's file has one of the other's name. The vectors put
// get as near to set as to fetch, but a file that has both names has two jobs for them.
func (m *meaning) standsBeside(other *meaning) bool {
	_, found := slices.BinarySearch(m.beside, other.name)
	return found
}

// rewords reports whether two names differ only by abbreviations, and by a like
// word at the start. Later words say what is acted on, and like things are not the same thing.
func (m *meaning) rewords(other *meaning) bool {
	if len(m.words) != len(other.words) || slices.Equal(m.words, other.words) {
		return false
	}
	for i, a := range m.words {
		b := other.words[i]
		if a == b {
			continue
		}
		if a.vector == 0 || b.vector == 0 || vectors.Likeness(a.vector, b.vector) < minLikeness {
			return false
		}
		isVerb := i == 0 && len(m.words) > 1 && !namesAPlace(a.term) && !namesAPlace(b.term)
		if areOpposed(a.term, b.term) || !isVerb && !shortens(a.term, b.term) && !shortens(b.term, a.term) {
			return false
		}
	}
	return true
}

func namesAPlace(term string) bool {
	return slices.Contains([]string{"first", "last", "next", "previous", "parent", "child", "sibl", "inner", "outer"}, term)
}

// shortens reports whether a term abbreviates another, which is not its doer, as parser is, or a compound of it, as socketpair is.
func shortens(short, long string) bool {
	rest, isPrefix := strings.CutPrefix(long, short)
	isDoer := rest == "r" || rest == "er" || rest == "or"
	isCompound := len(short) >= 4 && len(rest) >= 4 && vectors.Find(rest) != 0
	return vectors.Abbreviates(short, long) && (!isPrefix || !isDoer && !isCompound)
}

// areOpposed reports whether two like terms name different jobs. Those with one ending mostly do: subtract and extract.
func areOpposed(a, b string) bool {
	const root = 3
	return len(a) >= root && strings.HasSuffix(b, a[len(a)-root:]) || vectors.Opposed(a, b)
}
