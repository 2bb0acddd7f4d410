package codegraph

import (
	"path"
	"slices"
	"strings"

	"goshawk/internal/cypher"
)

func (a *adapter) Indexed(lookup cypher.Lookup) bool {
	return lookup.Property == "file_path" || lookup.Property == "qualified_name" || lookup.Property == "name" && !lookup.Prefix
}

func (a *adapter) Seek(lookup cypher.Lookup, yield func(cypher.Node) bool) bool {
	found := false
	if !a.seekCode(lookup, func(n cypher.Node) bool { found = true; return yield(n) }) {
		return false
	}
	isKey := lookup.Property == a.schema.Key && !lookup.Prefix
	needsCode := lookup.EdgeTypes != nil && !typeSetOf(lookup.EdgeTypes).TouchesLayers()
	if found && (isKey || needsCode) {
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
		return yieldAll(slices.Values(append(g.Named(text), g.PlacesNamed(text)...)), yield)
	case lookup.Property == "file_path" && lookup.Prefix:
		return yieldAll(g.NodesWithPrefix(text, ""), yield)
	case lookup.Property == "file_path":
		if file, found := g.Find(text); found {
			return yieldAll(g.NodesIn(file, ""), yield)
		}
		return yieldAll(slices.Values(g.PlacesNamed(path.Base(text))), yield)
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
