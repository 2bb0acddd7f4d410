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
	return regexp.MustCompile("!\\[[^]]*]|<[^>]*>|]\\([^)]*\\)|]\\[[^]]*]|`_+|[][*`]|^> ")
})

// opening returns the first sentences of a README's first paragraph of prose, unless instructions come before it.
func opening(readme string) string {
	const enough, most, leastWords = 80, 220, 5
	for paragraph := range strings.SplitSeq(readme[:min(len(readme), 8<<10)], "\n\n") {
		var words []string
		for line := range strings.Lines(paragraph) {
			line = strings.TrimSpace(line)
			if hasAny(strings.ToLower(line), "```", "# install", "# getting started", "# usage", "# build") {
				return ""
			}
			text := strings.TrimSpace(markup().ReplaceAllString(line, ""))
			if text != "" && !strings.HasPrefix(line, "<h") && !strings.HasPrefix(line, "<a") && !strings.Contains(text, "://") && unicode.IsLetter([]rune(text)[0]) {
				words = append(words, strings.Fields(text)...)
			}
		}
		text := strings.Join(words, " ")
		if len(words) < leastWords || !strings.ContainsAny(text, ".!") {
			continue
		}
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
	return ""
}

func hasAny(text string, pieces ...string) bool {
	return slices.ContainsFunc(pieces, func(piece string) bool { return strings.Contains(text, piece) })
}
