package rank

import (
	"math"
	"slices"
	"strings"

	"goshawk/internal/index"
	"goshawk/internal/rank/vectors"
)

// A description spreads its words over a declaration's name, its text, its file's path
// and its callers, and says some in other words. So each word gathers support from
// every such place, and only then is it saturated: a candidate that accounts for all
// the words somewhere beats one that has a few of them everywhere.

// maxSupported bounds the words of a question that gather support.
const maxSupported = 24

// What a word's support gains from each place where it stands, is spelled in part, or has a like word.
const (
	byText, byHead, byPair, byContainer = 3, 8, 2, 5
	byStem, byFolder, byUpperFolder     = 10, 12, 16
	byFile, byParent, byCallers         = 1, 2, 2
	byNameSpelling, byPathSpelling      = 6, 16
	byVariant, byVariantName            = 3, 12
	byLikeName, byLikeHead              = 4, 2
	byLikeText, byLikePath              = 2, 3
)

// byField holds the further gain from some of a declaration's own fields.
var byField = [index.Fields]float32{index.Body: 6, index.Signature: 4, index.Quoted: 3}

// support is what speaks for one word: in a declaration itself, and around it.
type support struct{ own, around float32 }

// supported returns the words that gather support, each with its place in a candidate's supports.
func (q *question) supported() []word { return q.words[:min(len(q.words), maxSupported)] }

// apportion says how much each word counts when supports are pooled. One share is by
// rarity among files. The other favours the words that tell the best candidates
// apart, and that the source uses in its code and not only in its comments.
func (s *search) apportion() {
	words := s.question.supported()
	held := make([]float32, len(words))
	var rare, decisive, total float32 = 1e-3, 1e-3, 1e-6
	for i := range s.candidates {
		c := &s.candidates[i]
		worth := c.Features[textScore] * c.Features[textScore] * c.prior
		total += worth
		for j := range words {
			held[j] += worth * flag(c.countsOf(words[j].list) != 0)
		}
	}
	for i := range words {
		w := &words[i]
		fileRarity, merit := float32(6.4), -1.6*held[i]/total
		if w.list >= 0 {
			l := &s.lists[w.list]
			fileRarity = s.fileRarity(l)
			merit += 0.5*min(1, (float32(l.source.units)+0.5)/float32(l.stored.Len()+1)) - float32(l.source.comments)/float32(l.source.units+2)
		}
		w.rareShare, w.decisiveShare = w.weight*w.telling*fileRarity, w.weight*float32(math.Exp(float64(merit)))
		rare, decisive = rare+w.rareShare, decisive+w.decisiveShare
	}
	for i := range words {
		words[i].rareShare /= rare
		words[i].decisiveShare /= decisive
	}
}

func (s *search) fileRarity(l *list) float32 { return rarity(min(l.source.files, s.Len()), s.Len()) }

// poolSupport turns the support for each word into features.
func (s *search) poolSupport(c *Candidate, supports []support) {
	var rare, decisive, own float32
	for i, found := range supports {
		w, all := &s.question.words[i], roughLog(1+found.own+found.around)/1.5
		rare, decisive = rare+w.rareShare*all, decisive+w.decisiveShare*all
		own += w.decisiveShare * roughLog(1+found.own) / 1.5
	}
	c.Features[supportRare], c.Features[supportDecisive], c.Features[supportOwn] = rare, decisive, own
}

// roughLog reads a natural logarithm off a number's exponent and mantissa, to within 0.06.
func roughLog(x float32) float32 {
	return float32(math.Float32bits(x)-127<<23) * (math.Ln2 / (1 << 23))
}

// supportByPath returns what a file's path says for a word.
func (s *search) supportByPath(w *word, name *fileName) float32 {
	var like float32
	for _, v := range w.variants {
		like = max(like, v.likeness*flag(name.holds(s.lists[v.list].hash)))
	}
	return byStem*flag(holds(name.stem, w.hash)) + byFolder*flag(holds(name.folder, w.hash)) +
		byUpperFolder*flag(holds(name.upper, w.hash)) + byPathSpelling*name.tail.spells(w) + byLikePath*like
}

// spelling is the parts of a name, in lower case.
type spelling struct {
	parts  []string
	joined string
}

