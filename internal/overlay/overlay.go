// Package overlay serves what is built from a snapshot when a question first needs it.
// A Layer adds nodes and edges to the graph, Reuse spares building again what an edit
// did not touch, and a Task tells those who wait what is being built.
package overlay

import (
	"goshawk/internal/facts"
	"goshawk/internal/index"
)

// Layer is some nodes, and edges among them and the nodes of code.
// Their order must depend on the snapshot's files alone.
type Layer struct {
	Nodes []Node
	Edges []Edge
}

// Node is a node that no declaration stands for.
type Node struct {
	Label, Name string
	// QualifiedName is unique in the graph and holds no line number.
	QualifiedName string
	// File and the lines say where it is defined, or else first mentioned.
	File               index.FileID
	StartLine, EndLine int
	// Properties holds strings, ints and bools.
	Properties map[string]any
}

// End is a node of the layer or, if Own is zero, a file or a declaration that is a node.
type End struct {
	// Own is one more than an index of Layer.Nodes.
	Own  int
	Code index.Symbol
}

// NodeAround returns a declaration if it is a node, or else the nearest around it that is, or zero for the file.
func NodeAround(file *facts.File, decl facts.DeclID) facts.DeclID {
	for decl != 0 && !file.Decls[decl].IsNode() {
		decl = file.Decls[decl].Parent
	}
	return decl
}

// Edge joins two ends. Several of one type between the same ends are one edge with several lines.
type Edge struct {
	From, To End
	// Type is the name of one of the graph's edge types.
	Type string
	// Line is in the file of From, or zero.
	Line uint32
	// EndLine is set if only the lines from Line to there are meant, as of an anonymous function.
	EndLine uint32
	// Confidence is high, medium or low for an edge that was matched, and empty for one that is proven.
	Confidence string
	// Verbs, if set, are the only ones that the request is made with, or that the handler serves.
	Verbs Verbs
}

// Verbs is a set of HTTP methods.
type Verbs uint8

// AllVerbs holds every method.
const AllVerbs = ^Verbs(0)

// Add appends a node and returns it as an End.
func (l *Layer) Add(n Node) End {
	l.Nodes = append(l.Nodes, n)
	return End{Own: len(l.Nodes)}
}
