package locate

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"goshawk/internal/model"
	"goshawk/internal/rank"
	"goshawk/internal/settings"
)

// Mode says how far up the tiers a question may go.
type Mode string

// The modes.
const (
	IndexOnly Mode = ""
	Auto      Mode = "auto"
	Fast      Mode = "fast"
	Deep      Mode = "deep"
)

const scoutTier, deepTier = 1, 2

// firstTier returns the tier to try after Tier 0, or 0 for none.
func firstTier(config settings.Models, query Query, confidence rank.Confidence) int {
	switch {
	case config.APIBase == "" || query.Mode == IndexOnly:
		return 0
	case query.Mode == Deep:
		return deepTier
	case isName(query.Text):
		return 0
	case query.Mode == Auto && isBroad(query.Text):
		return deepTier // confidence speaks for one answer, not for having them all
	case confidence == rank.High && config.StopAt != "never", confidence == rank.Medium && config.StopAt == "medium":
		return 0
	}
	return scoutTier
}

// nextTier returns the tier to try after the first has ended with err, or 0 for none.
func nextTier(mode Mode, first int, err error) int {
	switch {
	case err == nil || errors.Is(err, model.ErrUnreachable) || errors.Is(err, errPoorJudge):
		return 0
	case errors.Is(err, errRejected) && first == scoutTier && mode == Auto:
		return deepTier
	case !errors.Is(err, errRejected) && first == deepTier:
		return scoutTier
	}
	return 0
}

// isName reports whether a query is one identifier or path. The index knows all there is to know of those.
func isName(text string) bool {
	text = strings.TrimSpace(text)
	return !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r > unicode.MaxLatin1 })
}

// isBroad reports whether a query's first line asks for many places, or for a way through the code.
func isBroad(text string) bool {
	title, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(text)), "\n")
	words := strings.FieldsFunc(title, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;?!-", r) })
	among := func(at int, choices string) bool {
		return at >= 0 && at < len(words) && slices.Contains(strings.Fields(choices), strings.TrimRight(words[at], ".:"))
	}
	const places = "place places caller callers call calls site sites use uses usage usages occurrence occurrences location locations path paths"
	for i := range words {
		// As nouns ("stack trace", "audit log format") these words ask for one place.
		asVerb := (i == 0 || among(i-1, "please to and you me")) && !among(i+1, "log logs logging id level event events")
		switch {
		case among(i, "trace audit enumerate") && asVerb,
			among(i, "everywhere"),
			among(i, "all every each") && (among(i+1, places) || among(i+1, "the") && among(i+2, places)),
			among(i, "find list show") && among(i+1, "all every"),
			among(i, "end") && among(i+1, "to") && among(i+2, "end"):
			return true
		}
	}
	return false
}
