package facts

import "cmp"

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

// Named stores an argument or property with its name.
func (b *Builder) Named(name Str, x ExprID) ExprID { return b.Add(Expr{Op: Named, Name: name, X: x}) }

// Nth stores an item of a tuple.
func (b *Builder) Nth(tuple ExprID, n int) ExprID {
	return b.Add(Expr{Op: Nth, X: tuple, Y: ExprID(n)})
}

// Cast stores a value that is said to be of a type.
func (b *Builder) Cast(typ, value ExprID) ExprID { return b.Add(Expr{Op: Cast, X: typ, Y: value}) }

// Otherwise stores x, with y to fall back on.
func (b *Builder) Otherwise(x, y ExprID) ExprID { return b.Add(Expr{Op: Otherwise, X: x, Y: y}) }

// Imported stores a module.
func (b *Builder) Imported(module Str) ExprID { return b.Add(Expr{Op: Imported, Name: module}) }

// Declared stores the expression for a declaration of this file.
func (b *Builder) Declared(id DeclID) ExprID {
	return b.Add(Expr{Op: Declared, Name: b.Decls[id].Name, X: ExprID(id)})
}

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
