package rank

import (
	"math"
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/index"
	"goshawk/internal/terms"
)

const (
	maxShownLine  = 200
	maxShownWords = 6
)

// cite describes a choice, whose score is shown against the best one's.
func (s *search) cite(c Choice, best float32) Citation {
	s.check(c.of.File)
	score := math.Exp(float64(c.Score-best) / 3)
	if s.query.ByMeaning {
		score = float64(max(0, min(c.Score, 1)))
	}
	cited := s.citation(c.of, c.StartLine, c.EndLine, int(c.best.number), c.best.text)
	cited.Rationale, cited.Score = s.rationale(c.Candidate), math.Round(1000*score)/1000
	return cited
}

// CiteLines describes lines that were found by other means, of which one matters most.
func CiteLines(snapshot *index.Snapshot, of index.Symbol, start, end, best int) Citation {
	text := terms.View(snapshot.Text(of.File))
	for range best - 1 {
		_, text, _ = strings.Cut(text, "\n")
	}
	text, _, _ = strings.Cut(text, "\n")
	return treeOf(snapshot).citation(of, start, end, best, strings.Clone(text))
}

func (t *tree) citation(of index.Symbol, start, end, best int, bestText string) Citation {
	outline := t.Outline(of.File)
	d := &outline.Decls[of.Decl]
	return Citation{
		Of: of, Path: strings.Clone(t.Path(of.File)), StartLine: start, EndLine: end,
		Symbol: strings.Clone(outline.Path(of.Decl)), Kind: d.Kind, Language: t.Language(of.File).Name,
		IsDefinition: d.IsNode() && d.Kind != facts.Section, Role: t.roleOf(of.File).String(),
		Line: best, LineText: strings.ToValidUTF8(bestText[:min(len(bestText), maxShownLine)], ""),
	}
}

// places is the fields in the order in which a word's place is told.
var places = [...]index.Field{index.Name, index.Container, index.Signature, index.Comment, index.Quoted, index.Body}

// rationale tells each of the question's words that matched, at its most telling place.
// "a~b" means that b stood there for the question's a.
func (s *search) rationale(c *Candidate) string {
	var found [index.Fields][]string
	var inPath []string
	name := s.nameOf(c.of.File)
	for i := range s.question.words {
		w := &s.question.words[i]
		counts, shown := c.countsOf(w.list), w.spelling
		if w.list >= 0 && s.lists[w.list].term != w.term {
			shown += "~" + s.lists[w.list].term
		}
		if name.holds(w.hash) {
			inPath = append(inPath, shown)
		} else if counts == 0 {
			counts, shown = s.standIn(c, w)
		}
		at := slices.IndexFunc(places[:], func(field index.Field) bool { return counts.In(field) > 0 })
		if at >= 0 && !slices.Contains(found[places[at]], shown) {
			found[places[at]] = append(found[places[at]], shown)
		}
	}
	reasons := s.mentionsOf(c)
	tell := func(place string, words []string) {
		if len(words) > maxShownWords {
			words = append(words[:maxShownWords], "…")
		}
		if len(words) > 0 {
			reasons = append(reasons, place+": "+strings.Join(words, ", "))
		}
	}
	for _, field := range places {
		tell(field.String(), found[field])
	}
	tell("path", inPath)
	return strings.Join(reasons, "; ")
}

// standIn returns the counts of the first variant of a word that a candidate has, and how to show it.
func (s *search) standIn(c *Candidate, w *word) (index.Counts, string) {
	for _, v := range w.variants {
		if l := &s.lists[v.list]; c.counts[v.list] != 0 && l.phrase != "" {
			return c.counts[v.list], l.phrase
		} else if c.counts[v.list] != 0 {
			return c.counts[v.list], w.spelling + "~" + l.term
		}
	}
	return 0, ""
}

func (s *search) mentionsOf(c *Candidate) (reasons []string) {
	if names := s.declared[c.unit]; len(names) > 0 {
		reasons = append(reasons, "declares "+names[0].text)
	}
	for i := range s.lists {
		if l := &s.lists[i]; l.identifier > 0 && c.counts[i] != 0 && len(reasons) == 0 {
			reasons = append(reasons, "has "+l.phrase)
		}
	}
	if found := s.frames[c.unit]; found.byLine {
		reasons = append(reasons, "holds a line that the query names")
	} else if s.named[c.of.File] != nil {
		reasons = append(reasons, "the query names its file")
	}
	return reasons
}
