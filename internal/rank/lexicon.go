package rank

import (
	"iter"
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

// lexicon splits and stems words, which is most of the cost of reading code.
type lexicon struct {
	// recent holds tokens by the hashes of their spellings. It has no pointer for the collector to follow.
	recent [1 << 15]struct {
		spelling uint64
		token
	}
	splitter terms.Splitter
}

// spellings yields the parts of a text's words in lower case, each valid until the next.
func (l *lexicon) spellings(text string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for _, word := range terms.Words(text) {
			parts, _ := l.splitter.Parts(word)
			for _, spelling := range parts {
				if !yield(spelling) {
					return
				}
			}
		}
	}
}

func (l *lexicon) tokenOf(spelling []byte) token {
	hash := xxh3.Hash(spelling)
	slot := &l.recent[hash%uint64(len(l.recent))]
	if slot.spelling != hash {
		slot.spelling, slot.token = hash, tokenOf(terms.Stem(string(spelling)))
	}
	return slot.token
}

func (l *lexicon) partsOf(word string) (parts []part) {
	for spelling := range l.spellings(word) {
		parts = append(parts, part{string(spelling), terms.Stem(string(spelling)), l.tokenOf(spelling)})
	}
	return parts
}

// appendTokens appends the tokens of a text, in order and with repeats.
func (l *lexicon) appendTokens(dst []token, text string) []token {
	for spelling := range l.spellings(text) {
		dst = append(dst, l.tokenOf(spelling))
	}
	return dst
}

func (l *lexicon) spellingOf(text string) (s spelling) {
	for part := range l.spellings(text) {
		s.parts = append(s.parts, string(part))
	}
	s.joined = strings.Join(s.parts, "")
	return s
}

// find returns how a text first spells a term, or nothing.
func (l *lexicon) find(text string, hash uint32) string {
	for spelling := range l.spellings(text) {
		if l.tokenOf(spelling).hash == hash {
			return string(spelling)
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