// spells says how surely a name has a word: within a part, as zip is in libzip, or shortened to one.
func (n *spelling) spells(w *word) (most float32) {
	if len(w.term) >= 3 && strings.Contains(n.joined, w.term) {
		most = min(1, float32(len(w.term)-1)/4)
	}
	for _, part := range n.parts {
		switch {
		case part[0] != w.spelling[0] || len(part) >= len(w.spelling):
		case strings.HasPrefix(w.spelling, part):
			most = max(most, min(1, float32(len(part)-1)/3))
		case len(part) >= 3 && vectors.Abbreviates(part, w.spelling):
			most = max(most, 0.5)
		}
	}
	return most
}

// likeWords finds, for a term of the code, the question's words that it is near.
type likeWords struct {
	sieve [1 << 10]uint64
	of    map[vectors.Term][]likeWord
}

type likeWord struct {
	word     int
	likeness float32
}

func likeWordsOf(q *question) *likeWords {
	l := &likeWords{of: make(map[vectors.Term][]likeWord, 32*len(q.supported()))}
	for i := range q.supported() {
		for t, likeness := range q.words[i].vector.Neighbours {
			l.of[t] = append(l.of[t], likeWord{i, likeness})
			l.sieve[t>>6] |= 1 << (t & 63)
		}
	}
	return l
}

func (l *likeWords) near(t token) []likeWord {
	if l.sieve[t.vector>>6]>>(t.vector&63)&1 == 0 {
		return nil
	}
	return l.of[t.vector]
}

// nearest returns, for each word, the likeness of the nearest of some tokens.
func (l *likeWords) nearest(tokens []token) (most [maxSupported]float32) {
	for _, t := range tokens {
		for _, like := range l.near(t) {
			most[like.word] = max(most[like.word], like.likeness)
		}
	}
	return most
}

// nearby is how a word stands around a declaration.
type nearby struct {
	callers  int // that have it
	inParent index.Counts
}

// lookAround leaves in near what a declaration's parent and callers have of each word.
func (s *search) lookAround(symbol index.Symbol, p *profile) {
	s.near = zeroed(s.near, len(s.lists))
	for callers := range groups(p.callers, func(a, b *index.Symbol) bool { return a.File == b.File }) {
		for r, stored := range s.runsOf(callers[0].File) {
			if !s.lists[r.list].isWord {
				continue
			}
			postings := s.postingsOf(r, stored, callers[len(callers)-1].Decl)
			for _, caller := range callers {
				s.near[r.list].callers += int(flag(countsIn(postings, caller.Decl) != 0))
			}
		}
	}
	for r, stored := range s.runsOf(symbol.File) {
		if symbol.Decl != 0 && s.lists[r.list].isWord {
			s.near[r.list].inParent = countsIn(s.postingsOf(r, stored, p.decl.Parent), p.decl.Parent)
		}
	}
}

// supportByReading adds what a candidate's text, parent and callers say for each word.
func (s *search) supportByReading(c *Candidate, p *profile, paired wordSet) {
	likeName, likeHead, likeText := s.like.nearest(p.head[:p.named]), s.like.nearest(p.head), s.like.nearest(p.tokens)
	var room [maxSupported]support
	supports := append(room[:0], c.supports...)
	c.Features[pairedWords] = 0
	s.lookAround(c.of, p)
	for i := range supports {
		w, inPair := &s.question.words[i], flag(paired>>i&1 != 0)
		c.Features[pairedWords] += 2 * w.rareShare * inPair
		supports[i].own += byHead*flag(holds(p.head, w.hash)) + byPair*inPair + byNameSpelling*p.name.spells(w) +
			byLikeName*likeName[i] + byLikeHead*likeHead[i] + byLikeText*likeText[i]
		if w.list < 0 {
			continue
		}
		supports[i].own += byCallers * float32(s.near[w.list].callers) / (0.5 + float32(len(p.callers)))
		supports[i].around += byParent * saturated(s.near[w.list].inParent.Frequency().Uses())
	}
	s.poolSupport(c, supports)
	c.Features[nameSaid], c.Features[nameUnsaid] = s.said(p.head[:len(p.name.parts)])
}

// said returns the share of a name that the question says in any words, and the weight of the rest.
func (s *search) said(name []token) (share, rest float32) {
	words := s.question.supported()
	var sum, total float32
	for _, t := range name {
		var most float32
		if i := slices.IndexFunc(words, func(w word) bool { return w.hash == t.hash }); i >= 0 {
			most = min(1, words[i].weight)
		}
		for _, like := range s.like.near(t) {
			most = max(most, like.likeness*min(1, words[like.word].weight))
		}
		weight := t.vector.Weight()
		sum, total = sum+most*weight, total+weight
	}
	return sum / (total + 0.2), log1p(total - sum)
}
