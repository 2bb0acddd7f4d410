package analysis

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// markup matches images, tags, the targets of links and the marks of emphasis.
var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("!\\[[^]]*]|<[^>]*>|]\\([^)]*\\)|]\\[[^]]*]|`_+|\\b_+|_+\\b|[][*`]|^> ")
})

// opening returns the sentences in which a README says what the project is, or else its first prose.
func opening(readme string) string {
	const enough, most = 80, 220
	paragraphs := introduction(readme[:min(len(readme), 8<<10)])
	if len(paragraphs) == 0 {
		return ""
	}
	text := paragraphs[max(0, slices.IndexFunc(first(paragraphs, 3), func(p string) bool { return hasAny(p, " is a ", " is an ") }))]
	if end := strings.Index(text[min(enough, len(text)):], ". "); end >= 0 {
		text = text[:enough+end+1]
	} else if end := strings.LastIndex(text, ". "); end >= 0 && !strings.HasSuffix(text, ".") {
		text = text[:end+1]
	}
	if len(text) > most {
		text = text[:strings.LastIndexByte(text[:most], ' ')+1] + "…"
	}
	return text
}

// introduction returns the paragraphs of prose that come before any instructions.
func introduction(readme string) (paragraphs []string) {
	const leastWords = 5
	for paragraph := range strings.SplitSeq(readme, "\n\n") {
		if hasAny(strings.ToLower(paragraph), "```", "# install", "# getting started", "# usage", "# build") {
			break
		}
		var words []string
		for line := range strings.Lines(paragraph) {
			line = strings.TrimSpace(line)
			text := strings.TrimSpace(markup().ReplaceAllString(line, ""))
			if text != "" && !strings.HasPrefix(line, "<h") && !strings.HasPrefix(line, "<a") && !strings.Contains(text, "://") && unicode.IsLetter([]rune(text)[0]) {
				words = append(words, strings.Fields(text)...)
			}
		}
		if text := strings.Join(words, " "); len(words) >= leastWords && strings.ContainsAny(text, ".!") {
			paragraphs = append(paragraphs, text)
		}
	}
	return paragraphs
}
