package token

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strings"
	"sync"
	"unicode/utf8"

	"goshawk/internal/facts"
)

// cards is a copy of a text from the age of punched cards, in which a column
// says what a character means. A layout rewrites it in place as free-form code
// of the same length, so that every offset still holds.
type cards struct {
	b    *facts.Builder
	text []byte
}

// layoutNamed returns what a row's "columns" setting names, or nil.
func layoutNamed(name string) func(cards) {
	return map[string]func(cards){"cobol": cards.cobol, "fortran": cards.fortran, "rpg": cards.rpg, "numbered": cards.numbered}[name]
}

var spareCards = sync.Pool{New: func() any { return new([]byte) }}

// readCards reads a text through the row's layout.
func (c *Compiled) readCards(b *facts.Builder) {
	original := b.Source
	spare := spareCards.Get().(*[]byte)
	defer spareCards.Put(spare)
	*spare = append((*spare)[:0], original...)
	code := *spare
	c.layout(cards{b, code})
	b.Source = code
	c.syntax.read(b)
	b.Source = original
	// A declaration takes in its sequence number, which would part it from the comment above.
	for i := range b.Decls {
		d := &b.Decls[i]
		from := d.Start - min(d.Start, cardWidth)
		above := trimSpaces(code[from:d.Start])
		if n := len(above); n > 0 && above[n-1] == '\n' {
			d.Start = from + uint32(n)
		}
	}
}

const (
	cardWidth = 80
	codeWidth = 72 // the rest of a card numbers it
)

// each visits the lines that are not blank, without their trailing space.
func (c cards) each(visit func(at int, line []byte)) {
	for at := 0; at < len(c.text); {
		size := bytes.IndexByte(c.text[at:], '\n')
		if size < 0 {
			size = len(c.text) - at
		}
		end := at + len(trimSpaces(c.text[at:at+size]))
		for end > at && c.text[end-1] <= ' ' {
			end--
		}
		if end > at {
			visit(at, c.text[at:end])
		}
		at += size + 1
	}
}

// trimSpaces drops the spaces at the end of a text, of which a card has many.
func trimSpaces(text []byte) []byte {
	for ; len(text) >= 8; text = text[:len(text)-8] {
		if others := binary.LittleEndian.Uint64(text[len(text)-8:]) ^ ' '*eachByte; others != 0 {
			return text[:len(text)-bits.LeadingZeros64(others)/8]
		}
	}
	for len(text) > 0 && text[len(text)-1] == ' ' {
		text = text[:len(text)-1]
	}
	return text
}

func erase(text []byte) {
	const spaces = "                                                                                "
	for len(text) > 0 {
		text = text[copy(text, spaces):]
	}
}

func (c cards) comment(at int, line []byte) {
	c.b.Mark(facts.Comment, uint32(at), uint32(at+len(line)))
	erase(line)
}

// beyond returns what a line holds after a column.
func beyond(line []byte, column int) []byte {
	if len(line) <= column {
		return nil
	}
	if utf8.RuneCount(line[:column]) == column && utf8.RuneStart(line[column]) {
		return line[column:]
	}
	for range column {
		_, size := utf8.DecodeRune(line)
		line = line[size:]
	}
	return line
}

// eraseNumber erases the last columns of a full card if they look like its number. Longer code is left alone.
func eraseNumber(line []byte) {
	tail := beyond(line, codeWidth)
	if len(tail) == cardWidth-codeWidth && isDigit(tail[len(tail)-1]) && isDigit(tail[len(tail)-2]) && !bytes.ContainsAny(tail, "()+*=,.;'") {
		erase(tail)
	}
}

func (c cards) numbered() { c.each(func(_ int, line []byte) { eraseNumber(line) }) }

