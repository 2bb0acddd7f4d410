package codegraph_test

import (
	"fmt"
	"strings"
	"testing"

	"goshawk/internal/cypher"
	"goshawk/internal/cypher/codegraph"
	"goshawk/internal/project/projecttest"
)

const program = `
-- go.mod --
module example.test
-- main.go --
package main

import "example.test/store"

func main() {
	store.Open()
	store.Open()
}
-- store/store.go --
package store

type store struct{}

func (s store) close() {}

func Open() { store{}.close() }
-- store/store_test.go --
package store

func TestOpen() { Open() }
-- store.md --
# Open

## How to: store
-- .config/store/a:b.py --
def store(): pass
`

func ask(t *testing.T, graph cypher.Graph, query string) string {
	t.Helper()
	result, err := cypher.Run(t.Context(), graph, query, cypher.Options{})
	if err != nil {
		t.Fatalf("%s: %v", query, err)
	}
	var rows []string
	for _, row := range result.Rows {
		rows = append(rows, cypher.Format(row))
	}
	return strings.Join(append(rows, result.Notes...), "\n")
}

// Adding an empty string to a property hides it from the planner, which then scans.
func TestIndexesFindWhatAScanFinds(t *testing.T) {
	graph := codegraph.Of(projecttest.Snapshot(t, program))
	for _, property := range []string{"name", "qualified_name", "file_path"} {
		for _, operator := range []string{"=", "STARTS WITH"} {
			query := `MATCH (m) UNWIND range(0, size(m.%[1]s)) AS length WITH DISTINCT left(m.%[1]s, length) AS text
				MATCH (n) WHERE n.%[1]s %[2]s text RETURN text, n ORDER BY text, n`
			sought := ask(t, graph, fmt.Sprintf(query, property, operator))
			if scanned := ask(t, graph, fmt.Sprintf(query, property, "+ '' "+operator)); sought != scanned || sought == "" {
				t.Errorf("%s %s: the index gives\n%s\nand a scan\n%s", property, operator, sought, scanned)
			}
		}
	}
}

func TestAnEdgeIsTheSameFromBothEnds(t *testing.T) {
	graph := codegraph.Of(projecttest.Snapshot(t, program))
	out := ask(t, graph, "MATCH (a) WITH a MATCH (a)-[r]->(b) RETURN a, r, b ORDER BY r")
	if in := ask(t, graph, "MATCH (b) WITH b MATCH (a)-[r]->(b) RETURN a, r, b ORDER BY r"); in != out {
		t.Errorf("outgoing:\n%s\nincoming:\n%s", out, in)
	}
}

func TestCallersWithTheirLines(t *testing.T) {
	graph := codegraph.Of(projecttest.Snapshot(t, program))
	got := ask(t, graph, "MATCH (a)-[c:CALLS]->({name: 'Open'}) RETURN a, a.lines, a.is_test, c.line, c.lines, c.strategy ORDER BY a")
	want := `[(:Function main.go::main), 4, false, 6, [6, 7], "import"]
[(:Function store/store_test.go::TestOpen), 1, true, 3, [3], "scope"]`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
