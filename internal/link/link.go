// Package link turns facts into edges. One resolver serves every language; a
// small policy says how its imports find files and how members are looked up.
//
// A file's edges are a function of the tree alone: they never depend on which
// files were linked before, or on what is cached.
package link

import (
	"goshawk/internal/facts"
	"goshawk/internal/lang"
)

// FileID numbers the files of a Tree in the byte order of their paths.
type FileID uint32

// Symbol is a declaration in a Tree. Decl zero is the file itself.
type Symbol struct {
	File FileID
	Decl facts.DeclID
}

// Tree is the stored facts of every file, as the resolver reads them. Its
// methods are safe for concurrent use, and what they return is never changed.
type Tree interface {
	Len() int
	// Path is relative to the root, with "/".
	Path(FileID) string
	Find(path string) (FileID, bool)
	// Under returns the range of files below a folder, at any depth; "" is the root.
	Under(folder string) (first, end FileID)
	Language(FileID) *lang.Language
	// Facts decodes a file's facts afresh: callers keep what they will need again.
	Facts(file FileID, extent facts.Extent) *facts.File
	// Declared appends, in order, every declaration in any language whose
	// FiledName may be this one. Names are matched by a hash that ignores letter case and
	// underscores, so the caller must compare them.
	Declared(dst []Symbol, name string) []Symbol
	// Traits returns a declaration's kind and flags without decoding its file.
	Traits(Symbol) (facts.Kind, facts.Flags)
	// Text returns the source of a file, for manifests such as go.mod; nil if there is none.
	Text(FileID) []byte
}

// EdgeType is the type of an edge that the resolver makes.
type EdgeType uint8

// The types of edge.
const (
	Calls EdgeType = iota
	MayCall
	CallReference
	Usage
	Reads
	Writes
	Throws
	Decorates // from the decorator to what it decorates
	Imports
	Inherits
	Implements
	Override
	DefinesMethod // only where the method is not written inside its type
	EdgeTypes     // the number of types
)

func (t EdgeType) String() string {
	return [...]string{"CALLS", "MAY_CALL", "CALL_REFERENCE", "USAGE", "READS", "WRITES", "THROWS",
		"DECORATES", "IMPORTS", "INHERITS", "IMPLEMENTS", "OVERRIDE", "DEFINES_METHOD"}[t]
}

// Strategy is the evidence for an edge.
type Strategy uint8

// The kinds of evidence.
const (
	ByScope Strategy = iota
	ByImport
	ByType
	ByGlobalName
	ByNameAlone // MAY_CALL only
)

func (s Strategy) String() string {
	return [...]string{"scope", "import", "type", "global", "name"}[s]
}

// Edge joins two nodes. Both ends are files or declarations that are nodes.
type Edge struct {
	From, To Symbol
	Type     EdgeType
	Strategy Strategy
	// Line is in the file that was linked.
	Line uint32
	// Expr is the call or use in that file, if the edge comes from one.
	Expr facts.ExprID
}

// Unresolved is a call that could not be bound and is not known to leave the project.
type Unresolved struct {
	In   facts.DeclID
	Name string
	Line uint32
}

// Clue is the hash of something that linking consulted, found or not.
type Clue uint32

// Result is all that linking one file gives.
type Result struct {
	// Edges has a call edge for each call site; other edges stand once for each pair of ends.
	Edges      []Edge
	Unresolved []Unresolved
	// Consulted is sorted and has no repeats. The file must be linked again when any of them changes.
	Consulted []Clue
}