// cobol reads the fixed form: a sequence number, an indicator in column 7, and code up to column 72.
func (c cards) cobol() {
	const indicator = 6
	if !c.isFixedCobol(indicator) {
		return
	}
	codeEnd := 0
	c.each(func(at int, line []byte) {
		if bytes.IndexByte(line[:min(len(line), indicator+1)], '\t') >= 0 {
			return
		}
		if len(line) <= indicator {
			erase(line)
			return
		}
		mark := line[indicator]
		if mark != ' ' && mark != '-' {
			c.comment(at, line)
			return
		}
		erase(line[:indicator+1])
		if tail := beyond(line, codeWidth); len(tail) <= cardWidth-codeWidth {
			erase(tail)
		}
		if mark == '-' && codeEnd > 0 {
			codeEnd = c.joinWord(codeEnd, at+len(line)-len(bytes.TrimLeft(line, " ")))
		}
		if code := trimSpaces(line); len(code) > 0 {
			codeEnd = at + len(code)
		}
	})
}

func (c cards) isFixedCobol(indicator int) bool {
	lines, misfits := 0, 0
	c.each(func(_ int, line []byte) {
		if lines++; len(line) > indicator && line[0] != '\t' && line[indicator] != ' ' && strings.IndexByte("*/-Dd$", line[indicator]) < 0 {
			misfits++
		}
	})
	top := bytes.ToUpper(c.text[:min(len(c.text), 2*cardWidth)])
	return misfits*20 <= lines && (!bytes.Contains(top, []byte("SOURCE")) || !bytes.Contains(top, []byte("FREE")))
}

// joinWord moves the rest of a word that was split between lines back to its start, and returns its end.
func (c cards) joinWord(to, from int) int {
	end := from
	for end < len(c.text) && (isLetter(c.text[end]) || isDigit(c.text[end]) || c.text[end] == '-') {
		end++
	}
	to += copy(c.text[to:], c.text[from:end])
	erase(c.text[max(to, from):end])
	return to
}

// fortran reads the fixed form: a comment's mark or a label, a continuation's mark in column 6, and code.
func (c cards) fortran() {
	const continuation = 5
	isComment := func(line []byte) bool { return line[0]|0x20 == 'c' || line[0] == '*' || line[0] == '!' }
	free := false
	c.each(func(_ int, line []byte) {
		if free || isComment(line) || line[0] == '#' {
			return
		}
		label := bytes.TrimLeft(line[:min(len(line), continuation)], " 0123456789")
		free = len(label) > 0 && label[0] != '\t' && label[0] != '!' && line[0]|0x20 != 'd' ||
			line[len(line)-1] == '&' && len(line) > continuation+1 && len(line) <= codeWidth && bytes.IndexByte(line, '!') < 0
	})
	if free {
		return
	}
	codeEnd := 0
	c.each(func(at int, line []byte) {
		code := bytes.TrimLeft(line, " ")
		if isComment(line) || code[0] == '!' && len(line)-len(code) != continuation {
			c.comment(at, line)
			return
		}
		eraseNumber(line)
		tabbed := line[0] == '\t' && line[1]-'1' < 9
		if mark := len(line) - len(code) + oneIf(tabbed); tabbed || mark == continuation && code[0] != '0' && code[0] != '\t' {
			line[mark] = ' '
			if codeEnd > 0 {
				erase(c.text[codeEnd:at])
			}
		}
		// A comment at the end of a line needs its line end.
		codeEnd = (at + len(line)) * oneIf(bytes.IndexByte(line, '!') < 0 && line[0] != '#')
	})
}

// rpg moves the letter that gives a line's type from column 6, where it may touch a name, to column 1.
func (c cards) rpg() {
	const form = 5
	if bytes.EqualFold(c.text[:min(len(c.text), len("**free"))], []byte("**free")) {
		return
	}
	c.each(func(at int, line []byte) {
		switch {
		case len(line) <= form+1:
			erase(line)
		case line[form+1] == '*':
			c.comment(at, line)
		case strings.IndexByte(" hfdicope", line[form]|0x20) >= 0 && (line[form] != ' ' || line[form+1] == ' ' || line[form+1] == '/'):
			letter := line[form]
			erase(line[:form+1])
			if letter != ' ' && line[form+1] != '/' {
				line[0] = letter
				erase(beyond(line, cardWidth))
			}
		}
	})
}
