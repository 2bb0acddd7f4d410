package facts

import (
	"bytes"
	"cmp"
	"slices"
)

// Finish closes what is still open and completes each declaration. The File is
// valid until the next Reset.
func (b *Builder) Finish() *File {
	size := uint32(len(b.Source))
	for len(b.scopes) > 1 {
		b.Close(size)
	}
	byStart := func(x, y Span) int { return cmp.Compare(x.Start, y.Start) }
	if !slices.IsSortedFunc(b.Spans, byStart) {
		slices.SortFunc(b.Spans, byStart)
	}
	for i := 1; i < len(b.Spans); i++ { // a parser that recovers from an error may find a comment in a string
		b.Spans[i-1].End = min(b.Spans[i-1].End, b.Spans[i].Start)
	}
	b.Decls[0].StartLine, b.Decls[0].EndLine = 1, uint32(len(b.lineStarts))
	for i := 1; i < len(b.Decls); i++ {
		d := &b.Decls[i]
		d.End = min(max(d.End, d.Start), size)
		for d.End > d.Start+1 && b.Source[d.End-1] <= ' ' {
			d.End--
		}
		d.StartLine, d.OwnerName = b.Line(d.Start), b.BareName(d.Owner)
		if d.SigEnd == 0 {
			d.SigStart, d.SigEnd = d.Start, min(d.End, b.lineEnd(d.StartLine))
		}
		if d.DocEnd == 0 && d.Kind != Section {
			d.DocStart, d.DocEnd = b.commentAbove(d.Start)
		}
		d.EndLine = b.Line(max(d.End, d.Start+1) - 1)
	}
	return &b.File
}

func (b *Builder) lineEnd(line uint32) uint32 {
	if int(line) < len(b.lineStarts) {
		return b.lineStarts[line] - 1
	}
	return uint32(len(b.Source))
}

// commentAbove finds the unbroken block of whole-line comments that ends just before an offset.
func (b *Builder) commentAbove(offset uint32) (start, end uint32) {
	i, _ := slices.BinarySearchFunc(b.Spans, offset, func(s Span, at uint32) int { return cmp.Compare(s.Start, at) })
	for next := offset; i > 0; i-- {
		span := b.Spans[i-1]
		if span.Kind != Comment || span.End > next || !b.adjoins(span.End, next) || !b.beginsLine(span.Start) {
			break
		}
		if span.Start == 0 && bytes.HasPrefix(b.Source, []byte("#!")) {
			break
		}
		start, end, next = span.Start, max(end, span.End), span.Start
	}
	return start, end
}

// adjoins reports whether only white space, with no blank line, lies between two offsets.
func (b *Builder) adjoins(from, to uint32) bool {
	breaks := 0
	for _, c := range b.Source[from:to] {
		if c == '\n' {
			breaks++
		}
		if c > ' ' || breaks > 1 {
			return false
		}
	}
	return breaks == 0 || from == 0 || b.Source[from-1] != '\n'
}

func (b *Builder) beginsLine(offset uint32) bool {
	for ; offset > 0 && b.Source[offset-1] != '\n'; offset-- {
		if b.Source[offset-1] > ' ' {
			return false
		}
	}
	return true
}
