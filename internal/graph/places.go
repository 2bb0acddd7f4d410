package graph

import (
	"bytes"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"goshawk/internal/index"
)

// nameTags holds a byte of the hash of each file's name, and then of each folder's. The
// index finds only declarations by name; this is quick to build, and takes microseconds to scan.
func (g *Graph) nameTags() []byte {
	type key struct{}
	return index.Memo(g.Snapshot, key{}, func() []byte {
		tags := make([]byte, 0, g.Len()+len(g.folders()))
		for file := range index.FileID(g.Len()) {
			path := g.Path(file)
			tags = append(tags, tagOf(path[strings.LastIndexByte(path, '/')+1:]))
		}
		for number := range g.folders() {
			tags = append(tags, tagOf(g.Name(groupNode(folderGroup, number))))
		}
		return tags
	})
}

func tagOf(name string) byte { return byte(xxh3.HashString(name)) }

// PlacesNamed returns the files, the project and folders, and the packages that have a name.
func (g *Graph) PlacesNamed(name string) (found []Node) {
	tags, tag := g.nameTags(), tagOf(name)
	for i := 0; ; i++ {
		skipped := bytes.IndexByte(tags[i:], tag)
		if skipped < 0 {
			break
		}
		if i += skipped; i >= g.Len() {
			found = append(found, groupNode(folderGroup, i-g.Len()))
		} else if g.Indexed(index.FileID(i)) {
			found = append(found, NodeOf(index.Symbol{File: index.FileID(i)}))
		}
	}
	found = slices.DeleteFunc(found, func(n Node) bool { return g.Name(n) != name })
	for _, n := range found {
		if !n.InFile() && g.holdsCode(g.FilePath(n)) {
			found = append(found, groupNode(packageGroup, int(n.Symbol().Decl)))
		}
	}
	return found
}
