package python

import "bytes"

// salvage blanks the brackets that are still open when a def or class starts.
// Left there, one half-typed call would swallow the rest of its file.
func salvage(text []byte) {
	var open []int
	for at := 0; at < len(text); at++ {
		switch text[at] {
		case '(', '[', '{':
			open = append(open, at)
		case ')', ']', '}':
			open = open[:max(len(open)-1, 0)]
		case '#':
			for at+1 < len(text) && text[at+1] != '\n' {
				at++
			}
		case '"', '\'':
			at = stringEnd(text, at) - 1
		case '\n':
			if len(open) > 0 && startsDeclaration(text[at+1:]) {
				for _, bracket := range open {
					text[bracket] = ' '
				}
				open = open[:0]
			}
		}
	}
}

func startsDeclaration(line []byte) bool {
	line = bytes.TrimPrefix(bytes.TrimLeft(line, " \t"), []byte("async "))
	return bytes.HasPrefix(line, []byte("def ")) || bytes.HasPrefix(line, []byte("class "))
}

// stringEnd returns the offset after the string that a quote opens. One that is left open ends with its line.
func stringEnd(text []byte, start int) int {
	quote := text[start : start+1]
	if triple := bytes.Repeat(quote, 3); bytes.HasPrefix(text[start:], triple) {
		quote = triple
	}
	for at := start + len(quote); at < len(text); at++ {
		switch {
		case text[at] == '\\':
			at++
		case text[at] == '\n' && len(quote) == 1:
			return at
		case bytes.HasPrefix(text[at:], quote):
			return at + len(quote)
		}
	}
	return len(text)
}
