package services

import (
	"cmp"
	"slices"
	"strings"
)

// fit says how well two paths agree.
type fit struct{ skipped, agreeing int }

func (f fit) compare(other fit) int {
	return cmp.Or(cmp.Compare(f.agreeing, other.agreeing), cmp.Compare(other.skipped, f.skipped))
}

// bestFits keeps the routes that fit a URL better than any other that it was offered.
type bestFits struct {
	fit
	routes []int
}

func (b *bestFits) offer(route int, f fit) {
	if order := f.compare(b.fit); b.routes == nil || order > 0 {
		b.fit, b.routes = f, []int{route}
	} else if order == 0 {
		b.routes = append(b.routes, route)
	}
}

func isParameter(segment string) bool { return strings.ContainsAny(segment, "{*") }

// fitPath compares a route's segments with a URL's. Where that has an open start, the route may have more before them.
func fitPath(route []string, a address) (f fit, fits bool) {
	asked := a.segments
	if n := len(route); n > 1 && (route[n-1] == "*" || strings.HasSuffix(route[n-1], "...}")) && len(asked) > n {
		asked = asked[:n]
	}
	f.skipped = len(route) - len(asked)
	if f.skipped < 0 || f.skipped > 0 && (!a.openStart || slices.ContainsFunc(route[:f.skipped], isParameter)) {
		return f, false
	}
	literals := 0
	for i, own := range route[f.skipped:] {
		switch given := asked[i]; {
		case strings.EqualFold(own, given) || i == len(asked)-1 && own+".json" == given:
			f.agreeing, literals = f.agreeing+2, literals+1
		case !isParameter(own):
			return f, false
		case !strings.HasPrefix(given, holeMark) && !strings.HasPrefix(given, own[:strings.IndexAny(own, "{*")]):
			return f, false
		case strings.Contains(given, holeMark) && own != "*":
			f.agreeing++
		}
	}
	return f, literals > 0 || len(route) == 0
}
