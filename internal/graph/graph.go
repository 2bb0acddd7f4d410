// Package graph shows a snapshot as labelled nodes and typed edges. It stores
// nothing: the edges of code come from the index, and those of structure follow
// from paths and outlines.
package graph

import (
	"iter"
	"path"
	"sync"
	"sync/atomic"

	"goshawk/internal/facts"
	"goshawk/internal/index"
	"goshawk/internal/overlay"
)

// Graph is the graph of one snapshot. It is safe for concurrent use, under index.Guard.
type Graph struct {
	*index.Snapshot
	folders func() []string
	tests   func() []atomic.Pointer[testMarks] // by file
}

type graphKey struct{}

// Of returns a snapshot's graph.
func Of(snapshot *index.Snapshot) *Graph {
	return index.Memo(snapshot, graphKey{}, func() *Graph {
		g := &Graph{Snapshot: snapshot}
		g.folders = sync.OnceValue(g.listFolders)
		g.tests = sync.OnceValue(func() []atomic.Pointer[testMarks] { return make([]atomic.Pointer[testMarks], g.Len()) })
		return g
	})
}

// Node is a file's number and a declaration's, or one of the groups below and a
// folder's number. Nodes sort by path, then by place in the file.
type Node uint64

const (
	// folderGroup holds the folders. Number zero, the root, is the Project.
	folderGroup = ^index.FileID(0) - iota
	// packageGroup holds a Package for each folder with code directly in it.
	packageGroup
)

// NodeOf returns the node of a file or declaration.
func NodeOf(symbol index.Symbol) Node { return Node(symbol.File)<<32 | Node(symbol.Decl) }

func groupNode(group index.FileID, folder int) Node { return Node(group)<<32 | Node(folder) }

// Symbol returns the file or declaration that a node is, if InFile.
func (n Node) Symbol() index.Symbol {
	return index.Symbol{File: index.FileID(n >> 32), Decl: facts.DeclID(n)}
}

// InFile reports whether a node is a file or a declaration.
func (n Node) InFile() bool { return n.Symbol().File < firstLayerGroup }

// IsDecl reports whether a node is a declaration.
func (n Node) IsDecl() bool { return n.InFile() && n.Symbol().Decl != 0 }

// IsNode reports whether a declaration is a node. Prototypes and nameless sections are not.
func (g *Graph) IsNode(symbol index.Symbol) bool { return g.Units(symbol.File)[symbol.Decl].IsNode() }

// IsVariable reports whether a node is a field or a variable.
func (g *Graph) IsVariable(n Node) bool {
	if !n.IsDecl() {
		return false
	}
	kind, _ := g.Traits(n.Symbol())
	return kind == facts.Field || kind == facts.Variable
}

// NodeAround returns a declaration if it is a node, or else the nearest around it that is, or its file.
func (g *Graph) NodeAround(symbol index.Symbol) Node {
	return NodeOf(index.Symbol{File: symbol.File, Decl: overlay.NodeAround(g.Outline(symbol.File).File, symbol.Decl)})
}

// The labels that are no kind of declaration.
const (
	ProjectLabel = "Project"
	FolderLabel  = "Folder"
	PackageLabel = "Package"
	FileLabel    = "File"
)

// Labels returns every label.
func Labels() []string {
	labels := []string{ProjectLabel, FolderLabel, PackageLabel}
	for kind := range facts.Extension {
		labels = append(labels, kind.Label())
	}
	for _, p := range providers {
		labels = append(labels, p.labels...)
	}
	return labels
}

// Label returns a node's one label.
func (g *Graph) Label(n Node) string {
	switch symbol := n.Symbol(); {
	case n.InFile():
		kind, _ := g.Traits(symbol)
		return kind.Label()
	case n.InLayer():
		return g.LayerNode(n).Label
	case symbol.File == packageGroup:
		return PackageLabel
	case symbol.Decl == 0 || g.isMemberRoot(n):
		return ProjectLabel
	}
	return FolderLabel
}

