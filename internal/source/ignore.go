package source

import (
	"fmt"
	"strings"
	"sync"

	"github.com/git-pkgs/gitignore"
)

// rules is an ignore file on top of those that it overrides. A nil *rules ignores nothing.
type rules struct {
	below *rules
	// text holds patterns for the paths under folder, and came from the file origin.
	text, folder, origin string
	// foldCase is git's core.ignoreCase.
	foldCase bool

	// Nearly every path fails the hints, which is far quicker to find than that no pattern matches it.
	hintsByLastByte map[byte][]hint
	otherHints      []hint
	matcher         func() *gitignore.Matcher
}

// hint is literal text that a path must have in order to match some pattern.
type hint struct{ namePrefix, nameSuffix, inPath string }

// with returns r overridden by the patterns in text.
func (r *rules) with(text, folder, origin string, foldCase bool) *rules {
	if text == "" {
		return r
	}
	if foldCase {
		text, folder = strings.ToLower(text), strings.ToLower(folder)
	}
	top := &rules{below: r, text: text, folder: folder, origin: origin, foldCase: foldCase, hintsByLastByte: map[byte][]hint{}}
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		line = strings.TrimRight(line, "\r\n")
		if strings.TrimSpace(line) == "" || line[0] == '#' {
			continue
		}
		if h := hintFor(line); h.nameSuffix == "" {
			top.otherHints = append(top.otherHints, h)
		} else {
			last := h.nameSuffix[len(h.nameSuffix)-1]
			top.hintsByLastByte[last] = append(top.hintsByLastByte[last], h)
		}
	}
	top.matcher = sync.OnceValue(func() *gitignore.Matcher {
		matcher := gitignore.New("")
		top.addTo(matcher)
		return matcher
	})
	return top
}

func (r *rules) addTo(matcher *gitignore.Matcher) {
	if r != nil {
		r.below.addTo(matcher)
		matcher.AddPatternsWithSource([]byte(r.text), strings.TrimSuffix(r.folder, "/"), r.origin)
	}
}

func hintFor(pattern string) hint {
	pattern = strings.TrimSuffix(strings.TrimRight(strings.TrimPrefix(pattern, "!"), " "), "/")
	// Only the text before and after all brackets and escapes is surely literal.
	const special = `[]\`
	head, tail := pattern, pattern
	if first := strings.IndexAny(pattern, special); first >= 0 {
		head, tail = pattern[:first], pattern[strings.LastIndexAny(pattern, special)+1:]
	}
	h := hint{nameSuffix: tail[strings.LastIndexAny(tail, "*?/")+1:]}
	if slash := strings.LastIndexByte(pattern, '/'); slash < len(head) {
		name := head[slash+1:]
		h.namePrefix = name[:strings.IndexAny(name+"*", "*?")]
	}
	for literal := range strings.FieldsFuncSeq(head+"/"+tail, func(c rune) bool { return c == '*' || c == '?' || c == '/' }) {
		if len(literal) > len(h.inPath) {
			h.inPath = literal
		}
	}
	return h
}

func anyHintFits(hints []hint, file, name string) bool {
	for i := range hints {
		if h := &hints[i]; strings.HasSuffix(name, h.nameSuffix) && strings.HasPrefix(name, h.namePrefix) && strings.Contains(file, h.inPath) {
			return true
		}
	}
	return false
}

// match returns the rule that decides on a path, given that no folder above it is ignored.
func (r *rules) match(file string, isFolder bool) gitignore.MatchResult {
	if r == nil {
		return gitignore.MatchResult{}
	}
	if r.foldCase {
		file = strings.ToLower(file)
	}
	name := file[strings.LastIndexByte(file, '/')+1:]
	for layer := r; layer != nil; layer = layer.below {
		if anyHintFits(layer.hintsByLastByte[name[len(name)-1]], file, name) || anyHintFits(layer.otherHints, file, name) {
			return r.decide(layer, file[:len(file)-len(name)], name, isFolder)
		}
	}
	return gitignore.MatchResult{}
}

// decide matches an entry of a folder that no pattern above some layer can match. Many folders
// share that layer's matcher, which will do unless the layers above take back a folder that it ignores.
func (r *rules) decide(layer *rules, folder, name string, isFolder bool) gitignore.MatchResult {
	if isFolder {
		name += "/"
	}
	rule := layer.matcher().MatchDetail(folder + name)
	if rule.Ignored && layer != r && folder != "" && layer.matcher().Match(folder) {
		return r.matcher().MatchDetail(folder + name)
	}
	return rule
}

func describeRule(rule gitignore.MatchResult) string {
	return fmt.Sprintf("the rule %q (%s:%d)", rule.Pattern, rule.Source, rule.Line)
}

// isDependencyFolder names what is left out where git cannot say which files are tracked.
func isDependencyFolder(name string) bool {
	switch name {
	case "node_modules", "bower_components", "jspm_packages", ".pnpm-store", ".yarn", ".next", ".nuxt", ".svelte-kit",
		".venv", "site-packages", "dist-packages", "__pycache__", ".tox", ".nox", ".eggs", ".mypy_cache", ".pytest_cache", ".ruff_cache",
		".gradle", ".m2", ".bundle", "Pods", ".dart_tool", ".stack-work", ".terraform":
		return true
	}
	return false
}

// isVersionControl names the folders in which version control keeps its own data.
func isVersionControl(name string) bool {
	return name == ".git" || name == ".hg" || name == ".svn" || name == ".bzr" || name == ".jj"
}
