package rank

import (
	"context"
	"math"
	"slices"
	"strings"

	"goshawk/internal/index"
	"goshawk/internal/rank/vectors"
	"goshawk/internal/terms"
)

const (
	// maxWords bounds the terms of a question that count, and maxTried those that are looked for.
	maxWords = 64
	maxTried = 4 * maxWords

	maxNeighbours = 6
	minLikeness   = 0.3
	// Past this many postings, no more terms of like meaning are looked up.
	postingBudget = 700_000
)

// list is a term's postings.
type list struct {
	term   string
	hash   uint32
	stored *index.TermList
	// rarity is the inverse document frequency among declarations.
	rarity float32
	// strength is what a declaration full of the term scores when the pool is nominated.
	strength float32
	// identifier is the weight of the name that the term is as a whole, if it is one.
	identifier float32
	// phrase is the words of the question that the term is, run together.
	phrase string
	// isWord is set if the term is one of the question's own.
	isWord bool
	source usage
}

// variant is another term that may stand for a word.
type variant struct {
	list     int
	likeness float32
}

func rarity(holders, total int) float32 {
	return float32(math.Log(1 + (float64(total-holders)+0.5)/(float64(holders)+0.5)))
}

func (t *tree) termList(term string) *index.TermList {
	return kept(t, &t.termLists, term, func() (*index.TermList, int) {
		return new(t.TermList(term)), 100 + len(term) + 4*t.Shards()
	})
}

// find returns the number of a term's list, and whether the tree has the term.
func (s *search) find(term string) (int, bool) {
	if at := slices.IndexFunc(s.lists, func(l list) bool { return l.term == term }); at >= 0 {
		return at, true
	}
	stored := s.termList(term)
	if stored.Len() == 0 {
		return -1, false
	}
	s.lists = append(s.lists, list{term: term, hash: hashOf(term), stored: stored, rarity: rarity(stored.Len(), s.units)})
	s.postingCount += stored.Len()
	return len(s.lists) - 1, true
}

// lookUp finds the lists of the question's words and of what may stand for them.
func (s *search) lookUp(ctx context.Context) error {
	q := s.question
	var kept []word
	for _, w := range q.words[:min(len(q.words), maxTried)] {
		if err := ctx.Err(); err != nil {
			return err
		}
		var found bool
		if w.list, found = s.find(w.term); !found && w.inTitle {
			w.list, found = s.findMisspelt(&w)
		}
		if found {
			w.rarity = s.lists[w.list].rarity
			s.lists[w.list].isWord = true
			s.lists[w.list].strength += w.mass() * (0.5 + 0.5*w.telling)
		} else {
			w.rarity = rarity(1+s.units/1000, s.units)
		}
		if found || w.inTitle {
			if kept = append(kept, w); len(kept) == maxWords {
				break
			}
		}
	}
	q.words = kept
	for i := range q.names {
		if n := &q.names[i]; n.compound {
			if at, found := s.find(terms.Whole(n.text)); found {
				l := &s.lists[at]
				l.identifier, l.phrase = n.weight(), n.text
				l.strength += 0.7 * n.weight() * l.rarity
			}
		}
	}
	s.findPhrases()
	s.findVariants()
	return ctx.Err()
}

// findPhrases looks for neighbouring words run together, as identifiers spell
// them, for their initials, and for a plain word that the code spells as two.
func (s *search) findPhrases() {
	title := s.question.title
	for i, first := range title {
		if s.question.shape != oneName && isFiller(first.spelling) {
			continue
		}
		s.addPhrase(terms.Whole(first.spelling), title[i:i+1], 1)
		if i+2 <= len(title) {
			joined := first.spelling + title[i+1].spelling
			s.addPhrase(terms.Whole(joined), title[i:i+2], 1)
			s.addPhrase(terms.Stem(joined), title[i:i+2], 1)
			if singular, plural := strings.CutSuffix(joined, "s"); plural {
				s.addPhrase(terms.Whole(singular), title[i:i+2], 1)
			}
		}
		if run := title[i:min(i+3, len(title))]; len(run) == 3 && !isFiller(run[1].spelling) && !isFiller(run[2].spelling) {
			s.addPhrase(terms.Whole(first.spelling+run[1].spelling+run[2].spelling), run, 1)
			s.addPhrase(first.spelling[:1]+run[1].spelling[:1]+run[2].spelling[:1], run, 0.4)
		}
	}
}

func (s *search) addPhrase(term string, run []part, likeness float32) {
	at, found := s.find(term)
	if !found || s.lists[at].strength > 0 {
		return
	}
	var spellings []string
	for _, p := range run {
		spellings = append(spellings, p.spelling)
		if i := slices.IndexFunc(s.question.words, func(w word) bool { return w.hash == p.hash }); i >= 0 {
			s.addVariant(&s.question.words[i], at, likeness)
		}
	}
	if likeness == 1 {
		s.lists[at].phrase = strings.Join(spellings, " ")
	}
}

// findVariants looks for the title's words abbreviated, and for words of like meaning.
func (s *search) findVariants() {
	for i := range s.question.words {
		w := &s.question.words[i]
		if !w.inTitle {
			continue
		}
		for size := 3; size < len(w.term) && size <= 6; size++ {
			if prefix := vectors.Find(w.term[:size]); prefix != 0 && w.vector != 0 {
				s.addLike(w, w.term[:size], 0.15+vectors.Likeness(w.vector, prefix))
			}
		}
		taken, tried := 0, 0
		for neighbour, likeness := range w.vector.Neighbours {
			if s.addLike(w, neighbour.String(), likeness) {
				taken++
			}
			if tried++; taken == maxNeighbours || tried == 2*maxNeighbours {
				break
			}
		}
	}
}

func (s *search) addLike(w *word, term string, likeness float32) bool {
	if likeness < minLikeness || s.postingCount > postingBudget || isFiller(term) || vectors.Opposed(w.term, term) ||
		slices.ContainsFunc(s.question.words, func(other word) bool { return other.term == term }) {
		return false
	}
	at, found := s.find(term)
	return found && s.addVariant(w, at, min(likeness, 0.95))
}

func (s *search) addVariant(w *word, at int, likeness float32) bool {
	if at == w.list || slices.ContainsFunc(w.variants, func(v variant) bool { return v.list == at }) {
		return false
	}
	w.variants = append(w.variants, variant{at, likeness})
	l := &s.lists[at]
	l.strength += 0.55 * likeness * w.weight * (0.5 + 0.5*w.telling) * min(w.rarity, l.rarity)
	return true
}
