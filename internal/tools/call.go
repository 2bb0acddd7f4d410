package tools

import (
	"slices"

	"github.com/agnivade/levenshtein"
)

// Call is one run of a tool. Its View method, for a fresh snapshot, comes with the index.
type Call struct{}

func nearest(name string, names []string) string {
	return slices.MinFunc(names, func(a, b string) int {
		return levenshtein.ComputeDistance(name, a) - levenshtein.ComputeDistance(name, b)
	})
}
