package source

import (
	"bytes"
	"slices"
)

// YAMLBreaks lists the lines, as a YAML parser numbers them, that start after a break which is no line end in the file.
type YAMLBreaks []int

// FindYAMLBreaks finds the lone CRs and Unicode line separators of a text.
func FindYAMLBreaks(text []byte) (breaks YAMLBreaks) {
	line := 1
	for at, r := range string(text) {
		switch r {
		case '\n':
			line++
		case '\r', '\u0085', '\u2028', '\u2029':
			if !bytes.HasPrefix(text[at:], []byte("\r\n")) {
				line++
				breaks = append(breaks, line)
			}
		}
	}
	return breaks
}

// Line turns the parser's number of a line into the file's.
func (b YAMLBreaks) Line(parsed int) int {
	before, _ := slices.BinarySearch(b, parsed+1)
	return parsed - before
}
