// Package facts is the plain data that readers produce from one file's text:
// declarations, imports, exports and references, over a small arena of
// expressions. Facts depend on the text and the language, never on the path.
//
// Every table is a slice of rows made only of 32-bit fields, so one codec
// stores them all and the garbage collector never scans them.
package facts

// Str names a string in a File's table. Zero is the empty string.
type Str uint32

// DeclID indexes File.Decls. Zero is the file itself.
type DeclID uint32

// header is what is known of a file as a whole.
type header struct {
	// Package is the package that the file says it belongs to (Go, Java, Kotlin).
	Package Str
	// Condition is what a build must meet to take the file in: Go's //go:build line.
	Condition Str
	// Gap says why the facts are incomplete, if they are.
	Gap Gap
	// GapLine is the first line that could not be read properly.
	GapLine uint32
}

// File holds all that is known from one file's text.
type File struct {
	header

	// Decls is in the order of opening: a parent comes before its children.
	Decls   []Decl
	Imports []Import
	Exports []Export
	Refs    []Ref
	Exprs   []Expr
	// Spans marks comments and strings for the tokeniser, in source order.
	Spans []Span

	lists []ExprID
	text  []byte   // all strings, end to end
	ends  []uint32 // where each Str ends in text
}

// Gap is the reason why a file was only partly understood.
type Gap uint32

// The reasons for a gap.
const (
	Whole        Gap = iota
	SyntaxErrors     // the parser recovered from errors; declarations may be missing
	TooComplex       // a limit of size, nesting or work was passed
	ParserDied       // the file crashed its reader
	Unlinked         // the resolver failed on the file, so its references are missing
)

func (g Gap) String() string {
	return [...]string{"", "syntax errors", "too large or deeply nested to parse fully", "the parser crashed on it",
		"a bug in Goshawk kept its references from being resolved"}[g]
}

// Kind is what a declaration declares.
type Kind uint32

// The kinds of declaration.
const (
	TopLevel Kind = iota // Decls[0], the file itself
	Module               // a namespace, module or package block
	Class
	Struct
	Interface // also traits and protocols
	Enum
	Type // an alias or other named type
	Function
	Method
	Field    // also properties and enum members
	Variable // also constants, flagged Const
	Macro
	Section // a heading, or a stretch of a file with no declarations
	Table
	Extension // a nameless block that adds members to its Owner, such as Rust's impl
)

// Label is the kind's name in the graph.
func (k Kind) Label() string {
	return [...]string{"File", "Module", "Class", "Struct", "Interface", "Enum", "Type", "Function",
		"Method", "Field", "Variable", "Macro", "Section", "Table", "Extension"}[k]
}

// IsType reports whether the kind declares a type.
func (k Kind) IsType() bool { return k >= Class && k <= Type }

// IsCallable reports whether the kind is a function or method.
func (k Kind) IsCallable() bool { return k == Function || k == Method }

// Flags qualify a declaration.
type Flags uint32

// The flags of a declaration.
const (
	Exported    Flags = 1 << iota // public API, by the language's own rule
	FileLocal                     // no other file can name it, such as C's static
	Prototype                     // announces a definition made elsewhere; searchable, but no graph node
	Abstract                      // a method that is declared only to be overridden
	Static                        // a member of the type, not of its instances
	Const                         // a constant
	Constructor                   // called when its type is constructed
	Property                      // a method that is read like a field
	Async                         // calling it yields something to await
	Embedded                      // a field whose members are promoted
	Alias                         // a Type that is another name for its Type, members and all
	Extends                       // an extension function of its Owner
	Overrides                     // marked as overriding
	Test                          // a test by its own marks; paths are judged elsewhere
	EntryPoint                    // main and its like
	Hook                          // called by the language or a framework, not by name
	Generated                     // on Decls[0]: the file says that a program wrote it
	Unlisted                      // no scope holds its name, so only an expression can lead to it
	Stub                          // does nothing, or is weak: another configuration may define it in earnest
	OtherSystem                   // under a preprocessor's test that fails on Linux
	Final                         // a PHP class that can have no subclass
)

