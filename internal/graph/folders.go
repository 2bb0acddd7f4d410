package graph

import (
	"iter"
	"slices"
	"strings"

	"goshawk/internal/index"
	"goshawk/internal/lang"
	"goshawk/internal/link"
	"goshawk/internal/source"
)

// listFolders returns, sorted, the root and every folder with a file that was read somewhere below it.
func (g *Graph) listFolders() []string {
	folders, seen := []string{""}, map[string]bool{"": true}
	last := ""
	for file := range index.FileID(g.Len()) {
		folder := source.Parent(g.Path(file))
		if folder == last || !g.Indexed(file) {
			continue
		}
		for last = folder; !seen[folder]; folder = source.Parent(folder) {
			folders, seen[folder] = append(folders, folder), true
		}
	}
	slices.Sort(folders)
	return folders
}

func (g *Graph) folderNode(group index.FileID, folder string) Node {
	number, _ := slices.BinarySearch(g.folders(), folder)
	return groupNode(group, number)
}

// folderNodes yields the Project, Folder and Package nodes whose paths start with some text.
func (g *Graph) folderNodes(prefix string) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		folders := g.folders()
		first, _ := slices.BinarySearch(folders, prefix)
		for i := first; i < len(folders) && strings.HasPrefix(folders[i], prefix); i++ {
			if !yield(groupNode(folderGroup, i)) || g.holdsCode(folders[i]) && !yield(groupNode(packageGroup, i)) {
				return
			}
		}
	}
}

// filesIn yields the files that were read directly in a folder.
func (g *Graph) filesIn(folder string) iter.Seq[index.FileID] {
	return func(yield func(index.FileID) bool) {
		for file, end := g.Under(folder); file < end; file++ {
			if parent := source.Parent(g.Path(file)); len(parent) > len(folder) {
				_, after := g.Under(parent)
				file = after - 1
			} else if g.Indexed(file) && !yield(file) {
				return
			}
		}
	}
}

func (g *Graph) isCode(file index.FileID) bool { return g.Language(file).Category == lang.Code }

func (g *Graph) holdsCode(folder string) bool {
	for file := range g.filesIn(folder) {
		if g.isCode(file) {
			return true
		}
	}
	return false
}

// folderEdges appends the edges of one type at a Project, Folder or Package.
func (g *Graph) folderEdges(dst []Edge, n Node, direction Direction, t EdgeType) []Edge {
	folder, isPackage := g.FilePath(n), n.Symbol().File == packageGroup
	add := func(other Node) { dst = append(dst, between(n, other, direction, t)) }
	switch {
	case t == DependsOn && isPackage:
		for _, other := range g.dependencies(folder, direction) {
			add(g.folderNode(packageGroup, other))
		}
	case t == ContainsFile && direction == Out:
		for file := range g.filesIn(folder) {
			if !isPackage || g.isCode(file) {
				add(NodeOf(index.Symbol{File: file}))
			}
		}
	case t != ContainsFolder || isPackage:
	case direction == Out:
		for i, folders := int(n.Symbol().Decl)+1, g.folders(); i < len(folders) && strings.HasPrefix(folders[i], folder); i++ {
			if source.Parent(folders[i]) == folder {
				add(groupNode(folderGroup, i))
			}
		}
	case folder != "":
		add(g.folderNode(folderGroup, source.Parent(folder)))
	}
	return dst
}

// dependencies returns, sorted, the other packages that a package imports from, or that import from it.
func (g *Graph) dependencies(folder string, direction Direction) []string {
	var others []string
	var sites []index.Site
	for file := range g.filesIn(folder) {
		if !g.isCode(file) {
			continue
		}
		sites = g.Sites(sites[:0], index.Symbol{File: file}, direction, 1<<link.Imports)
		for _, site := range sites {
			if other := source.Parent(g.Path(site.Other.File)); other != folder && g.isCode(site.Other.File) {
				others = append(others, other)
			}
		}
	}
	slices.Sort(others)
	return slices.Compact(others)
}
