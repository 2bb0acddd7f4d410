package services

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// withOptionalParts gives each path with and without what it has in parentheses, as in Rails's "(:locale)/about".
func withOptionalParts(paths []string) (all []string) {
	for len(paths) > 0 {
		path := strings.TrimSuffix(paths[0], "(.:format)")
		paths = paths[1:]
		end := strings.IndexByte(path, ')')
		if start := strings.LastIndexByte(path[:max(end, 0)], '('); start >= 0 && len(all)+len(paths) < maxTexts {
			paths = append(paths, path[:start]+path[end+1:], path[:start]+path[start+1:end]+path[end+1:])
		} else {
			all = append(all, path)
		}
	}
	return all
}

var servePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.*?)([A-Z]+) +[^/]*(.*)$`) })

// splitPattern takes the method out of a pattern of Go's ServeMux, which a prefix may stand before.
func splitPattern(pattern string) (methods []string, path string) {
	if parts := servePattern().FindStringSubmatch(pattern); parts != nil {
		return parts[2:3], parts[1] + parts[3]
	}
	return nil, pattern
}

func spellRoute(protocol Protocol, method, path string) string {
	switch protocol {
	case TRPC:
		return strings.ReplaceAll(strings.Trim(path, "/"), "/", ".")
	case GraphQL:
		return graphQLPath(method, path[strings.LastIndexByte(path, '/')+1:])
	default:
		return spellPath(path)
	}
}

var parameterForms = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{\$\}` + // the end of a path, in Go
		`|\{(\*{0,2})(\w*)((?:[^{}]|\{[^{}]*\})*)\}` + // {id}, {id:int}, {*rest}, {rest...}
		`|<(?:(\w+)(?:\([^>]*\))?:)?(\w+)(\.\.)?>` + // <id>, <int:id>, <rest..>
		`|([/.(-]):(\w+)(?:\([^/]*\)|\{[^/]*\}|<[^>]*>)?([?*+]?)` + // :id, :id(\d+), :id?
		`|/\*+(\w*)`)
})

// spellPath writes a route's path with one slash between segments, parameters as {name}, and those that take the rest as {name...}.
func spellPath(path string) string {
	path = parameterForms().ReplaceAllStringFunc("/"+path, func(form string) string {
		m := parameterForms().FindStringSubmatch(form)
		name := m[2] + m[5] + m[8] + m[10]
		takesRest := m[1] != "" || slices.Contains([]string{"...", ":path", ":.*", ":.+", ": .*", ": .+"}, m[3]) || m[4] == "path" || m[6] != "" || m[9] == "*" || m[9] == "+"
		switch {
		case form == "{$}":
			return ""
		case form[0] == '/' && m[7] == "" && name == "":
			return "/*"
		case form[0] == '/' && m[7] == "":
			return "/{" + name + "...}"
		case takesRest:
			return m[7] + "{" + name + "...}"
		}
		return m[7] + "{" + name + "}"
	})
	path, _, _ = strings.Cut(strings.TrimSuffix(path, "(.{format})"), "?")
	for strings.Contains(path, "//") {
		path = strings.ReplaceAll(path, "//", "/")
	}
	return path
}

func (ts texts) rewritten(rewrite func(string) string) (all texts) {
	for _, t := range ts {
		t = slices.Clone(t)
		for i := range t {
			t[i].literal = rewrite(t[i].literal)
		}
		all = append(all, t)
	}
	return all
}

var regexParts = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\(\?P<(\w+)>(?:[^()]|\([^()]*\))*\)|\((?:[^()]|\([^()]*\))*\)|\\Z|\\(.)|/\?|[$^]`)
})

// withoutRegex turns the groups of a regular expression into parameters, and drops its anchors.
func withoutRegex(pattern texts) texts {
	return pattern.rewritten(func(expression string) string {
		return regexParts().ReplaceAllStringFunc(expression, func(part string) string {
			m := regexParts().FindStringSubmatch(part)
			if part[0] == '(' {
				return "{" + m[1] + "}"
			}
			return m[2]
		})
	})
}
