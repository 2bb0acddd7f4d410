// Package nearest finds the known name that a mistyped one was meant to be.
package nearest

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxLength bounds the work spent on input that is no name at all.
const maxLength = 256

// Name returns the known name that is most like name, ignoring case, and whether
// it is like enough to be a slip. Ties go to the earlier name; with none known it returns "".
func Name(name string, known []string) (best string, likely bool) {
	name = strings.ToLower(name[:min(len(name), maxLength)])
	least := 0
	for _, candidate := range known {
		if d := distance(name, strings.ToLower(candidate)); best == "" || d < least {
			best, least = candidate, d
		}
	}
	return best, best != "" && least <= max(2, len(name)/3)
}

// Hint returns `; did you mean "x"?` to end an error message with, or "" if no known name is close.
func Hint(name string, known []string) string {
	if best, likely := Name(name, known); likely {
		return `; did you mean "` + best + `"?`
	}
	return ""
}

// distance counts edits, but takes a name that is part of the other as close to it.
func distance(a, b string) int {
	edits := levenshtein.ComputeDistance(a, b)
	if min(len(a), len(b)) >= 4 && (strings.Contains(a, b) || strings.Contains(b, a)) {
		return min(edits, 2)
	}
	return edits
}
