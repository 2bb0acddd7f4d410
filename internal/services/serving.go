package services

import (
	"strings"

	"goshawk/internal/index"
)

// Serving returns the indexes in Map.Routes of the HTTP routes, outside tests, that best fit a URL or its path. The host is ignored.
func Serving(s *index.Snapshot, method, url string) []int {
	var best bestFits
	asked := parseAddress(text{{literal: url}})
	for i, route := range Of(s).Routes {
		if f, fits := fitPath(route.segments(), asked); fits && route.Protocol == HTTP && route.takes(method) && !isTest(s.Path(route.In.File)) {
			best.offer(i, f)
		}
	}
	return best.routes
}

func (r *Route) segments() []string {
	return strings.FieldsFunc(r.Path, func(c rune) bool { return c == '/' })
}

func (r *Route) takes(method string) bool {
	return r.Method == method || r.Method == AnyMethod || method == AnyMethod
}
