package sitter

import (
	"cmp"
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/terms"
)

// Walker lowers one syntax tree into its Builder. Handlers must lower each
// node at most once, or its references and spans are recorded twice.
type Walker struct {
	*facts.Builder
	// State is for a language's own handlers. Each file starts with the Grammar's, or nil.
	State any

	grammar  *Grammar
	comments []facts.Span
	inner    *Parser        // for Reread
	operands []facts.ExprID // a stack, so that lists cost no allocation
	members  map[member]facts.DeclID
	indexed  int          // how many declarations are in members
	assigned []facts.Decl // fields seen in methods, waiting for their class to close
}

// maxKeptMembers is the size up to which a table of members is quicker to empty than to make again.
const maxKeptMembers = 256

func (w *Walker) lower(g *Grammar, tree Tree, b *facts.Builder) {
	w.Builder, w.grammar, w.indexed, w.assigned = b, g, 1, w.assigned[:0]
	if w.members == nil || len(w.members) > maxKeptMembers {
		w.members = map[member]facts.DeclID{}
	}
	clear(w.members)
	isComment := tree.Root.tables.comments
	for i := range tree.rows {
		if r := &tree.rows[i]; isComment[r.symbol] {
			b.Mark(facts.Comment, r.start, r.end)
		}
	}
	if w.comments, w.State = b.Spans, nil; g.State != nil {
		w.State = g.State(b)
	}
	w.Eval(tree.Root)
}

// CommentBefore returns the comment that only white space parts from an offset, if there is one.
func (w *Walker) CommentBefore(offset uint32) string {
	const maxSpace = 200
	i, _ := slices.BinarySearchFunc(w.comments, offset, func(s facts.Span, at uint32) int { return cmp.Compare(s.Start, at) })
	if i == 0 {
		return ""
	}
	comment := w.comments[i-1]
	if comment.End > offset || offset-comment.End > maxSpace || strings.TrimSpace(w.Between(comment.End, offset)) != "" {
		return ""
	}
	return w.Between(comment.Start, comment.End)
}

// Eval lowers a node by its rule, and leaves it to the caller to say how the result is used.
func (w *Walker) Eval(n Node) facts.ExprID {
	if n.row == nil {
		return 0
	}
	return n.symbol().value(w, n)
}

// Value lowers a node whose value is read.
func (w *Walker) Value(n Node) facts.ExprID { return w.Use(facts.Reads, w.Eval(n), n) }

// EvalType is Eval by the rules for types.
func (w *Walker) EvalType(n Node) facts.ExprID {
	if n.row == nil {
		return 0
	}
	return n.symbol().typ(w, n)
}

// Type lowers a node that is used as a type.
func (w *Walker) Type(n Node) facts.ExprID { return w.Use(facts.UsesType, w.EvalType(n), n) }

// Use records a reference made at the end of a node, if the expression names something, and returns it.
func (w *Walker) Use(kind facts.RefKind, e facts.ExprID, n Node) facts.ExprID {
	// A declaration stands for itself, but does not refer to itself.
	if x := w.Exprs[e]; x.Op == facts.Name || x.Op == facts.Member || x.Op == facts.Declared && w.Decls[x.Decl()].End != n.End() {
		if last := len(w.Refs) - 1; last < 0 || w.Refs[last].Expr != e || w.Refs[last].Kind != kind {
			w.Refer(kind, e, LastByte(n))
		}
	}
	return e
}

// LastByte is the offset that places a reference: a chain of members ends with the name referred to.
func LastByte(n Node) uint32 { return max(n.End(), n.Start()+1) - 1 }

// Content returns a node's text, sharing the source's memory.
func (w *Walker) Content(n Node) string { return w.Between(n.Start(), n.End()) }

// Between returns the text between two offsets, sharing the source's memory.
func (w *Walker) Between(start, end uint32) string { return terms.View(w.Source[start:end]) }

// Str interns a node's text.
func (w *Walker) Str(n Node) facts.Str { return w.Slice(n.Start(), n.End()) }

// Dotted returns the expression for a text that is a name or a.b.c, and otherwise zero. It records no reference.
func (w *Walker) Dotted(text string) (e facts.ExprID) {
	if text == "" || strings.ContainsAny(text, " \n([{<|'\"") {
		return 0
	}
	for name := range strings.SplitSeq(text, ".") {
		if e == 0 {
			e = w.Name(w.Intern(name))
		} else {
			e = w.Member(e, w.Intern(name))
		}
	}
	return e
}

// Rest reads the named children of a node, but for some that were already lowered.
func (w *Walker) Rest(n Node, except ...Node) {
	for c := n.First(); c.Exists(); c = c.Next() {
		if !slices.Contains(except, c) {
			w.Value(c)
		}
	}
}

// Each lowers the named children of a node with a method such as
// (*Walker).Value. The results are valid until the next node is lowered.
func (w *Walker) Each(n Node, lower Handler) []facts.ExprID {
	base := len(w.operands)
	for c := n.First(); c.Exists(); c = c.Next() {
		e := lower(w, c)
		w.operands = append(w.operands, e)
	}
	items := w.operands[base:]
	w.operands = w.operands[:base]
	return items
}

// Call records a Call or New of a callee that was lowered from the node at,
// with the named children of args as its arguments.
func (w *Walker) Call(op facts.Op, callee facts.ExprID, at, args Node) facts.ExprID {
	items := w.Each(args, (*Walker).Value)
	if callee == 0 {
		return 0
	}
	return w.Invoke(op, callee, items, LastByte(at))
}

// Flags gathers the Modifiers among a node's children.
func (w *Walker) Flags(n Node) (flags facts.Flags) {
	for c := n.firstToken(); c.row != nil; c = c.nextToken() {
		if s := c.symbol(); s.modifier {
			flags |= s.flags | w.Flags(c)
		}
	}
	return flags
}
