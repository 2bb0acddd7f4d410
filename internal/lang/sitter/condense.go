package sitter

import (
	"bytes"
	"slices"

	"goshawk/internal/facts"
)

// Indentation and the prose of comments are half of most files, and a grammar's lexer
// takes several calls for each byte. So it is first given a text in which one space stands
// for each such stretch. Comments are only guessed at, from how a line starts; the tree
// then shows whether each guess was right.

// condensed is a text with stretches left out.
type condensed struct {
	text []byte
	// origins has the offset in the whole text of each byte, and of the end.
	origins []uint32
	// comments lists the offsets in the whole text at which a comment was taken to start.
	comments []uint32
}

// ParseCondensed returns the tree that Parse would, in less time.
func (p *Parser) ParseCondensed(g *Grammar, text []byte) Tree {
	text = g.prepared(text)
	if g.LineComment != "" {
		p.condensed.fill(text, g.LineComment)
		// How a parser recovers from an error depends on the sizes of things.
		if tree := p.parsePrepared(g, p.condensed.text); tree.Gap == facts.Whole && p.condensed.restore(tree) {
			return tree
		}
	}
	return p.parsePrepared(g, text)
}

func (c *condensed) fill(whole []byte, lineComment string) {
	c.text, c.origins, c.comments = c.text[:0], c.origins[:0], c.comments[:0]
	kept := 0 // all before this has been copied or left out
	leaveOut := func(from, to int) {
		c.copy(whole, kept, from)
		c.text, c.origins, kept = append(c.text, ' '), append(c.origins, uint32(from)), to
	}
	for at := 0; at < len(whole); {
		line := at
		for at < len(whole) && (whole[at] == ' ' || whole[at] == '\t') {
			at++
		}
		if at > line+1 {
			leaveOut(line, at)
		}
		if from, to := prose(whole[at:], lineComment); from < to {
			c.comments = append(c.comments, uint32(at))
			leaveOut(at+from, at+to)
			at += to
		}
		rest := bytes.IndexByte(whole[at:], '\n')
		if rest < 0 {
			break
		}
		at += rest + 1
	}
	c.copy(whole, kept, len(whole))
	c.origins = append(c.origins, uint32(len(whole)))
}

func (c *condensed) copy(whole []byte, from, to int) {
	c.text = append(c.text, whole[from:to]...)
	known := len(c.origins)
	c.origins = slices.Grow(c.origins, to-from)[:len(c.text)]
	added := c.origins[known:]
	for i := range added {
		added[i] = uint32(from + i)
	}
}

// prose returns the bounds of what can be left out of a comment at the start of a text, if there is one.
func prose(text []byte, lineComment string) (from, to int) {
	if len(text) == 0 || text[0] != lineComment[0] {
		return 0, 0
	}
	if body, ok := bytes.CutPrefix(text, []byte("/*")); ok {
		return len("/*"), len("/*") + blockProse(body)
	}
	if !bytes.HasPrefix(text, []byte(lineComment)) {
		return 0, 0
	}
	for from < len(text) && (text[from] == lineComment[0] || text[from] == '!') {
		from++
	}
	if to = from; from < len(text) && text[from] == ' ' {
		for to < len(text) && !mayEndLineComment[text[to]] {
			to++
		}
	}
	return from, to
}

// blockProse returns how much of a text comes before the first "*/", or a "/*" that some languages nest.
func blockProse(body []byte) int {
	for at := 0; ; at++ {
		slash := bytes.IndexByte(body[at:], '/')
		if slash < 0 {
			return max(len(body)-1, 0)
		}
		switch at += slash; {
		case at > 0 && body[at-1] == '*':
			return at - 1
		case at+1 < len(body) && body[at+1] == '*':
			return at
		}
	}
}

// mayEndLineComment marks the bytes that end a comment in some language, or continue
// it: PHP has "?>", C++ a backslash, and JavaScript two line breaks beyond ASCII.
var mayEndLineComment = [256]bool{0: true, '\n': true, '\r': true, '?': true, '\\': true, 0xe2: true}

// restore gives a tree of the condensed text the offsets of the whole. It reports false if a comment proved to be none.
func (c *condensed) restore(tree Tree) bool {
	unconfirmed, isComment := c.comments, tree.Root.tables.comments
	for i := range tree.rows {
		r := &tree.rows[i]
		r.start, r.end = c.origins[r.start], c.origins[r.end]
		if isComment[r.symbol] && len(unconfirmed) > 0 && r.start == unconfirmed[0] {
			unconfirmed = unconfirmed[1:]
		}
	}
	return len(unconfirmed) == 0
}
