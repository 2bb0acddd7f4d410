package facts

import (
	"bytes"
	"cmp"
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
func (b *Builder) Slice(start, end uint32) Str {
	text := b.Source[start:end]
	return b.Intern(terms.View(text))
}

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

// Add stores an expression.
func (b *Builder) Add(e Expr) ExprID {
	b.Exprs = append(b.Exprs, e)
	return ExprID(len(b.Exprs) - 1)
}

// List stores a sequence of expressions.
func (b *Builder) List(items ...ExprID) List {
	if len(items) == 0 {
		return 0
	}
	l := List(len(b.lists))
	b.lists = append(append(b.lists, ExprID(len(items))), items...)
	return l
}

// Wrap stores a form that has only the operand X, such as Await or Pointer.
// Of an unknown operand nothing is known either.
func (b *Builder) Wrap(op Op, x ExprID) ExprID {
	if x == 0 {
		return 0
	}
	return b.Add(Expr{Op: op, X: x})
}

// Member stores x.name.
func (b *Builder) Member(x ExprID, name Str) ExprID { return b.Add(Expr{Op: Member, X: x, Name: name}) }

// Literal stores a value of a built-in type, named as the language names it.
func (b *Builder) Literal(typeName string) ExprID {
	name := b.Intern(typeName)
	m := &b.meanings[name]
	if m.literal == 0 {
		m.literal = b.Add(Expr{Op: Literal, Name: name})
	}
	return m.literal
}

// Either stores a choice of two expressions, of which one may be unknown.
func (b *Builder) Either(x, y ExprID) ExprID {
	if x == 0 || y == 0 || x == y {
		return cmp.Or(x, y)
	}
	return b.Add(Expr{Op: Either, X: x, Y: y})
}

// Apply stores a form made of an operand and a list, such as Generic or Tuple.
func (b *Builder) Apply(op Op, x ExprID, items ...ExprID) ExprID {
	return b.Add(Expr{Op: op, X: x, Y: ExprID(b.List(items...))})
}

// Invoke stores a Call or New and records the reference. The offset is that of
// the callee's name. Untyped parameters of lambdas among the arguments learn
// which call supplies them.
func (b *Builder) Invoke(op Op, callee ExprID, args []ExprID, offset uint32) ExprID {
	call := b.Apply(op, callee, args...)
	for i, arg := range args {
		if b.Exprs[arg].Op != Lambda {
			continue
		}
		for n, param := range b.Items(b.Exprs[arg].List()) {
			if p := b.Exprs[param]; p.Op == Param && p.X == 0 && p.Y == 0 && n < 1<<8 {
				supplied := b.Add(Expr{Op: Supplied, X: call, Y: ExprID(i<<8 | n)})
				b.Exprs[param].Y = supplied
			}
		}
	}
	b.Refer(Calls, call, offset)
	return call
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
