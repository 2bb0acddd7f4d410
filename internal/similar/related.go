package similar

import (
	"context"
	"math/bits"
	"slices"

	"goshawk/internal/facts"
	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/rank/vectors"
	"goshawk/internal/terms"
)

const (
	// A function is described by its name and the start of its doc comment, or failing that of its code.
	describingTerms = 24
	minTerms        = 6
	describingBytes = 600
	minCosine       = 0.7
	signWords       = len(vectors.Direction{}) / 64
	// Directions that differ in more signs than this are very unlikely to reach minCosine.
	maxSignsApart = signWords * 64 * 5 / 16
)

// meaning is what a function is said to do.
type meaning struct {
	signs [signWords]uint64 // of each dimension of its direction
	terms [describingTerms]vectors.Term
	name  uint32
}

// Related returns the functions of different names whose names and descriptions
// mean nearly the same. A score is the cosine of their term vectors.
func Related(ctx context.Context, g *graph.Graph) (Pairs, error) {
	const keys = 16
	key := func(m *meaning, n int) uint64 {
		return bits.RotateLeft64(m.signs[n%signWords], n/signWords*64*signWords/keys)
	}
	return measure[meaning]{sketcher: describer, keys: keys, window: 32, key: key, score: cosine}.pairs(ctx, g, RelatedType)
}

func describer(outline *index.Outline, text []byte) func(*facts.Decl) (meaning, bool) {
	known := map[string]vectors.Term{}
	var splitter terms.Splitter
	return func(d *facts.Decl) (meaning, bool) {
		m, count := meaning{name: terms.NameHash(outline.Text(d.Name))}, 0
		start := func(from, to uint32) string { return terms.View(text[from:min(to, from+describingBytes)]) }
		for _, source := range [...]string{outline.Text(d.Name), start(d.DocStart, d.DocEnd), start(d.Start, d.End)} {
			for _, word := range terms.Words(source) {
				if count == describingTerms {
					break
				}
				parts, _ := splitter.Parts(word)
				for _, part := range parts {
					term, seen := known[string(part)]
					if !seen {
						term = vectors.Find(terms.Stem(string(part)))
						known[string(part)] = term
					}
					if term != 0 && count < describingTerms && !slices.Contains(m.terms[:count], term) {
						m.terms[count] = term
						count++
					}
				}
			}
		}
		for i, value := range m.direction() {
			if value > 0 {
				m.signs[i/64] |= 1 << (i % 64)
			}
		}
		return m, count >= minTerms
	}
}

func (m *meaning) direction() vectors.Direction {
	var sum vectors.Sum
	for _, term := range m.terms {
		sum.Add(term)
	}
	return sum.Direction()
}

func cosine(a, b *meaning) float32 {
	apart := 0
	for i := range a.signs {
		apart += bits.OnesCount64(a.signs[i] ^ b.signs[i])
	}
	if apart > maxSignsApart || a.name == b.name {
		return 0
	}
	x, y := a.direction(), b.direction()
	if score := x.Cosine(&y); score >= minCosine {
		return min(score, 1)
	}
	return 0
}
