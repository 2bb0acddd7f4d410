package sitter

import (
	"slices"
	"sync"
	"unsafe"

	treesitter "github.com/tree-sitter/go-tree-sitter"

	"goshawk/internal/facts"
)

// Handler lowers a node: it records the facts inside it and returns the
// expression that the node stands for, or zero.
type Handler func(w *Walker, n Node) facts.ExprID

// Rules maps the kinds of named nodes to their handlers.
type Rules map[string]Handler

// Grammar is a language: a tree-sitter grammar and the tables that lower it.
type Grammar struct {
	// Language is the function that the grammar's Go binding exports.
	Language func() unsafe.Pointer
	// Direct, if set, is a faster parser in Go. It builds one tree that lowers to the same facts as
	// the grammar's, or reports false to leave the text to the grammar.
	Direct func(tree *TreeBuilder, text []byte) bool
	// Prepare may return a text of the same length that the grammar reads better. It must not change the one given.
	Prepare func(text []byte) []byte
	// State, if set, makes the Walker's State for each file.
	State func(*facts.Builder) any
	// Comments are the kinds of comment. They are marked, and handlers never meet them.
	Comments []string
	// LineComment, if set, has the grammar tried on a condensed text first. That suits a language
	// in which the width of indentation means nothing, and a grammar that seldom meets an error.
	LineComment string
	// Blanks are the kinds that stand for white space. Handlers never meet them either.
	Blanks []string
	// Rules lower statements and values. A kind with no row has its children lowered.
	Rules Rules
	// Types lower nodes that stand where a type does. A kind with no row falls back on Rules.
	Types Rules
	// SeparateMethods says that a field may have a method's name. Walker.Find then passes over methods.
	SeparateMethods bool
	// DollarNames says that "$name" in a string stands for a value, though the grammar gives it no node.
	DollarNames bool
	// Wrappers are the kinds, such as an export statement, that belong to the
	// range of a declaration directly inside them.
	Wrappers []string
	// Modifiers gives the flags that a keyword sets on its declaration. A row for a named kind
	// (even with no flags) also makes its children count, as those of a list of modifiers must.
	Modifiers map[string]facts.Flags
	// Mend, if set, respells in place the valid code that the grammar is known to
	// reject. It is tried on a copy of a text that has syntax errors.
	Mend func(text []byte)
	// Salvage, if set, blanks in place what would make a syntax error swallow the code after it.
	Salvage func(text []byte)

	once     sync.Once
	compiled tables
}

// tables is a Grammar indexed by the numbers that nodes carry.
type tables struct {
	language unsafe.Pointer
	symbols  []symbol
	comments []bool
	aside    []bool // comments and blanks
	fields   []string

	// The numbers by name, for a TreeBuilder.
	namedIDs, tokenIDs map[string]uint16
	fieldIDs           map[string]uint8
}

type symbol struct {
	kind              string
	value, typ        Handler
	flags             facts.Flags
	modifier, wrapper bool
}

func (g *Grammar) prepared(text []byte) []byte {
	if g.Prepare == nil {
		return text
	}
	return g.Prepare(text)
}

func (g *Grammar) tables() *tables {
	g.once.Do(g.compile)
	return &g.compiled
}

func (g *Grammar) compile() {
	t := &g.compiled
	t.language = g.Language()
	language := treesitter.NewLanguage(t.language)
	t.namedIDs, t.tokenIDs, t.fieldIDs = map[string]uint16{}, map[string]uint16{}, map[string]uint8{}
	for id := range uint16(language.NodeKindCount()) {
		s := symbol{kind: language.NodeKindForId(id), value: Children}
		if id == 0 {
			s.kind = "ERROR"
		}
		named := language.NodeKindIsNamed(id)
		if h := g.Rules[s.kind]; h != nil && named {
			s.value = h
		}
		if s.typ = g.Types[s.kind]; s.typ == nil || !named {
			s.typ = s.value
		}
		s.flags, s.modifier = g.Modifiers[s.kind]
		s.wrapper = slices.Contains(g.Wrappers, s.kind)
		t.symbols = append(t.symbols, s)
		t.comments = append(t.comments, named && slices.Contains(g.Comments, s.kind))
		t.aside = append(t.aside, t.comments[id] || named && slices.Contains(g.Blanks, s.kind))
		if named {
			t.namedIDs[s.kind] = id
		} else {
			t.tokenIDs[s.kind] = id
		}
	}
	t.fields = []string{""}
	for id := range uint16(language.FieldCount()) {
		t.fields = append(t.fields, language.FieldNameForId(id+1))
		t.fieldIDs[t.fields[id+1]] = uint8(id + 1)
	}
}
