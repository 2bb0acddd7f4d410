package notes

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"goshawk/internal/terms"
)

// Matching returns the records that share a term with a query, the best first by BM25. Ties keep
// their order. Titles, tags and anchors weigh more than bodies, and a record's own ID finds it alone.
func Matching(records []Record, query string) []Record {
	const saturation, lengthBias, headWeight = 1.2, 0.75, 3
	if at := slices.IndexFunc(records, func(r Record) bool { return r.ID == query }); at >= 0 {
		return records[at : at+1]
	}
	wanted := terms.Of(query)
	slices.Sort(wanted)
	wanted = slices.Compact(wanted)
	type scored struct {
		record        *Record
		counts        []float64
		length, score float64
	}
	all, holders := make([]scored, len(records)), make([]float64, len(wanted))
	total, meanLength := float64(len(records)), 1.0
	tallies := wordTallies{wanted, map[string]tally{}}
	for i := range records {
		s := scored{record: &records[i], counts: make([]float64, len(wanted))}
		for weight, text := range map[float64]string{headWeight: s.record.head(), 1: s.record.Body} {
			for word := range strings.FieldsSeq(text) {
				t := tallies.of(word)
				s.length += t.terms
				for _, at := range t.wanted {
					if s.counts[at] == 0 {
						holders[at]++
					}
					s.counts[at] += weight
				}
			}
		}
		all[i], meanLength = s, meanLength+s.length/total
	}
	phrase := strings.ToLower(strings.TrimSpace(query))
	for i := range all {
		s := &all[i]
		for at, count := range s.counts {
			rarity := math.Log(1 + (total-holders[at]+0.5)/(holders[at]+0.5))
			s.score += rarity * count / (count + saturation*(1-lengthBias+lengthBias*s.length/meanLength))
		}
		if len(wanted) == 0 && strings.Contains(strings.ToLower(s.record.head()+"\n"+s.record.Body), phrase) {
			s.score = 1 // the query is all signs and single letters
		}
	}
	slices.SortStableFunc(all, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	var matching []Record
	for _, s := range all {
		if s.score > 0 {
			matching = append(matching, *s.record)
		}
	}
	return matching
}

// tally is how many terms a word has, and the places of those that are wanted.
type tally struct {
	terms  float64
	wanted []int
}

// wordTallies stems each different word once.
type wordTallies struct {
	wanted []string
	known  map[string]tally
}

func (w wordTallies) of(word string) tally {
	t, known := w.known[word]
	if !known {
		for _, term := range terms.Of(word) {
			t.terms++
			if at, found := slices.BinarySearch(w.wanted, term); found {
				t.wanted = append(t.wanted, at)
			}
		}
		w.known[word] = t
	}
	return t
}

func (r *Record) head() string {
	parts := append([]string{r.Title}, r.Tags...)
	if r.Anchor != nil {
		parts = append(parts, r.Latest().Name)
	}
	return strings.Join(parts, "\n")
}
