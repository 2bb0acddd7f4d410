package sitter

import "goshawk/internal/facts"

// maxBuiltHeight is below MAX_DEPTH in shim.c, so that no tree is built that the grammar's would have pruned.
const maxBuiltHeight = 900

// TreeBuilder makes a tree from the leaves up, for a Grammar's Direct parser.
// Nodes wait on a stack until Reduce gives them a parent. Kinds and fields go by the grammar's names.
type TreeBuilder struct {
	tables  *tables
	rows    []row
	waiting []subtree
}

type subtree struct{ row, height int32 }

// Checkpoint is a moment in the building of a tree.
type Checkpoint struct{ rows, waiting int32 }

// Here returns the present moment.
func (b *TreeBuilder) Here() Checkpoint { return Checkpoint{int32(len(b.rows)), int32(len(b.waiting))} }

// Rewind forgets all that was added since a moment.
func (b *TreeBuilder) Rewind(to Checkpoint) {
	b.rows, b.waiting = b.rows[:to.rows], b.waiting[:to.waiting]
}

func (b *TreeBuilder) push(r row, height int32) {
	b.waiting = append(b.waiting, subtree{int32(len(b.rows)), height})
	b.rows = append(b.rows, r)
}

// Leaf pushes a named node without children.
func (b *TreeBuilder) Leaf(kind string, start, end uint32) {
	b.push(row{start: start, end: end, symbol: b.tables.namedIDs[kind], named: true}, 0)
}

// Token pushes a keyword or punctuation.
func (b *TreeBuilder) Token(kind string, start, end uint32) {
	b.push(row{start: start, end: end, symbol: b.tables.tokenIDs[kind]}, 0)
}

// Comment records a comment, which is no node's child.
func (b *TreeBuilder) Comment(kind string, start, end uint32) {
	b.rows = append(b.rows, row{start: start, end: end, symbol: b.tables.namedIDs[kind], named: true})
}

// Reduce replaces the nodes pushed since a moment with a named node that holds them.
func (b *TreeBuilder) Reduce(since Checkpoint, kind string, start, end uint32) {
	parent := row{start: start, end: end, symbol: b.tables.namedIDs[kind], named: true}
	at, height := int32(len(b.rows)), int32(0)
	children := b.waiting[since.waiting:]
	for i, child := range children {
		b.rows[child.row].parent = at - child.row
		if i == 0 {
			parent.first = child.row - at
		} else {
			before := children[i-1].row
			b.rows[before].next = child.row - before
		}
		height = max(height, child.height+1)
	}
	b.waiting = b.waiting[:since.waiting]
	b.push(parent, height)
}

// Top returns the node pushed last, valid until another is added.
func (b *TreeBuilder) Top() Node { return Node{&b.rows[b.waiting[len(b.waiting)-1].row], b.tables} }

// Fill makes the node pushed last fill a field of its parent.
func (b *TreeBuilder) Fill(field string) { b.Top().row.field = b.tables.fieldIDs[field] }

// Rename changes the kind of a named node.
func (b *TreeBuilder) Rename(n Node, kind string) { n.row.symbol = b.tables.namedIDs[kind] }

// ParseDirect is Parse by the grammar's Direct parser. The tree has no root if there is none, or it declined.
func (p *Parser) ParseDirect(g *Grammar, text []byte) Tree {
	if g.Direct == nil {
		return Tree{}
	}
	b := &p.built
	b.tables = g.tables()
	b.Rewind(Checkpoint{})
	if !g.Direct(b, text) || b.waiting[0].height > maxBuiltHeight {
		return Tree{}
	}
	return Tree{Root: b.Top(), rows: b.rows}
}

// ReadDirect is Read by the grammar's Direct parser. It runs no parser in C, so it needs no worker process.
func (p *Parser) ReadDirect(g *Grammar, b *facts.Builder) bool {
	tree := p.ParseDirect(g, b.Source)
	if tree.Root.Exists() {
		p.walker.lower(g, tree, b)
	}
	return tree.Root.Exists()
}
