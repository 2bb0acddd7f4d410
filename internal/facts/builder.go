package facts

import (
	"bytes"
	"slices"

	"github.com/zeebo/xxh3"

	"goshawk/internal/terms"
)

// Builder collects one file's facts as a reader walks its text, front to back.
// It interns strings, binds local names, counts lines and attaches doc
// comments, so that no reader has to. It reuses its memory from file to file.
type Builder struct {
	File
	// Source is the text being read: UTF-8 with "\n" line ends.
	Source []byte

	slots      []Str    // open-addressed table over the strings
	lineStarts []uint32 // offset of each line
	lastLine   int      // where the previous look-up ended
	scopes     []scope
	bindings   []binding
	meanings   []meaning // by Str
	pending    []ExprID  // parameters of the open scopes
	scratch    []byte
}

const initialSlots = 1 << 10

// Reset starts on a new text. The previous File is no longer valid.
func (b *Builder) Reset(source []byte) {
	b.Source = source
	b.File = File{
		Decls:   append(b.Decls[:0], Decl{End: uint32(len(source))}),
		Imports: b.Imports[:0], Exports: b.Exports[:0], Refs: b.Refs[:0], Spans: b.Spans[:0],
		Exprs: append(b.Exprs[:0], Expr{}),
		lists: append(b.lists[:0], 0),
		text:  b.text[:0],
		ends:  append(b.ends[:0], 0),
	}
	b.resizeSlots(initialSlots)
	b.scopes = append(b.scopes[:0], scope{kind: declScope})
	b.bindings, b.pending = b.bindings[:0], b.pending[:0]
	b.meanings = append(b.meanings[:0], meaning{})
	b.lineStarts, b.lastLine = append(b.lineStarts[:0], 0), 0
	for at := 0; ; {
		n := bytes.IndexByte(source[at:], '\n')
		if at += n + 1; n < 0 || at == len(source) {
			return
		}
		b.lineStarts = append(b.lineStarts, uint32(at))
	}
}

// Intern returns the Str for some text.
func (b *Builder) Intern(text string) Str {
	if text == "" {
		return 0
	}
	slot := b.slot(text)
	if *slot != 0 {
		return *slot
	}
	s := Str(len(b.ends))
	*slot = s
	b.text = append(b.text, text...)
	b.ends = append(b.ends, uint32(len(b.text)))
	b.meanings = append(b.meanings, meaning{})
	if 2*len(b.ends) > len(b.slots) {
		b.resizeSlots(4 * len(b.slots))
	}
	return s
}

// Slice returns the Str for Source[start:end].
func (b *Builder) Slice(start, end uint32) Str { return b.Intern(terms.View(b.Source[start:end])) }

func (b *Builder) slot(text string) *Str {
	mask := uint64(len(b.slots) - 1)
	for i := xxh3.HashString(text) & mask; ; i = (i + 1) & mask {
		if s := b.slots[i]; s == 0 || b.Text(s) == text {
			return &b.slots[i]
		}
	}
}

func (b *Builder) resizeSlots(n int) {
	b.slots = slices.Grow(b.slots[:0], n)[:n]
	clear(b.slots)
	for s := Str(1); int(s) < len(b.ends); s++ {
		*b.slot(b.Text(s)) = s
	}
}

// Line returns the number, from 1, of the line that holds an offset.
func (b *Builder) Line(offset uint32) uint32 {
	// Readers mostly move forward a line or two at a time.
	if starts := b.lineStarts; starts[b.lastLine] <= offset {
		for i := b.lastLine; i < b.lastLine+8; i++ {
			if i+1 == len(starts) || offset < starts[i+1] {
				b.lastLine = i
				return uint32(i + 1)
			}
		}
	}
	line, _ := slices.BinarySearch(b.lineStarts, offset+1)
	b.lastLine = line - 1
	return uint32(line)
}

// Refer records a reference from the innermost open declaration. Uses of local
// variables are dropped, as no other declaration can be meant.
func (b *Builder) Refer(kind RefKind, expr ExprID, offset uint32) {
	if op := b.Exprs[expr].Op; op == Unknown || op == Literal || op == Self || op.IsVariable() {
		return
	}
	b.Refs = append(b.Refs, Ref{In: b.Current(), Kind: kind, Expr: expr, Line: b.Line(offset)})
}

// Import records an import, made at an offset, in the innermost open declaration.
func (b *Builder) Import(imp Import, offset uint32) {
	imp.In, imp.Line = b.Current(), b.Line(offset)
	b.Imports = append(b.Imports, imp)
}

// Branch counts a decision point in the innermost open declaration.
func (b *Builder) Branch() { b.Decls[b.Current()].Branches++ }

// Mark records a comment or string. Spans may come in any order; one ends where the next starts.
func (b *Builder) Mark(kind SpanKind, start, end uint32) {
	b.Spans = append(b.Spans, Span{Start: start, End: end, Kind: kind})
}

// Incomplete records the first place at which the text could not be read properly.
func (b *Builder) Incomplete(gap Gap, offset uint32) {
	if b.Gap == Whole {
		b.Gap, b.GapLine = gap, b.Line(offset)
	}
}
