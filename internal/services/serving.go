package services

import (
	"strings"

	"goshawk/internal/index"
)

// Serving returns the indexes in Map.Routes of the HTTP routes, outside tests, that best fit a URL or its path. The host is ignored.
func Serving(s *index.Snapshot, method, url string) (best []int) {
	var bestFit fit
	asked := parseAddress(text{{literal: url}})
	for i, route := range Of(s).Routes {
		f, fits := fitPath(route.segments(), asked)
		if !fits || route.Protocol != HTTP || !route.takes(method) || isTest(s.Path(route.In.File)) {
			continue
		}
		if order := f.compare(bestFit); best == nil || order > 0 {
			best, bestFit = []int{i}, f
		} else if order == 0 {
			best = append(best, i)
		}
	}
	return best
}

func (r *Route) segments() []string {
	return strings.FieldsFunc(r.Path, func(c rune) bool { return c == '/' })
}

func (r *Route) takes(method string) bool {
	return r.Method == method || r.Method == AnyMethod || method == AnyMethod
}
