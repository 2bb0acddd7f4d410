package main

import (
	"regexp"
	"strings"
)

// pair is a comment's first sentence and the text that it describes.
type pair struct{ sentence, described string }

const (
	maxCodeLines    = 24
	maxCommentBytes = 400
)

var (
	commentMark = regexp.MustCompile(`^(//[/!]?|/\*+|\*+/?|#+ )`)
	// sentenceEnd also stops at the tags and parameter lists of doc comments.
	sentenceEnd = regexp.MustCompile(`[a-z)]\. | @[a-z]+ |Input Parameters|Parameters ---`)
	notProse    = regexp.MustCompile(`(?i)copyright|licen[sc]e|spdx|todo|fixme|nolint|inheritdoc|[;={}]$`)
)

// pairsOf finds comments by the look of their lines. Unlike a reader's doc
// comments, that takes in the remarks inside functions, which are most of them.
func pairsOf(text string) []pair {
	lines := strings.Split(text, "\n")
	var pairs []pair
	for at := 0; at < len(lines); {
		comment, end := commentAt(lines, at)
		if end == at {
			at++
			continue
		}
		code := codeAt(lines, end)
		if isDocstring(lines[at]) && at > 0 {
			code = definitionAbove(lines, at) + code
		}
		sentence, rest := comment, ""
		if stop := sentenceEnd.FindStringIndex(comment); stop != nil {
			sentence, rest = comment[:stop[0]+1], comment[stop[1]:]
		}
		if code != "" && !notProse.MatchString(strings.TrimSpace(sentence)) {
			pairs = append(pairs, pair{sentence, code + rest[:min(len(rest), maxCommentBytes)]})
		}
		at = end
	}
	return pairs
}

func isDocstring(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), `"""`) }

// commentAt returns the comment that starts at a line, and the line after it.
func commentAt(lines []string, start int) (comment string, end int) {
	var text strings.Builder
	docstring, quotes := isDocstring(lines[start]), 0
	for end = start; end < len(lines) && quotes < 2; end++ {
		line := strings.TrimSpace(lines[end])
		switch {
		case docstring:
			quotes += strings.Count(line, `"""`)
		case line != "" && strings.IndexByte("/*#", line[0]) >= 0 && commentMark.MatchString(line):
			line = commentMark.ReplaceAllString(line, "")
		default:
			return text.String(), end
		}
		text.WriteString(line + " ")
	}
	return text.String(), end
}

// codeAt returns the block that starts at a line: up to a blank line outside it, or its end.
func codeAt(lines []string, start int) string {
	if start < len(lines) && strings.TrimSpace(lines[start]) == "" {
		start++
	}
	var code strings.Builder
	blank := false
	for _, line := range lines[min(start, len(lines)):min(start+maxCodeLines, len(lines))] {
		if strings.TrimSpace(line) == "" {
			blank = true
			continue
		}
		if indent(line) < indent(lines[start]) || blank && indent(line) == indent(lines[start]) {
			break
		}
		blank = false
		code.WriteString(line + "\n")
	}
	return code.String()
}

// definitionAbove returns the header that a docstring belongs to.
func definitionAbove(lines []string, docstring int) string {
	start := docstring - 1
	for start > max(0, docstring-maxCodeLines) && indent(lines[start]) >= indent(lines[docstring]) {
		start--
	}
	return strings.Join(lines[start:docstring], "\n") + "\n"
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
