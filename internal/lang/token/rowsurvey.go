package token

import (
	"bytes"
	"slices"
	"unicode"

	"goshawk/internal/facts"
)

// position is what is known of a token's surroundings.
type position struct {
	holder uint32 // the bracket around it, or zero
	indent uint32 // of its line
	end    uint32 // the furthest offset so far, which after a hole is its string's end
	// value is the expression that ends with the token.
	value facts.ExprID
}

// survey fills in each token's symbol and position, and joins the lines that the row says go on.
func (w *walker) survey() {
	w.at = slices.Grow(w.at[:0], len(w.t))[:len(w.t)]
	w.at[0] = position{}
	tokens, at := w.t, w.at
	var holder, indent, end uint32
	for i := 1; i < len(tokens); i++ {
		t := &tokens[i]
		if !t.kind.isWord() {
			w.classify(i)
		}
		switch {
		case t.kind == closer:
			holder, indent = at[t.mate].holder, at[t.mate].indent
		case t.breaks == 0:
		case w.isListed(i-1, inJoins):
			t.breaks = 0
		case !w.row.sentences:
			indent = lastIndent(w.b.Source[:t.start])
		}
		end = max(end, t.end)
		at[i] = position{holder: holder, indent: indent, end: end}
		if int(t.mate) > i {
			holder = uint32(i)
		}
	}
}

// lastIndent returns the indentation of a text's last line.
func lastIndent(text []byte) uint32 {
	above := trimSpaces(text)
	if n := len(above); n > 0 && above[n-1] == '\n' {
		return uint32(len(text) - n)
	}
	line := text[bytes.LastIndexByte(above, '\n')+1:]
	return indentation(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// classify finds the symbol of a token that is no word, and the kind that the row gives it.
func (w *walker) classify(i int) {
	src, t := w.b.Source, &w.t[i]
	if t.end-t.start == 1 {
		t.symbol = w.byteSymbols[src[t.start]]
	} else {
		t.symbol = w.symbolOf(src, int(t.start), int(t.end))
	}
	switch {
	case t.kind == number && w.row.numerals && bytes.ContainsFunc(src[t.start:t.end], unicode.IsLetter):
		t.kind = word
	case t.kind >= closer && t.kind != otherOp:
	case w.isListed(i, inEnds) && (int(t.end) == len(src) || !w.inWord[src[t.end]]):
		t.kind = ';'
	case w.isListed(i, inMembers) && !w.isGroup(i):
		t.kind = '.'
	case t.kind == '.':
		t.kind = otherOp
	}
}
