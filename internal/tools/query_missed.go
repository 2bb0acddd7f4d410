package tools

import (
	"path"

	"goshawk/internal/cypher"
	"goshawk/internal/cypher/memgraph"
	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/source"
)

// missedGraph holds the files that are not wholly indexed, and the folders above them.
func missedGraph(s *index.Snapshot) cypher.Graph {
	g := &memgraph.Graph{}
	// Named even if nothing was missed, so that a right query gets no note.
	*g.Schema() = cypher.Schema{
		Labels:         []cypher.Kind{{Name: graph.ProjectLabel}, {Name: graph.FolderLabel}, {Name: graph.FileLabel}},
		EdgeTypes:      []cypher.Kind{{Name: graph.ContainsFolder.String()}, {Name: graph.ContainsFile.String()}},
		NodeProperties: []string{"name", "qualified_name", "file_path", "status", "reason", "line"},
		Key:            "qualified_name",
	}
	root := g.AddNode([]string{graph.ProjectLabel}, memgraph.Properties{"name": path.Base(s.Root()), "qualified_name": "./"})
	folders := map[string]cypher.Node{"": root}
	var folderAt func(string) cypher.Node
	folderAt = func(folder string) cypher.Node {
		n, known := folders[folder]
		if !known {
			n = g.AddNode([]string{graph.FolderLabel}, memgraph.Properties{"name": path.Base(folder), "qualified_name": folder + "/", "file_path": folder})
			g.AddEdge(folderAt(source.Parent(folder)), graph.ContainsFolder.String(), n, nil)
			folders[folder] = n
		}
		return n
	}
	for _, info := range flawedFiles(s) {
		gap := coverageOf(info)
		properties := memgraph.Properties{
			"name": path.Base(gap.Path), "qualified_name": gap.Path, "file_path": gap.Path, "status": gap.Status, "reason": gap.Reason,
		}
		if info.GapLine > 0 {
			properties["line"] = int64(info.GapLine)
		}
		g.AddEdge(folderAt(source.Parent(gap.Path)), graph.ContainsFile.String(), g.AddNode([]string{graph.FileLabel}, properties), nil)
	}
	return g
}
