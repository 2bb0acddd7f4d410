// Package sitter reads languages that have a tree-sitter grammar. A Parser
// turns a text into an array of nodes in one call to C, and a Walker lowers
// that array to facts by a Grammar's tables from node kind to Handler.
//
// The grammars' C code may crash on bad input, so package lang runs this one
// in worker processes.
package sitter

// #cgo CFLAGS: -std=gnu11
// #include "shim.h"
import "C"

import (
	"bytes"
	"sync"
	"unsafe"

	"goshawk/internal/facts"
)

// Parser parses and lowers files one after another, reusing its memory. The
// zero value is ready.
type Parser struct {
	arena     *C.Arena
	walker    Walker
	built     TreeBuilder
	condensed condensed
}

// Tree is a parsed text, valid until its Parser is used again.
type Tree struct {
	Root Node
	// Gap says what went wrong first, and GapAt where.
	Gap   facts.Gap
	GapAt uint32

	rows []row
}

var installAllocator = sync.OnceFunc(func() { C.shim_install() })

// Parse returns the syntax tree of a text. It has no root if parsing passed a
// limit of work or memory.
func (p *Parser) Parse(g *Grammar, text []byte) Tree { return p.parsePrepared(g, g.prepared(text)) }

func (p *Parser) parsePrepared(g *Grammar, text []byte) Tree {
	if p.arena == nil {
		installAllocator()
		p.arena = C.shim_arena()
	}
	t := g.tables()
	flat := C.shim_parse(p.arena, t.language, (*C.bool)(unsafe.Pointer(&t.aside[0])),
		(*C.char)(unsafe.Pointer(unsafe.SliceData(text))), C.uint32_t(len(text)))
	if flat.rows == nil {
		return Tree{Gap: facts.TooComplex}
	}
	tree := Tree{rows: unsafe.Slice((*row)(unsafe.Pointer(flat.rows)), flat.count)}
	tree.Root = Node{&tree.rows[0], t}
	switch {
	case flat.pruned_at != C.NOWHERE:
		tree.Gap, tree.GapAt = facts.TooComplex, uint32(flat.pruned_at)
	case flat.error_at != C.NOWHERE:
		tree.Gap, tree.GapAt = facts.SyntaxErrors, uint32(flat.error_at)
	}
	return tree
}

// Read adds the facts of the builder's text. It adds none and reports false if
// the grammar gave up.
func (p *Parser) Read(g *Grammar, b *facts.Builder) bool {
	tree := p.ParseCondensed(g, b.Source)
	if tree.Gap == facts.SyntaxErrors && g.Mend != nil {
		tree = p.parseMended(g, b.Source, tree)
	}
	if tree.Gap == facts.SyntaxErrors && g.Salvage != nil {
		salvaged := bytes.Clone(b.Source)
		if g.Salvage(salvaged); !bytes.Equal(salvaged, b.Source) {
			b.Incomplete(tree.Gap, tree.GapAt)
			tree = p.Parse(g, salvaged)
		}
	}
	if !tree.Root.Exists() {
		return false
	}
	if tree.Gap != facts.Whole {
		b.Incomplete(tree.Gap, tree.GapAt)
	}
	p.walker.lower(g, tree, b)
	return true
}

// parseMended returns the tree of the mended text if it gets further than the damaged one.
func (p *Parser) parseMended(g *Grammar, text []byte, damaged Tree) Tree {
	mended := bytes.Clone(text)
	if g.Mend(mended); bytes.Equal(mended, text) {
		return damaged
	}
	if tree := p.Parse(g, mended); tree.Gap == facts.Whole || tree.GapAt > damaged.GapAt {
		return tree
	}
	return p.Parse(g, text) // the damaged tree's memory has been reused
}

// Close releases the parser's memory.
func (p *Parser) Close() {
	if p.walker.inner != nil {
		p.walker.inner.Close()
	}
	if p.arena != nil {
		C.shim_release(p.arena)
		p.arena = nil
	}
}
