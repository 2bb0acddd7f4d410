package facts

import "goshawk/internal/terms"

// ExprID indexes File.Exprs. Zero is an expression about which nothing is known.
type ExprID uint32

// List names a sequence of expressions. Zero is the empty one.
type List uint32

// Op is the form of an expression. Values and types share the forms.
type Op uint32

// The forms of an expression, with the fields that each one uses.
const (
	// Unknown may have a Name: it is then what a server in that language gives to a template.
	Unknown Op = iota

	// Variables of a function are bound while reading: each use is the binding's own ExprID.

	Local         // Name; X its declared type; Y its initialiser
	Param         // as Local
	OptionalParam // as Local; Y its default
	RestParam     // as Local; X is the type of one element
	TypeParam     // Name; X its bound

	Name      // Name, not bound locally; X is the DeclID to look outwards from
	Declared  // X is a DeclID of this file
	Same      // stands for X
	Self      // this, self, Self; X is the DeclID it appears in
	Super     // X is the DeclID it appears in
	Imported  // the module Name, as in require("./kit")
	Literal   // a value of the built-in type Name; X is set if File.Quoted has its text
	Member    // X.Name, X::Name, X->Name
	Call      // X(List Y)
	New       // a construction of type X with arguments List Y
	Named     // the argument X passed as Name
	Cast      // a value of type X; Y is the operand
	Await     // X awaited or unwrapped (Rust's ?)
	Element   // an element of X, by index or iteration
	Key       // a key of X, by iteration
	Nth       // item number Y of the tuple X
	Tuple     // List Y, of values or types
	Either    // X or Y: a conditional, a union type, two returns
	Lambda    // an anonymous function or function type: X its result, List Y its parameters
	Supplied  // what Call X passes to a lambda: Y is the argument's number <<8 | the parameter's. X may instead be a Cast to the lambda's type
	Generic   // X with type arguments List Y
	Pointer   // a pointer or reference to X
	Sequence  // an array, slice or channel of X
	MapOf     // a map from Y to X
	Object    // an object literal or anonymous type: List Y of Named; any other item lends its members
	Otherwise // X if its value is known, else Y
	Iterated  // what a loop over X yields, where that may not be an Element: a map's keys or entries
	Qualifier // X, which is a type or module itself: it stands before "::", or in type[X] or typeof X

	// These forms keep values, which the resolver passes over. A Literal, Sequence
	// or Cast may also have its value in Y, and an Element its key: see values.go.

	Valued    // the value Y, of which the type is X's
	Joined    // the strings of List Y, end to end
	Formatted // List Y: a format, then its arguments
	Assigned  // the target X is given the value Y
	Appended  // Y is added to the target X
	Yielded   // the declaration whose DeclID is X returns or starts with Y
	Body      // stands just before a Lambda that makes references; X is the first expression inside that
)

// ReceiverParam is the parameter number at which a lambda is Supplied its
// receiver, as in Kotlin. A Name or Self inside such lambdas has their receivers
// in Y, innermost first, as a chain of Either; a Member has such a Self in Y.
const ReceiverParam = 0xff

// OutParam is the parameter number at which the argument itself is Supplied, as C#'s "out var" is.
const OutParam = 0xfe

// IsVariable reports whether the form binds a local name.
func (op Op) IsVariable() bool { return op >= Local && op <= TypeParam }

// Expr is one expression. Op says what X and Y mean.
type Expr struct {
	Op   Op
	Name Str
	X, Y ExprID
}

// List returns Y, for the forms in which it is a list.
func (e Expr) List() List { return List(e.Y) }

// Decl returns X, for the forms in which it is a declaration.
func (e Expr) Decl() DeclID { return DeclID(e.X) }

// Items returns the expressions of a list.
func (f *File) Items(l List) []ExprID {
	if l == 0 {
		return nil
	}
	return f.lists[l+1 : uint32(l)+1+uint32(f.lists[l])]
}

// Text returns a string of the file. It shares the file's memory, so a string
// of a Builder's file must be cloned to outlive the next Reset.
func (f *File) Text(s Str) string {
	if s == 0 {
		return ""
	}
	return terms.View(f.text[f.ends[s-1]:f.ends[s]])
}

// StringCount is one more than the highest Str.
func (f *File) StringCount() int { return len(f.ends) }

// BareName returns the last name in a type expression: T for *pkg.T[int].
func (f *File) BareName(id ExprID) Str {
	for {
		e := f.Exprs[id]
		switch {
		case e.Op == Declared:
			return f.Decls[e.Decl()].Name
		case (e.Op == Generic || e.Op == Pointer || e.Op == Same) && e.X != id:
			id = e.X
		default:
			return e.Name
		}
	}
}
