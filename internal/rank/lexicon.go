package rank

import (
	"strings"

	"github.com/zeebo/xxh3"

	"goshawk/internal/rank/vectors"
	"goshawk/internal/terms"
)

// part is one part of a word.
type part struct {
	spelling, term string
	token
}

// token stands for a term where there are many to keep and compare.
type token struct {
	hash   uint32
	vector vectors.Term
}

func hashOf(term string) uint32 { return uint32(xxh3.HashString(term)) }

func tokenOf(term string) token { return token{hashOf(term), vectors.Find(term)} }

// lexicon remembers how words split and stem, which is most of the cost of reading code.
type lexicon struct {
	words    map[string][]part
	parts    map[string]part
	splitter terms.Splitter
}

const maxLexiconWords = 1 << 16

// partsOf returns a word's parts, which must not be changed.
func (l *lexicon) partsOf(word string) []part {
	if parts, known := l.words[word]; known {
		return parts
	}
	if l.words == nil || len(l.words) > maxLexiconWords {
		l.words, l.parts = map[string][]part{}, map[string]part{}
	}
	spellings, _ := l.splitter.Parts(word)
	parts := make([]part, len(spellings))
	for i, spelling := range spellings {
		p, known := l.parts[string(spelling)]
		if !known {
			p.spelling = string(spelling)
			p.term = terms.Stem(p.spelling)
			p.token = tokenOf(p.term)
			l.parts[p.spelling] = p
		}
		parts[i] = p
	}
	l.words[strings.Clone(word)] = parts
	return parts
}

// appendTokens appends the tokens of a text, in order and with repeats.
func (l *lexicon) appendTokens(dst []token, text string) []token {
	for _, word := range terms.Words(text) {
		for _, p := range l.partsOf(word) {
			dst = append(dst, p.token)
		}
	}
	return dst
}

func (l *lexicon) spellingOf(text string) (s spelling) {
	for _, word := range terms.Words(text) {
		for _, p := range l.partsOf(word) {
			s.parts = append(s.parts, p.spelling)
		}
	}
	s.joined = strings.Join(s.parts, "")
	return s
}

// find returns how a text first spells a term, or nothing.
func (l *lexicon) find(text string, hash uint32) string {
	for _, word := range terms.Words(text) {
		for _, p := range l.partsOf(word) {
			if p.hash == hash {
				return p.spelling
			}
		}
	}
	return ""
}

// addOnce adds each term to a sum once, as the vectors were trained.
func addOnce(sum *vectors.Sum, tokens ...[]token) {
	var seen [1 << 10]uint64
	for _, list := range tokens {
		for _, t := range list {
			if cell, bit := &seen[t.vector>>6], uint64(1)<<(t.vector&63); *cell&bit == 0 {
				*cell |= bit
				sum.Add(t.vector)
			}
		}
	}
}

func meaningOf(tokens ...[]token) vectors.Direction {
	var sum vectors.Sum
	addOnce(&sum, tokens...)
	return sum.Direction()
}

// isFiller reports whether a word only holds a sentence together.
func isFiller(spelling string) bool {
	switch spelling {
	case "the", "an", "of", "to", "in", "on", "at", "by", "for", "from", "with", "into", "as", "and", "or", "but", "so",
		"is", "are", "was", "were", "be", "been", "being", "am", "do", "does", "did", "has", "have", "had", "can", "could",
		"should", "would", "will", "may", "might", "how", "what", "where", "when", "which", "who", "why", "that", "this",
		"these", "those", "there", "here", "it", "its", "they", "them", "their", "we", "our", "you", "your", "my", "me",
		"if", "then", "than", "also", "just", "very", "some", "such", "about", "via", "not", "no", "don", "doesn", "ve", "ll":
		return true
	}
	return false
}
