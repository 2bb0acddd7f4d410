package facts

import (
	"slices"
	"strings"

	"goshawk/internal/terms"
)

// The resolver needs only the type of an expression. The forms built here keep
// its value too, as far as a path, a URL or the name of a queue may be made of it.

// Limits on what is kept of values. Prose and tables of data lie beyond them.
const (
	maxQuoted = 200
	maxItems  = 512
)

// quoteMark leads the Str of a string's text, so that it is never taken for a name.
const quoteMark = '"'

// Quote stores a string of a built-in type, with its text unless that is prose.
func (b *Builder) Quote(typeName, text string) ExprID {
	if len(text) > maxQuoted || strings.IndexByte(text, ' ') != strings.LastIndexByte(text, ' ') || strings.IndexByte(text, '\n') >= 0 {
		return b.Literal(typeName)
	}
	b.scratch = append(append(b.scratch[:0], quoteMark), text...)
	marked := b.Intern(terms.View(b.scratch))
	if known := b.meanings[marked].literal; known != 0 && b.Text(b.Exprs[known].Name) == typeName {
		return known
	}
	id := b.Add(Expr{Op: Literal, Name: b.Intern(typeName), X: ExprID(marked)})
	b.meanings[marked].literal = id
	return id
}

// Quoted returns the text of a string, as it is written between its quotes, if that was kept.
func (f *File) Quoted(id ExprID) (string, bool) {
	if e := f.Exprs[id]; e.Op == Literal && e.X != 0 {
		return f.Text(Str(e.X))[1:], true
	}
	return "", false
}

// IsLiteral reports whether an expression is a Literal of some type.
func (f *File) IsLiteral(id ExprID, typeName string) bool {
	return f.Exprs[id].Op == Literal && f.Text(f.Exprs[id].Name) == typeName
}

// hasValue reports whether more may be learnt of an expression than its type.
func (b *Builder) hasValue(id ExprID) bool {
	e := b.Exprs[id]
	if e.Op == Named {
		e = b.Exprs[e.X]
	}
	return e.Op != Unknown && (e.Op != Literal || e.X != 0 || e.Y != 0)
}

// Written returns an expression with the type of another, which may be unknown,
// and a value made of items: a Joined, Formatted, Tuple or Object.
func (b *Builder) Written(typed ExprID, form Op, items ...ExprID) ExprID {
	if len(items) > maxItems || !slices.ContainsFunc(items, b.hasValue) {
		return typed
	}
	value := b.Apply(form, 0, items...)
	switch e := b.Exprs[typed]; {
	case e.Op == Literal:
		return b.Add(Expr{Op: Literal, Name: e.Name, Y: value})
	case e.Op == Valued:
		typed = e.X
	case (e.Op == Sequence || e.Op == Cast) && e.Y == 0 && form != Joined:
		b.Exprs[typed].Y = value
		return typed
	}
	return b.Add(Expr{Op: Valued, X: typed, Y: value})
}

// Sum is Written for x + y, unless that is plainly arithmetic.
func (b *Builder) Sum(typed, x, y ExprID) ExprID {
	isText := func(id ExprID) bool { return b.hasValue(id) && (b.Exprs[id].Op == Literal || b.Exprs[id].Op == Valued) }
	if isText(x) || isText(y) || b.hasValue(x) && b.hasValue(y) {
		return b.Written(typed, Joined, x, y)
	}
	return typed
}

// Store records that a target is Assigned a value, or has one Appended, where the reader does not bind it anew.
func (b *Builder) Store(op Op, target, value ExprID) {
	if target != 0 && b.hasValue(value) {
		b.Add(Expr{Op: op, X: target, Y: value})
	}
}

// Yield records what a function returns or a variable starts with, where its declared type is all that the resolver uses.
func (b *Builder) Yield(of DeclID, value ExprID) {
	if b.hasValue(value) {
		b.Add(Expr{Op: Yielded, X: ExprID(of), Y: value})
	}
}

// Decorate records a decorator or annotation of the open declaration, with its arguments.
func (b *Builder) Decorate(name ExprID, arguments []ExprID, offset uint32) {
	if name != 0 && len(arguments) > 0 {
		name = b.Apply(Call, name, arguments...)
	}
	b.Refer(Decorates, name, offset)
}
