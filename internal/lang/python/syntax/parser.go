// Package syntax parses valid Python 3 into the tree that tree-sitter's grammar
// gives, many times faster. Of fields, keywords and punctuation it keeps only
// those that package python reads. It declines a text with a syntax error, and
// the rare forms that the grammar groups in a way of its own, so the facts never
// depend on which of the two read a file.
package syntax

import (
	"bytes"
	"unicode/utf8"

	"goshawk/internal/lang/sitter"
	"goshawk/internal/terms"
)

// maxNesting bounds the parser's recursion.
const maxNesting = 300

type parser struct {
	lexer
	nesting int
	splats  int // how many *x have been read
	// twofold is set on a line that the grammar tries to read in two ways, such as print(x).
	twofold bool
}

// declined is the panic that ends a parse.
type declined struct{}

func require(ok bool) {
	if !ok {
		panic(declined{})
	}
}

// Parse builds the tree of a module, or reports false.
func Parse(tree *sitter.TreeBuilder, text []byte) (accepted bool) {
	if bytes.IndexByte(text, 0) >= 0 || !utf8.Valid(text) {
		return false
	}
	defer func() {
		if cause := recover(); cause != nil && cause != (declined{}) {
			panic(cause)
		}
	}()
	p := parser{lexer: lexer{tree: tree, text: terms.View(text), token: newline}}
	p.next()
	module := p.open()
	for p.token != endOfText {
		require(p.indent == 0)
		p.statement()
	}
	p.done = len(text)
	p.close(module, "module")
	return true
}

// mark is where a node begins. One mark may be closed many times, each node holding the one before.
type mark struct {
	since sitter.Checkpoint
	start int
}

func (p *parser) open() mark { return mark{p.tree.Here(), p.start} }

func (p *parser) close(m mark, kind string) {
	p.tree.Reduce(m.since, kind, uint32(m.start), uint32(p.done))
}

func (p *parser) descend() {
	p.nesting++
	require(p.nesting <= maxNesting)
}

func (p *parser) ascend() { p.nesting-- }

// accept passes over a token if it is the next.
func (p *parser) accept(token string) bool {
	if p.token != token {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(token string) { require(p.accept(token)) }

// keep is accept for a token that belongs in the tree.
func (p *parser) keep(token string) bool {
	if p.token == token {
		p.tree.Token(token, uint32(p.start), uint32(p.at))
	}
	return p.accept(token)
}

// leaf makes the next token a node.
func (p *parser) leaf(kind string) {
	p.tree.Leaf(kind, uint32(p.start), uint32(p.at))
	p.next()
}

func (p *parser) identifier() {
	require(p.token == name)
	p.leaf("identifier")
}

func (p *parser) isWord(word string) bool { return p.token == name && p.text[p.start:p.at] == word }

// peek returns the token after the next.
func (p *parser) peek() string {
	saved, here := p.lexer, p.tree.Here()
	p.next()
	token := p.token
	p.lexer = saved
	p.tree.Rewind(here)
	return token
}

// fill reads a node that fills a field.
func (p *parser) fill(field string, read func()) {
	read()
	p.tree.Fill(field)
}

// separated reads one or more items with a token between them.
func (p *parser) separated(separator string, item func()) {
	for item(); p.accept(separator); {
		item()
	}
}

// until reads any number of items, with commas between and perhaps after, and stops at a closing token.
func (p *parser) until(closing string, item func()) {
	for p.token != closing {
		if item(); !p.accept(",") {
			return
		}
	}
}

// enclosed reads a node of items between two brackets.
func (p *parser) enclosed(kind, opening, closing string, item func()) {
	m := p.open()
	p.expect(opening)
	p.until(closing, item)
	p.expect(closing)
	p.close(m, kind)
}
