// Package section divides text that has no declarations into Sections, so that
// a search can cite a part of it. Sections cover every line that is not blank.
package section

import (
	"bytes"

	"goshawk/internal/facts"
)

// The usual length of a nameless section, in lines.
const (
	minLines = 20
	maxLines = 60
)

// Plain divides the whole text into nameless sections.
func Plain(b *facts.Builder) { Divide(b, 0, len(b.Source)) }

// Divide makes nameless sections of the text between two offsets.
func Divide(b *facts.Builder, start, end int) {
	for {
		text := b.Source[start:end]
		blank := len(text) - len(bytes.TrimLeft(text, " \t\r\n"))
		if blank == len(text) {
			return
		}
		start += bytes.LastIndexByte(text[:blank], '\n') + 1
		size := firstCut(b.Source[start:end])
		b.Declare(facts.Decl{Kind: facts.Section, Start: uint32(start), End: uint32(start + size)})
		start += size
	}
}

// DivideLong is Divide for all but the first section, which belongs to the open declaration.
func DivideLong(b *facts.Builder, start, end int) {
	Divide(b, start+firstCut(b.Source[start:end]), end)
}

// firstCut returns the length of a text's first section. It cuts before the
// least indented line in reach, and for choice after a blank line.
func firstCut(text []byte) int {
	at, lines, cut, lowest, afterBlank := 0, 0, 0, 0, false
	for line := range bytes.Lines(text) {
		indent := 0
		for indent < len(line) && line[indent] <= ' ' {
			indent++
		}
		blank := indent == len(line)
		if lines >= minLines && !blank {
			cost := indent
			if !afterBlank {
				cost += 3
			}
			if c := line[indent]; c == '}' || c == ']' || c == ')' || bytes.HasPrefix(line[indent:], []byte("</")) {
				cost += 100 // a closing line belongs with what it closes
			}
			if cut == 0 || cost < lowest || cost == lowest && lines <= (minLines+maxLines)/2 {
				cut, lowest = at, cost
			}
		}
		if lines++; lines > maxLines && cut != 0 {
			return cut
		}
		at, afterBlank = at+len(line), blank
	}
	return len(text)
}
