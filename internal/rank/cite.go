package rank

import (
	"cmp"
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
	cited.Rationale, cited.Score = s.explain(c.Candidate), math.Round(1000*score)/1000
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

// explain leaves out the faint stand-ins, which would only puzzle a reader, unless they are all that matched.
func (s *search) explain(c *Candidate) string {
	const plainLikeness = 0.35
	if told := s.rationale(c, plainLikeness); told != "" {
		return told
	}
	return s.rationale(c, 0)
}

// rationale tells each of the question's words that matched, at its most telling place.
// "a~b" means that b stood there for the question's a.
func (s *search) rationale(c *Candidate, least float32) string {
	var found [index.Fields][]string
	var inPath []string
	name := s.nameOf(c.of.File)
	for i := range s.question.words {
		w := &s.question.words[i]
		counts, shown := c.countsOf(w.list), w.spelling
		replaced := w.list >= 0 && s.lists[w.list].term != w.term
		if replaced && counts != 0 {
			shown += "~" + s.spelled(c, &s.lists[w.list])
		}
		switch named := name.holds(w.hash); {
		case named && replaced:
			inPath = append(inPath, w.spelling+"~"+s.spelledInPath(c, &s.lists[w.list]))
		case named:
			inPath = append(inPath, w.spelling)
		case counts == 0:
			counts, shown = s.standIn(c, w, least)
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

// standIn returns the counts of the likest variant of a word that a candidate has, and how to show it.
func (s *search) standIn(c *Candidate, w *word, least float32) (index.Counts, string) {
	best := variant{list: -1, likeness: least}
	for _, v := range w.variants {
		if c.counts[v.list] != 0 && v.likeness > best.likeness {
			best = v
		}
	}
	if best.list < 0 {
		return 0, ""
	}
	l := &s.lists[best.list]
	if l.phrase != "" {
		return c.counts[best.list], l.phrase
	}
	return c.counts[best.list], w.spelling + "~" + s.spelled(c, l)
}

// spelled returns a term as a candidate writes it, not as its stem.
func (s *search) spelled(c *Candidate, l *list) string {
	if found := s.lexicon.find(s.Outline(c.of.File).Path(c.of.Decl), l.hash); found != "" {
		return found
	}
	p := s.profileOf(c.of)
	for i := range p.lines {
		if holds(p.tokensOf(i), l.hash) {
			return cmp.Or(s.lexicon.find(p.lines[i].text, l.hash), l.term)
		}
	}
	return s.spelledInPath(c, l)
}

func (s *search) spelledInPath(c *Candidate, l *list) string {
	return cmp.Or(s.lexicon.find(c.Path, l.hash), l.term)
}

func (s *search) mentionsOf(c *Candidate) (reasons []string) {
	if _, says := s.saying[c.of]; says {
		reasons = append(reasons, "has the message")
	}
	if names := s.declared[c.of]; len(names) > 0 {
		reasons = append(reasons, "declares "+names[0].text)
	}
	for i := range s.lists {
		if l := &s.lists[i]; l.identifier > 0 && c.counts[i] != 0 && len(reasons) == 0 {
			reasons = append(reasons, "has "+l.phrase)
		}
	}
	if found := s.frames[c.of]; found.byLine {
		reasons = append(reasons, "holds a line that the query names")
	} else if s.named[c.of.File] != nil {
		reasons = append(reasons, "the query names its file")
	}
	return reasons
}
