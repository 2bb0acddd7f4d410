package graph

import (
	"slices"

	"goshawk/internal/facts"
	"goshawk/internal/index"
	"goshawk/internal/link"
	"goshawk/internal/overlay"
)

// maxDispatchFiles bounds the files whose calls one Dispatch resolves again, as an edge does not store its receiver.
const maxDispatchFiles = 300

// Dispatch tells which of a method's overriders a call of it can reach. It serves one question.
type Dispatch struct {
	g       *Graph
	inquiry *link.Inquiry
	files   map[index.FileID]bool
	// holders has, by overrider, the types whose values may run it.
	holders map[Node]map[Node]bool
}

// Dispatch starts a Dispatch.
func (g *Graph) Dispatch() *Dispatch {
	return &Dispatch{g: g, files: map[index.FileID]bool{}, holders: map[Node]map[Node]bool{}}
}

// MayReach is false only if every receiver of a call is known to be of a class that cannot run an overrider, such as a sibling of its own.
func (d *Dispatch) MayReach(call Edge, overrider Node) bool {
	if call.Type.Within() != Calls || !call.From.InFile() {
		return true
	}
	holders, known := d.holders[overrider]
	if !known {
		if class := d.g.ownerOf(overrider); d.g.isClass(class) {
			holders = d.g.lineage(Out, d.g.lineage(In, map[Node]bool{class: true}))
		}
		d.holders[overrider] = holders
	}
	file := call.From.Symbol().File
	if holders == nil || !d.files[file] && len(d.files) == maxDispatchFiles {
		return true
	}
	d.files[file] = true
	type key struct{ from, to Node }
	classes := index.Memo(d.g.Snapshot, key{call.From, call.To}, func() []Node { return d.receivers(call) })
	return classes == nil || slices.ContainsFunc(classes, func(class Node) bool { return holders[class] })
}

// receivers returns the classes on which a call is made, or nil unless each is known to inherit the method.
func (d *Dispatch) receivers(call Edge) (classes []Node) {
	if d.inquiry == nil {
		d.inquiry = d.g.Linker().Inquire()
	}
	g, caller := d.g, call.From.Symbol()
	code, name, lines, owner := d.inquiry.Facts(caller.File), g.Name(call.To), g.Lines(call), g.ownerOf(call.To)
	for _, ref := range code.Refs {
		if ref.Kind != facts.Calls || !slices.Contains(lines, int(ref.Line)) || overlay.NodeAround(code, ref.In) != caller.Decl {
			continue
		}
		id := code.Exprs[ref.Expr].X
		if code.Text(code.BareName(id)) != name {
			continue
		}
		var class Node
		switch callee := code.Exprs[id]; {
		case callee.Op == facts.Name && callee.Y == 0: // outside a lambda with a receiver of its own
			class = g.ownerOf(call.From)
		case callee.Op == facts.Member && code.Exprs[callee.X].Op != facts.Super:
			if receiver := d.inquiry.TypeOf(caller.File, callee.X); receiver.Sort == link.Instance {
				class = NodeOf(receiver.Symbol)
			}
		}
		if !g.isClass(class) || !g.lineage(Out, map[Node]bool{class: true})[owner] || g.mayDelegate(class, owner) {
			return nil
		}
		classes = append(classes, class)
	}
	return classes
}

// mayDelegate reports whether a class may pass an interface's calls to any other, as Kotlin's "by" does.
func (g *Graph) mayDelegate(class, base Node) bool {
	return !g.isClass(base) && g.Language(class.Symbol().File).Name == "kotlin"
}

func (g *Graph) isClass(n Node) bool { return n.IsDecl() && g.Label(n) == facts.Class.Label() }

// ownerOf returns the type that defines a method, or a node that is no declaration.
func (g *Graph) ownerOf(method Node) Node {
	if edges := g.Edges(nil, method, In, Types(DefinesMethod)); len(edges) == 1 {
		return edges[0].From
	}
	return 0
}

// lineage adds to some types all their supertypes or, for In, their subtypes.
func (g *Graph) lineage(direction Direction, types map[Node]bool) map[Node]bool {
	var queue []Node
	for n := range types {
		queue = append(queue, n)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, edge := range g.Edges(nil, queue[0], direction, Types(Inherits, Implements).WithCrossing()) {
			if other := edge.Other(direction); !types[other] {
				types[other], queue = true, append(queue, other)
			}
		}
	}
	return types
}
