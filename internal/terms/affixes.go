package terms

import (
	"slices"
	"strings"
)

// HasAnyPrefix reports whether a text starts in one of some ways.
func HasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// HasAnySuffix reports whether a text ends in one of some ways.
func HasAnySuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}
