package sitter

import (
	"iter"
	"strconv"
	"strings"
	"unsafe"
)

// row mirrors Row in shim.h.
type row struct {
	start, end          uint32
	first, next, parent int32
	symbol              uint16
	field               uint8
	named               bool
}

// Node is a node of a syntax tree. The zero Node is one that is not there: it
// has no kind, extent or relatives, so look-ups can be chained without checks.
type Node struct {
	row    *row
	tables *tables
}

// Exists reports whether the node is there.
func (n Node) Exists() bool { return n.row != nil }

// Kind is the grammar's name for the node; for a keyword or punctuation, its text.
func (n Node) Kind() string {
	if n.row == nil {
		return ""
	}
	return n.symbol().kind
}

func (n Node) symbol() *symbol { return &n.tables.symbols[n.row.symbol] }

// Role is the name of the field that the node fills in its parent, if any.
func (n Node) Role() string {
	if n.row == nil {
		return ""
	}
	return n.tables.fields[n.row.field]
}

// IsNamed tells constructs from keywords and punctuation.
func (n Node) IsNamed() bool { return n.row != nil && n.row.named }

// Start is the offset of the node's first byte.
func (n Node) Start() uint32 {
	if n.row == nil {
		return 0
	}
	return n.row.start
}

// End is the offset after the node's last byte.
func (n Node) End() uint32 {
	if n.row == nil {
		return 0
	}
	return n.row.end
}

func (n Node) follow(link int32) Node {
	if link == 0 {
		return Node{}
	}
	return Node{(*row)(unsafe.Add(unsafe.Pointer(n.row), int(link)*int(unsafe.Sizeof(row{})))), n.tables}
}

func (n Node) firstToken() Node {
	if n.row == nil {
		return n
	}
	return n.follow(n.row.first)
}

func (n Node) nextToken() Node { return n.follow(n.row.next) }

func (n Node) skipTokens() Node {
	for n.row != nil && !n.row.named {
		n = n.nextToken()
	}
	return n
}

// Parent returns the node that holds this one.
func (n Node) Parent() Node {
	if n.row == nil {
		return n
	}
	return n.follow(n.row.parent)
}

// First returns the first named child.
func (n Node) First() Node { return n.firstToken().skipTokens() }

// Next returns the next named sibling.
func (n Node) Next() Node {
	if n.row == nil {
		return n
	}
	return n.nextToken().skipTokens()
}

// Last returns the last named child.
func (n Node) Last() (last Node) {
	for c := n.First(); c.Exists(); c = c.Next() {
		last = c
	}
	return last
}

// Children yields the named children.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for c := n.First(); c.Exists() && yield(c); {
			c = c.Next()
		}
	}
}

// Tokens yields all children, keywords and punctuation too.
func (n Node) Tokens() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for c := n.firstToken(); c.Exists() && yield(c); {
			c = c.nextToken()
		}
	}
}

// Field returns the first child that fills a field.
func (n Node) Field(name string) Node {
	for c := n.firstToken(); c.row != nil; c = c.nextToken() {
		if c.row.field != 0 && n.tables.fields[c.row.field] == name {
			return c
		}
	}
	return Node{}
}

// Child returns the first child of a kind, named or not.
func (n Node) Child(kind string) Node {
	for c := n.firstToken(); c.row != nil; c = c.nextToken() {
		if c.symbol().kind == kind {
			return c
		}
	}
	return Node{}
}

// Has reports whether there is a child of a kind, such as a keyword.
func (n Node) Has(kind string) bool { return n.Child(kind).Exists() }

// Outermost returns the node together with the Wrappers around it.
func (n Node) Outermost() Node {
	for p := n.Parent(); p.Exists() && p.symbol().wrapper; p = p.Parent() {
		n = p
	}
	return n
}

// Part finds a part of a node.
type Part func(Node) Node

// Pick compiles the notation in which handlers are told where their parts are:
//
//	name      the field "name"
//	:kind     the first child of that kind
//	#0, #-1   a named child by position; the last one
//	.         the node itself
//	a/b       b of a
//	a|b       a, or else b
//
// The empty string finds nothing.
func Pick(part string) Part {
	if left, right, ok := strings.Cut(part, "|"); ok {
		first, second := Pick(left), Pick(right)
		return func(n Node) Node {
			if found := first(n); found.Exists() {
				return found
			}
			return second(n)
		}
	}
	if left, right, ok := strings.Cut(part, "/"); ok {
		outer, inner := Pick(left), Pick(right)
		return func(n Node) Node { return inner(outer(n)) }
	}
	switch {
	case part == "":
		return func(Node) Node { return Node{} }
	case part == ".":
		return func(n Node) Node { return n }
	case part == "#-1":
		return Node.Last
	case part[0] == '#':
		position, _ := strconv.Atoi(part[1:])
		return func(n Node) Node {
			n = n.First()
			for range position {
				n = n.Next()
			}
			return n
		}
	case part[0] == ':':
		return func(n Node) Node { return n.Child(part[1:]) }
	}
	return func(n Node) Node { return n.Field(part) }
}
