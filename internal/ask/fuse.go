package ask

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"goshawk/internal/ask/vectorlog"
	"goshawk/internal/facts"
	"goshawk/internal/index"
	"goshawk/internal/rank"
	"goshawk/internal/source"
)

// Evidence is counted in the logarithm of Tier 0's score. Cosines are counted
// in standard deviations, since each encoder spreads them in its own way.
const (
	perDeviation = 1.0
	// leastScore keeps the logarithm finite.
	leastScore = 0.001
	// offStage sets back tests, examples and borrowed code that Tier 0, which knows of roles, did not rank.
	offStage = 0.5
)

type candidate struct {
	rank.Citation
	// lexical is Tier 0's evidence, and total has the encoder's added.
	lexical, total float64
	cosine         float32
	encoded        bool
}

// weigh gives each of Tier 0's citations the cosine of its declaration's nearest passage.
func (s *Space) weigh(question vectorlog.Question, listings []listing, cited []rank.Citation) []candidate {
	candidates := make([]candidate, len(cited))
	for i, citation := range cited {
		c := candidate{Citation: citation, lexical: math.Log(max(citation.Score, leastScore))}
		for p := range listed(listingOf(listings, c.Of.File).list) {
			if p.decl != c.Of.Decl && p.decl != 0 {
				continue
			}
			if cosine, ok := s.cosine(question, p.key); ok && (!c.encoded || cosine > c.cosine) {
				c.cosine, c.encoded = cosine, true
			}
		}
		candidates[i] = c
	}
	return candidates
}

// fuse orders Tier 0's candidates and the nearest passages by the sum of their evidence.
func fuse(snapshot *index.Snapshot, candidates []candidate, found scanned, limit int) []rank.Citation {
	// What Tier 0 did not rank counts as its last did.
	var unranked float64
	if len(candidates) > 0 {
		unranked = candidates[len(candidates)-1].lexical
	}
	fillCosines(candidates)
	for _, m := range found.nearest {
		of := index.Symbol{File: m.file, Decl: m.decl}
		if slices.ContainsFunc(candidates, func(c candidate) bool { return c.Of == of }) {
			continue
		}
		c := candidate{Citation: cite(snapshot, m), lexical: unranked, cosine: m.cosine, encoded: true}
		if source.RoleOf(c.Path) != 0 {
			c.lexical -= offStage
		}
		candidates = append(candidates, c)
	}
	for i := range candidates {
		c := &candidates[i]
		if c.total = c.lexical; found.spread > 0 {
			c.total += perDeviation * float64(c.cosine) / found.spread
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.total, a.total) })

	var citations []rank.Citation
	for _, c := range candidates {
		if len(citations) == limit || slices.ContainsFunc(citations, c.liesIn) {
			continue
		}
		if c.Score = math.Exp(c.total - candidates[0].total); c.encoded {
			c.Rationale = strings.TrimPrefix(fmt.Sprintf("%s; cosine %.2f", c.Rationale, c.cosine), "; ")
		}
		citations = append(citations, c.Citation)
	}
	return citations
}

// fillCosines gives what has no vector the mean of the candidates around it, so that it keeps about its place.
func fillCosines(candidates []candidate) {
	const reach = 3
	var encoded []float32
	places := make([]int, len(candidates))
	for i, c := range candidates {
		if places[i] = len(encoded); c.encoded {
			encoded = append(encoded, c.cosine)
		}
	}
	for i, at := range places {
		if c := &candidates[i]; !c.encoded {
			around := encoded[max(0, at-reach):min(len(encoded), at+reach)]
			for _, cosine := range around {
				c.cosine += cosine / float32(len(around))
			}
		}
	}
}

func (c candidate) liesIn(better rank.Citation) bool {
	return better.Of.File == c.Of.File && better.StartLine <= c.StartLine && c.EndLine <= better.EndLine
}

// cite gives the whole declaration, or of a long one the passage.
func cite(snapshot *index.Snapshot, m match) rank.Citation {
	start, end := m.startLine, m.endLine
	if d := &snapshot.Outline(m.file).Decls[m.decl]; d.Kind != facts.TopLevel && d.EndLine-d.StartLine < rank.MaxSpan {
		start, end = d.StartLine, d.EndLine
	}
	return rank.CiteLines(snapshot, index.Symbol{File: m.file, Decl: m.decl}, int(start), int(end), int(start))
}