// Has reports whether any of the given flags is set.
func (f Flags) Has(flags Flags) bool { return f&flags != 0 }

// Decl is one declaration. Offsets count bytes of the decoded text.
type Decl struct {
	Name   Str
	Kind   Kind
	Flags  Flags
	Parent DeclID

	// Start and End take in decorators and modifiers, but no leading doc comment.
	Start, End         uint32
	StartLine, EndLine uint32 // set by the Builder
	// The signature runs from SigStart to the body. Left at zero, it is the first line.
	SigStart, SigEnd uint32
	// Left at zero, the doc is the block of comments just above Start.
	DocStart, DocEnd uint32

	// Owner is the type of a member declared outside it: a Go receiver, C++'s
	// A::b, the subject of an Extension or of an extension function.
	Owner ExprID
	// OwnerName is the bare name of Owner, set by the Builder so that an outline has it.
	OwnerName Str
	// Type is a variable's declared type, a function's result, or what a Type stands for.
	Type ExprID
	// Value is a variable's initialiser or what a function returns. For a PHP class it lists what lends it members.
	Value ExprID
	// Bases are supertypes, interfaces and mixins, in source order.
	Bases      List
	Params     List
	TypeParams List
	// Overload is the parameter types as written ("int,String"), in languages that overload.
	Overload Str
	// Branches counts decision points; cyclomatic complexity is one more.
	Branches uint32
	// Condition is the tests of #if or cfg around a declaration, as package condition writes them.
	Condition Str
}

// IsNode reports whether the declaration is a node of the graph.
func (d *Decl) IsNode() bool { return d.Name != 0 && d.Kind != Extension && !d.Flags.Has(Prototype) }

// FiledName is the name by which a tree finds the declaration: its own, or for an Extension its owner's.
func (d *Decl) FiledName() Str {
	if d.Kind == Extension {
		return d.OwnerName
	}
	return d.Name
}

// ImportFlags qualify an import.
type ImportFlags uint32

// The flags of an import.
const (
	Star           ImportFlags = 1 << iota // brings in every name, as includes and wildcards do
	Reexport                               // importers of this file see it too
	System                                 // <angle.h>, or otherwise not relative to this file
	StaticOnly                             // the static members of a type
	Global                                 // holds for the whole project, as C#'s global using does
	Conditional                            // holds only in some builds
	ForOtherSystem                         // and not in one for Linux
)

// Import brings names from elsewhere into the declaration that holds it.
type Import struct {
	In     DeclID
	Module Str // as written: "./kit", "a.b", "std::io"
	Name   Str // the member imported; zero for the module itself
	As     Str // the name it binds here; zero if none, or if the target decides
	Flags  ImportFlags
	Line   uint32
}

// Export offers a value under a name: export lists, module.exports, __all__.
type Export struct {
	Name  Str // zero for the module's own value
	Value ExprID
}

// OwnComponent is the Name by which a template means its component. The component is exported under this and the template's path.
const OwnComponent = "@component:"

// MagicMethod ends the name of a method that only a docblock declares, to tell it from a property.
const MagicMethod = "()"

// RefKind is the way in which code refers to something.
type RefKind uint32

// The kinds of reference.
const (
	Calls     RefKind = iota // Expr is a Call or New
	Reads                    // Expr is used as a value
	Writes                   // Expr is assigned to
	UsesType                 // Expr is a type
	Throws                   // Expr is the value or type thrown
	Decorates                // Expr is a decorator, annotation or attribute of In
)

// Ref is a place where the declaration In refers to something.
type Ref struct {
	In   DeclID
	Kind RefKind
	Expr ExprID
	Line uint32
}

// SpanKind tells comments from strings.
type SpanKind uint32

// The kinds of span.
const (
	Comment SpanKind = iota
	Quoted
)

// Span is a stretch of text that is not code.
type Span struct {
	Start, End uint32
	Kind       SpanKind
}
