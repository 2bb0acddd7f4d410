package link

import "goshawk/internal/facts"

// Inquiry tells what single expressions mean, for analyses that follow values.
// It is for one goroutine.
type Inquiry struct {
	linker    *Linker
	resolvers map[FileID]*resolver
}

// Inquire starts an Inquiry.
func (l *Linker) Inquire() *Inquiry { return &Inquiry{linker: l, resolvers: map[FileID]*resolver{}} }

// Sort is the kind of thing that an expression means.
type Sort uint8

// The sorts.
const (
	Unknown     Sort = iota
	Outside          // something of a library
	Declaration      // the Symbol itself
	Instance         // a value of the type Symbol
	WholeFile        // the Symbol's file, as a module
)

// Meaning is what the resolver makes of an expression.
type Meaning struct {
	Sort Sort
	Symbol
}

func (q *Inquiry) in(file FileID) *resolver {
	r := q.resolvers[file]
	if r == nil {
		r = q.linker.resolver(q.linker.unit(file))
		q.resolvers[file] = r
	}
	return r
}

// Facts returns a file's facts, which must not be changed.
func (q *Inquiry) Facts(file FileID) *facts.File { return q.linker.unit(file).File }

// Value returns what an expression names. A variable or field stays a declaration.
func (q *Inquiry) Value(file FileID, expr facts.ExprID) Meaning {
	r := q.in(file)
	return r.meaning(r.eval(r.home, expr, asValue))
}

// Type returns what an expression names where a type stands.
func (q *Inquiry) Type(file FileID, expr facts.ExprID) Meaning {
	r := q.in(file)
	return r.meaning(r.eval(r.home, expr, asType))
}

// TypeOf returns, as an Instance, the type whose members an expression has.
func (q *Inquiry) TypeOf(file FileID, expr facts.ExprID) Meaning {
	r := q.in(file)
	return r.meaning(r.instantiate(r.receiver(r.home, expr, asCallee)))
}

// Target returns the function that a Call or New runs.
func (q *Inquiry) Target(file FileID, call facts.ExprID) Meaning {
	r := q.in(file)
	return r.meaning(r.target(r.home, call))
}

// Module returns the file or declaration that an import's Module names.
func (q *Inquiry) Module(file FileID, imp facts.Import) Meaning {
	r := q.in(file)
	return r.meaning(r.module(r.home, imp, asValue))
}

// Member returns a member that a type declares or inherits.
func (q *Inquiry) Member(typ Symbol, name string) Meaning {
	r := q.in(typ.File)
	return r.meaning(r.member(r.home, r.instantiate(r.home.declaration(typ.Decl)), r.home.policy.word(name), asCallee))
}

func (r *resolver) meaning(v value) Meaning {
	switch {
	case v.form == overloads:
		return r.meaning(r.items(v.list)[0])
	case v.known() && v.isOutside():
		return Meaning{Sort: Outside}
	case v.form == wholeFile:
		return Meaning{WholeFile, Symbol{File: v.file}}
	case v.form == instance:
		return Meaning{Instance, v.symbol()}
	case v.form == declared:
		if whole := r.definition(v); whole.found() {
			v = whole
		}
		return Meaning{Declaration, v.symbol()}
	}
	return Meaning{}
}
