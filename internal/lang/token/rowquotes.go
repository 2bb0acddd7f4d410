package token

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"goshawk/internal/terms"
)

// parseQuote reads a row's comment, string or char: an opening, a closing if it has one, and options.
func parseQuote(key string, words []string) (quote, error) {
	if len(words) == 0 {
		return quote{}, errors.New("expected the mark that opens it")
	}
	q := quote{open: words[0], comment: key == "comment", character: key == "char"}
	if q.character {
		q.fence = characterAfter(len(q.open))
	}
	for i, word := range words[1:] {
		if q.setOption(word) {
			continue
		}
		if i > 0 {
			return q, fmt.Errorf("unknown option %q", word)
		}
		q.close = strings.ReplaceAll(word, `\n`, "\n")
	}
	switch {
	case key == "string" && q.close == "" && q.fence == nil:
		q.close = q.open
	case q.character && q.close != "":
		q.fence, q.close = characterBetween(len(q.open), q.close), ""
	}
	return q, nil
}

func (q *quote) setOption(word string) bool {
	name, value, _ := strings.Cut(word, "=")
	switch name {
	case "nested":
		q.nests = true
	case "multiline":
		q.multiline = true
	case "escapes":
		if q.escapes = value == ""; value != "" {
			q.escape = value[0]
		}
	case "greedy":
		q.greedy = true
	case "except":
		q.except = value
	case "name":
		q.name = true
	case "doubling":
		q.doubling = true
	case "hole":
		q.hole = value
	case "spaced":
		q.placed = func(above []byte) bool { return len(above) == 0 || above[len(above)-1] <= ' ' }
	case "unattached":
		q.placed = func(above []byte) bool { return len(above) == 0 || !endsValue(above[len(above)-1]) }
	case "first":
		q.placed = isBlankLine
	case "column":
		column, err := strconv.Atoi(value)
		q.placed = func(above []byte) bool { return isInColumn(above, column) }
		return err == nil && column > 0 && column <= maxLookahead
	case "fence":
		q.fence, q.multiline = fenceNamed(value, len(q.open)), true
		return q.fence != nil
	default:
		return false
	}
	return true
}

func endsValue(c byte) bool { return isLetter(c) || isDigit(c) || strings.IndexByte(")]}.'", c) >= 0 }

// isBlankLine reports whether a text's last line holds only white space so far.
func isBlankLine(above []byte) bool {
	above = bytes.TrimRight(above, " \t")
	return len(above) == 0 || above[len(above)-1] == '\n'
}

func isInColumn(above []byte, column int) bool {
	above = above[max(len(above)-column, 0):]
	return len(above)-bytes.LastIndexByte(above, '\n') == column
}

// characterAfter reads a character that follows a mark, as in $a, ?\n or #\(.
func characterAfter(opening int) func([]byte, *quote) int {
	return func(text []byte, _ *quote) int {
		at := opening + oneIf(text[opening-1] != '\\' && hasAt(text, opening, `\`))
		if at >= len(text) || text[at] == '\n' || text[at] == ' ' && text[at-1] != '\\' {
			return 0
		}
		_, size := utf8.DecodeRune(text[at:])
		return at + size
	}
}

// characterBetween reads 'a' or '\n', and leaves alone a quote mark that has another use.
func characterBetween(opening int, closing string) func([]byte, *quote) int {
	const longestEscape = 12
	return func(text []byte, _ *quote) int {
		_, size := utf8.DecodeRune(text[opening:])
		at := opening + size
		if hasAt(text, opening, `\`) && at < len(text) {
			at += 1 + max(strings.Index(terms.View(text[at+1:min(at+longestEscape, len(text))]), closing), 0)
		}
		return (at + len(closing)) * oneIf(hasAt(text, at, closing))
	}
}

// fenceNamed returns the reader of an opening whose form decides the closing.
func fenceNamed(name string, opening int) func([]byte, *quote) int {
	// tagged reads a run of some bytes and then a mark, and closes with the same run.
	tagged := func(inTag func(byte) bool, mark, before, after string) func([]byte, *quote) int {
		return func(text []byte, q *quote) int {
			at := opening
			for at < min(len(text), maxLookahead) && inTag(text[at]) {
				at++
			}
			if !hasAt(text, at, mark) {
				return 0
			}
			q.close = before + string(text[opening:at]) + after
			return at + len(mark)
		}
	}
	switch name {
	case "long": // [==[ ... ]==]
		return tagged(func(c byte) bool { return c == '=' }, "[", "]", "]")
	case "hashes": // ##" ... "##
		return tagged(func(c byte) bool { return c == '#' }, `"`, `"#`, "")
	case "bars": // {tag| ... |tag}
		return tagged(isLetter, "|", "|", "}")
	case "dashes": // --, but not an operator such as -->
		return func(text []byte, _ *quote) int {
			at := runOf(text, text[0])
			return opening * oneIf(at == len(text) || strings.IndexByte("<>+*.:=~!?/", text[at]) < 0)
		}
	case "none": // the opening is all of it
		return func([]byte, *quote) int { return opening }
	case "sigil": // ~r/ ... /
		return sigil
	}
	return nil
}

func sigil(text []byte, q *quote) int {
	at := 1
	for at < min(len(text), maxLookahead) && isLetter(text[at]) {
		at++
	}
	if at == 1 || at == len(text) {
		return 0
	}
	i := strings.IndexByte(`([{<"'/|`, text[at])
	if i < 0 {
		return 0
	}
	q.close, q.escapes = `)]}>"'/|`[i:i+1], true
	if text[1] >= 'a' {
		q.hole = "#{"
	}
	if triple := strings.Repeat(q.close, 3); hasAt(text, at, triple) {
		q.close = triple
	}
	return at + len(q.close)
}