func declKind(label string) (facts.Kind, bool) {
	for kind := facts.Module; kind < facts.Extension; kind++ {
		if kind.Label() == label {
			return kind, true
		}
	}
	return 0, false
}

// Nodes yields the nodes with a label. If it is empty, that is all but those of layers.
func (g *Graph) Nodes(label string) iter.Seq[Node] {
	if IsLayerLabel(label) {
		return g.LayerNodes(label)
	}
	return g.NodesWithPrefix("", label)
}

// NodesWithPrefix yields the nodes with a label, if one is given, whose paths start with some text.
func (g *Graph) NodesWithPrefix(prefix, label string) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		if _, isDecl := declKind(label); isDecl || label == "" || label == FileLabel {
			for file, end := g.WithPrefix(prefix); file < end; file++ {
				if !g.nodesIn(file, label, yield) {
					return
				}
			}
			if label != "" {
				return
			}
		}
		for n := range g.folderNodes(prefix) {
			if (label == "" || g.Label(n) == label) && !yield(n) {
				return
			}
		}
	}
}

// NodesIn yields a file and its declarations, or those of them with a label.
func (g *Graph) NodesIn(file index.FileID, label string) iter.Seq[Node] {
	return func(yield func(Node) bool) { g.nodesIn(file, label, yield) }
}

func (g *Graph) nodesIn(file index.FileID, label string, yield func(Node) bool) bool {
	if !g.Indexed(file) {
		return true
	}
	if self := NodeOf(index.Symbol{File: file}); label == FileLabel {
		return yield(self)
	} else if label == "" && !yield(self) {
		return false
	}
	kind, isDecl := declKind(label)
	if label != "" && (!isDecl || g.CountKind(file, kind) == 0) {
		return true
	}
	units := g.Units(file)
	for id := range units {
		if unit := &units[id]; unit.IsNode() && (label == "" || unit.Kind() == kind) {
			if !yield(NodeOf(index.Symbol{File: file, Decl: facts.DeclID(id)})) {
				return false
			}
		}
	}
	return true
}

// Name returns a node's bare name.
func (g *Graph) Name(n Node) string {
	switch {
	case n.IsDecl():
		outline, d := g.decl(n)
		return outline.Text(d.Name)
	case n.InLayer():
		return g.LayerNode(n).Name
	case g.FilePath(n) == "":
		return path.Base(g.Root())
	}
	return path.Base(g.FilePath(n))
}

// FilePath returns the path of a node's file or folder; "" for the root.
func (g *Graph) FilePath(n Node) string {
	if file, ok := g.FileOf(n); ok {
		return g.Path(file)
	}
	return g.folders()[n.Symbol().Decl]
}

// FileOf returns the file in which a node is written. A folder has none.
func (g *Graph) FileOf(n Node) (index.FileID, bool) {
	if n.InLayer() {
		return g.LayerNode(n).File, true
	}
	return n.Symbol().File, n.InFile()
}

// nameSeparator stands between a path and a name in a qualified name.
const nameSeparator = "::"

// QualifiedName returns a name that no other node has, and that holds no line number.
func (g *Graph) QualifiedName(n Node) string {
	switch symbol := n.Symbol(); {
	case n.IsDecl():
		return g.Path(symbol.File) + nameSeparator + g.Outline(symbol.File).QualifiedName(symbol.Decl)
	case n.InFile():
		return g.Path(symbol.File)
	case n.InLayer():
		return g.LayerNode(n).QualifiedName
	case symbol.File == packageGroup:
		return path.Clean(g.FilePath(n)) + "/" + nameSeparator + "package"
	}
	return path.Clean(g.FilePath(n)) + "/"
}

func (g *Graph) decl(n Node) (*index.Outline, *facts.Decl) {
	outline := g.Outline(n.Symbol().File)
	return outline, &outline.Decls[n.Symbol().Decl]
}
