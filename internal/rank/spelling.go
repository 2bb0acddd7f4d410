package rank

import (
	"slices"
	"strings"

	"goshawk/internal/rank/vectors"
	"goshawk/internal/terms"
)

// findMisspelt looks for the commonest term that an unknown word is one slip away from.
func (s *search) findMisspelt(w *word) (int, bool) {
	const minLength, maxTries = 4, 12
	if w.vector != 0 || len(w.spelling) < minLength || strings.Trim(w.spelling, alphabet) != "" {
		return -1, false
	}
	// The table knows common words whatever their endings, and the tree its own jargon.
	var meant []string
	for _, spelling := range slipsOf(w.spelling) {
		if term := terms.Stem(spelling); len(spelling) >= minLength && vectors.Find(term) != 0 {
			meant = append(meant, term)
		}
	}
	if len(w.term) > minLength {
		slips := slipsOf(w.term)
		slices.Sort(slips)
		for _, term := range s.Terms(w.term[:2]) {
			if _, near := slices.BinarySearch(slips, term); near {
				meant = append(meant, term)
			}
		}
	}
	best, tries := -1, 0
	for i := 0; i < len(meant) && tries < maxTries; i++ {
		if at, found := s.find(meant[i]); found {
			if tries++; best < 0 || s.lists[at].rarity < s.lists[best].rarity {
				best = at
			}
		}
	}
	if best >= 0 {
		w.token = tokenOf(s.lists[best].term)
		w.weight *= 0.8
	}
	return best, best >= 0
}

const alphabet = "abcdefghijklmnopqrstuvwxyz"

// slipsOf returns a word with one letter swapped with the next, dropped, added or changed.
// A short word is near too many others, so it only has its letters swapped.
func slipsOf(word string) (slips []string) {
	for i := 1; i < len(word); i++ {
		slips = append(slips, word[:i-1]+word[i:i+1]+word[i-1:i]+word[i+1:])
	}
	for i := 1; i <= len(word) && len(word) > 4; i++ {
		before, after := word[:i], word[min(i+1, len(word)):]
		slips = append(slips, before+after)
		for letter := range len(alphabet) {
			slips = append(slips, before+alphabet[letter:letter+1]+word[i:], before+alphabet[letter:letter+1]+after)
		}
	}
	return slips
}
