package analysis

import (
	"strings"
	"unicode"

	"goshawk/internal/terms"
)

// nameParts holds the words from which a file may put a function's name together.
type nameParts struct {
	// heads are followed by something computed, as in "visit_" + kind, and tails follow it, as in `${key}Action`.
	// A macro's first argument is both, as ATTRIBUTE(size) names size_show.
	heads, tails map[string]bool
	// words has every word, if the file may put an underscore before one.
	words map[string]bool
}

const quotes = "\"'`"

func namePartsOf(text string) nameParts {
	p := nameParts{map[string]bool{}, map[string]bool{}, map[string]bool{}}
	addsUnderscore := hasAny(text, `"_"`, "'_'", `"_$`, `"_{`, "'_{", `"_#`, `"_%`, "'_%", "`_$")
	for start := 0; start < len(text); start++ {
		end := start
		for end < len(text) && terms.InWord(text[end]) {
			end++
		}
		if end > start {
			p.add(text[:start], text[start:end], text[end:])
			if addsUnderscore {
				p.words[text[start:end]] = true
			}
		}
		start = end
	}
	return p
}

func (p nameParts) add(before, word, after string) {
	if before == "" || after == "" {
		return
	}
	last, next := before[len(before)-1], after[0]
	if strings.HasSuffix(word, "_") && (strings.IndexByte(`"'{#%$`, next) >= 0 || strings.HasPrefix(after, " ##")) {
		for rest := word; rest != ""; _, rest, _ = strings.Cut(rest, "_") {
			p.heads[rest] = true
		}
	}
	if word[0] == '_' && terms.HasAnySuffix(before, "#", "# ") {
		p.tails[strings.TrimRight(word, "_")] = true
	}
	if last == '(' && (next == ')' || next == ',') && len(before) > 1 && unicode.IsUpper(rune(before[len(before)-2])) {
		p.heads[word+"_"], p.tails["_"+word] = true, true
	}
	if strings.IndexByte(quotes, last) >= 0 && goesOnWithValue(after, last) {
		p.heads[word] = true
	}
	if strings.IndexByte(quotes, next) >= 0 {
		if last == '}' || last == next && terms.HasAnySuffix(strings.TrimSuffix(before[:len(before)-1], " "), "+", ".") {
			p.tails[word] = true
		} else if last == '%' {
			p.tails[word[1:]] = true
		}
	}
}

// goesOnWithValue reports, from the text after a string's first word, whether something computed comes next.
func goesOnWithValue(after string, quote byte) bool {
	return after[0] == quote && terms.HasAnyPrefix(strings.TrimLeft(after[1:], " "), "+", ". ", ".$", ".ucfirst") ||
		terms.HasAnyPrefix(after, "$", "{", "#{", "%s")
}

// mayBuild reports whether a name has one of the parts at an end. A head may be converted, as in camel('filter_' . key).
func (p nameParts) mayBuild(name string) bool {
	snake := []byte{name[0] | ' '}
	for i := 1; i < len(name); i++ {
		c := name[i]
		if c == '_' && i < len(name)-1 && (p.heads[name[:i+1]] || p.tails[name[i:]]) {
			return true
		}
		if 'A' <= c && c <= 'Z' {
			if snake, c = append(snake, '_'), c|' '; p.heads[name[:i]] || p.heads[string(snake)] || p.tails[name[i:]] {
				return true
			}
		}
		snake = append(snake, c)
	}
	return name[0] == '_' && p.words[name[1:]]
}
