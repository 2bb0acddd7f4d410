package tools

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// pathFilter admits the paths that match a list of globs and a regular expression, either of which may be empty.
func pathFilter(root, globs, expression string) (func(path string) bool, error) {
	var wanted, unwanted []pathGlob
	for _, text := range splitGlobs(globs) {
		text, negated := strings.CutPrefix(strings.TrimSpace(text), "!")
		switch glob := newPathGlob(root, text); {
		case !doublestar.ValidatePattern(glob.pattern):
			return nil, Usagef(`argument "file_pattern": it is not a valid glob`)
		case glob.pattern == "":
		case negated:
			unwanted = append(unwanted, glob)
		default:
			wanted = append(wanted, glob)
		}
	}
	filter, err := regexp.Compile(expression)
	if err != nil {
		return nil, Usagef(`argument "path_filter": %w`, err)
	}
	return func(path string) bool {
		matches := func(glob pathGlob) bool { return glob.matches(path) }
		return (wanted == nil || slices.ContainsFunc(wanted, matches)) && !slices.ContainsFunc(unwanted, matches) &&
			(expression == "" || filter.MatchString(path))
	}, nil
}

// splitGlobs cuts at the commas that are not escaped, or in braces or brackets.
func splitGlobs(list string) (globs []string) {
	start, depth := 0, 0
	for i := 0; i < len(list); i++ {
		switch list[i] {
		case '\\':
			i++
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case ',':
			if depth == 0 {
				globs, start = append(globs, list[start:i]), i+1
			}
		}
	}
	return append(globs, list[start:])
}

// pathGlob reads a glob as ignore files do: without a slash it matches at any depth, and a folder stands
// for all below it. Brackets may also stand for themselves, as in app/[id]/page.tsx.
type pathGlob struct {
	pattern string
	// forms are the patterns of which a path must match one.
	forms []string
}

func newPathGlob(root, text string) pathGlob {
	if rest, inRoot := strings.CutPrefix(text+"/", filepath.ToSlash(root)+"/"); inRoot {
		text = "/" + rest
	}
	anchored := strings.Contains(strings.TrimSuffix(text, "/"), "/")
	if text = strings.Trim(strings.TrimPrefix(text, "./"), "/"); text != "" && !anchored {
		text = "**/" + text
	}
	forms := []string{text, text + "/**"}
	if strings.Contains(text, "[") && !strings.Contains(text, `\`) {
		plain := strings.NewReplacer("[", `\[`, "]", `\]`).Replace(text)
		forms = append(forms, plain, plain+"/**")
	}
	return pathGlob{text, forms}
}

func (g pathGlob) matches(path string) bool {
	return slices.ContainsFunc(g.forms, func(form string) bool { return doublestar.MatchUnvalidated(form, path) })
}
