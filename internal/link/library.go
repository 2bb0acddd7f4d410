package link

import (
	"fmt"
	"strings"
	"text/scanner"

	"goshawk/internal/facts"
)

// A policy's library declares only what carries the project's values, in this notation:
//
//	List|ArrayList|@sequence<E> : Iterable<E> {
//		@element E
//		get|remove() E; stream() Stream<E>
//		map<R>(fn(E) R) List<R>
//		partition() (List<E>, List<E>)
//	}
//	requireNonNull<T>(T) T
//
// A bar joins names that are alike. A member with no parentheses is a field, and
// those that start with @ are protocols; "new" is the constructor. A function
// with no result gives something foreign, and one whose result is ? an unknown
// value. Self is the receiver, and fn(this T) a lambda that has one.
// Names are matched without their package.
// Nothing in a library is ever the end of an edge.

// firstLibrary is the first of the FileIDs that stand for libraries.
const firstLibrary FileID = 1 << 31

// The types that the resolver itself needs. A policy may declare its own under these names.
const (
	sequenceType = "@sequence"
	mapType      = "@map"
	functionType = "@function" // lists the members of a function F
	objectType   = "@object"   // lists the members that every value has

	defaultLibrary = `
@sequence<E> { @element E; @key @index }
@map<K, V> { @element V; @key K }
@function<F> {}
@object {}
`
)

func (p *policy) builtIns() *unit {
	p.libraryOnce.Do(func() {
		var l libraryReader
		l.Reset(nil)
		l.scanner.Init(strings.NewReader(p.library + defaultLibrary))
		l.scanner.Whitespace &^= 1 << '\n'
		l.scanner.Mode = scanner.ScanIdents | scanner.ScanComments | scanner.SkipComments
		l.scanner.IsIdentRune = func(c rune, _ int) bool { return c > ' ' && !strings.ContainsRune("<>(){}|,;:?/", c) }
		l.advance()
		l.declarations("")
		p.libraryUnit = newUnit(p.libraryFile, "", p, &l.File)
	})
	return p.libraryUnit
}

// builtIn returns an instance of a type that the library declares.
func (r *resolver) builtIn(u *unit, name string, args ...value) value {
	return r.instantiate(r.outside(u, u.policy.word(name))).with(r.listOf(args...))
}

type libraryReader struct {
	facts.Builder
	scanner scanner.Scanner
	token   string
}

func (l *libraryReader) advance() string {
	previous := l.token
	l.scanner.Scan()
	l.token = l.scanner.TokenText()
	return previous
}

func (l *libraryReader) accept(token string) bool {
	if l.token != token {
		return false
	}
	l.advance()
	return true
}

func (l *libraryReader) name() string {
	if l.token == "" || !l.scanner.IsIdentRune([]rune(l.token)[0], 0) {
		panic(fmt.Sprintf("library line %d: want a name, not %q", l.scanner.Line, l.token))
	}
	return l.advance()
}

func (l *libraryReader) declarations(closer string) {
	for !l.accept(closer) {
		if !l.accept("\n") && !l.accept(";") {
			l.declaration()
		}
	}
}

func (l *libraryReader) declaration() {
	names := []string{l.name()}
	for l.accept("|") {
		names = append(names, l.name())
	}
	id := l.Open(facts.Decl{Name: l.Intern(names[0]), Kind: facts.Field})
	if l.accept("<") {
		for !l.accept(">") {
			name, bound := l.Intern(l.name()), facts.ExprID(0)
			if l.accept(":") {
				bound = l.typ()
			}
			l.Bind(facts.TypeParam, name, bound, 0)
			l.accept(",")
		}
	}
	if l.token == ":" || l.token == "{" {
		l.typeBody(id)
	} else {
		l.member(id)
	}
	l.Close(0)
	for _, name := range names[1:] {
		twin := l.Decls[id]
		if twin.Kind == facts.Class {
			twin = facts.Decl{Kind: facts.Type, Flags: facts.Alias, Type: l.Add(facts.Expr{Op: facts.Declared, X: facts.ExprID(id)})}
		}
		twin.Name = l.Intern(name)
		l.Declare(twin)
	}
}

func (l *libraryReader) typeBody(id facts.DeclID) {
	l.Decls[id].Kind = facts.Class
	if l.accept(":") {
		bases := l.List(l.types("{")...)
		l.Decls[id].Bases = bases
	} else {
		l.advance()
	}
	l.declarations("}")
}

func (l *libraryReader) member(id facts.DeclID) {
	if l.accept("(") {
		l.Decls[id].Kind = facts.Method
		if l.Text(l.Decls[id].Name) == "new" {
			l.Decls[id].Flags = facts.Constructor
		}
		for _, typ := range l.types(")") {
			l.Bind(facts.OptionalParam, 0, typ, 0)
		}
	}
	result := l.optionalType()
	l.Decls[id].Type = result
}

func (l *libraryReader) types(closer string) (types []facts.ExprID) {
	for !l.accept(closer) {
		types = append(types, l.typ())
		l.accept(",")
	}
	return types
}

func (l *libraryReader) optionalType() facts.ExprID {
	switch l.token {
	case "", "\n", ";", "}", ",", ")", ">":
		return 0
	}
	return l.typ()
}

func (l *libraryReader) typ() facts.ExprID {
	switch {
	case l.accept("?"):
		return l.Add(facts.Expr{})
	case l.accept("Self"):
		return l.Receiver(facts.Self)
	case l.accept("("):
		return l.Apply(facts.Tuple, 0, l.types(")")...)
	case l.accept("fn"):
		l.advance()
		l.OpenLambda()
		op := facts.Param
		if l.accept("this") {
			op = facts.Named
		}
		for _, typ := range l.types(")") {
			l.Bind(op, 0, typ, 0)
		}
		l.Return(l.optionalType())
		return l.Close(0)
	}
	named := l.Name(l.Intern(l.name()))
	if l.accept("<") {
		return l.Apply(facts.Generic, named, l.types(">")...)
	}
	return named
}
