package codegraph

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"goshawk/internal/cypher"
	"goshawk/internal/graph"
	"goshawk/internal/index"
)

func (a *adapter) Indexed(lookup cypher.Lookup) bool {
	return lookup.Property == "file_path" || lookup.Property == "qualified_name" || lookup.Property == "name" && !lookup.Prefix
}

func (a *adapter) Seek(lookup cypher.Lookup, yield func(cypher.Node) bool) bool {
	found := false
	if !a.seekCode(lookup, func(n cypher.Node) bool { found = true; return yield(n) }) {
		return false
	}
	if found && lookup.Property == a.schema.Key && !lookup.Prefix {
		return true // which spares building the layers
	}
	for n := range a.reader.LayerNodes(lookup.Label) {
		text, _ := a.properties[lookup.Property](a.reader, n).(string)
		if (text == lookup.Text || lookup.Prefix && strings.HasPrefix(text, lookup.Text)) && !yield(cypher.Node(n)) {
			return false
		}
	}
	return true
}

func (a *adapter) seekCode(lookup cypher.Lookup, yield func(cypher.Node) bool) bool {
	g, text := a.reader.Graph, lookup.Text
	switch {
	case lookup.Property == "name":
		return yieldAll(slices.Values(appendPlacesNamed(g.Named(text), g, text)), yield)
	case lookup.Property == "file_path" && lookup.Prefix:
		return yieldAll(g.NodesWithPrefix(text, ""), yield)
	case lookup.Property == "file_path":
		if file, found := g.Find(text); found {
			return yieldAll(g.NodesIn(file, ""), yield)
		}
		return yieldAll(slices.Values(appendPlacesNamed(nil, g, path.Base(text))), yield)
	case lookup.Prefix:
		return yieldAll(g.NodesWithPrefix(pathPrefixOf(text), ""), yield)
	}
	n, found := g.ByQualifiedName(text)
	return !found || yield(cypher.Node(n))
}

// pathPrefixOf returns what a node's path starts with if its qualified name starts with text.
func pathPrefixOf(text string) string {
	text, _, _ = strings.Cut(text, ":")
	if text = strings.TrimSuffix(text, "/"); text == "." { // the root is "./"
		return ""
	}
	return text
}

// places finds files and folders by name, which the index does only for
// declarations. It scans a byte of each name's hash: that is quick to build,
// and takes microseconds to search.
type places struct {
	nodes []graph.Node
	tags  []byte
}

func tagOf(name string) byte { return byte(xxh3.HashString(name)) }

func appendPlacesNamed(dst []graph.Node, g *graph.Graph, name string) []graph.Node {
	type key struct{}
	all := index.Memo(g.Snapshot, key{}, func() (all places) {
		for _, label := range []string{graph.FileLabel, graph.ProjectLabel, graph.FolderLabel, graph.PackageLabel} {
			for n := range g.Nodes(label) {
				all.nodes, all.tags = append(all.nodes, n), append(all.tags, tagOf(g.Name(n)))
			}
		}
		return all
	})
	for i, tag := 0, tagOf(name); ; i++ {
		skipped := bytes.IndexByte(all.tags[i:], tag)
		if skipped < 0 {
			return dst
		}
		if i += skipped; g.Name(all.nodes[i]) == name {
			dst = append(dst, all.nodes[i])
		}
	}
}
