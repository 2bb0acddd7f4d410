package cypher_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"goshawk/internal/cypher"
	"goshawk/internal/cypher/memgraph"
)

func asError(t *testing.T, err error) *cypher.Error {
	t.Helper()
	failure, ok := errors.AsType[*cypher.Error](err)
	if !ok {
		t.Fatalf("got %v, want a *cypher.Error", err)
	}
	return failure
}

// ring joins each of its nodes to the next few.
func ring(nodes, degree int) *memgraph.Graph {
	g := &memgraph.Graph{}
	g.Schema().Key = "id"
	for i := range nodes {
		g.AddNode([]string{"N"}, memgraph.Properties{"id": int64(i), "name": fmt.Sprint("n", i)})
	}
	for i := range nodes * degree {
		g.AddEdge(cypher.Node(i%nodes), "E", cypher.Node((i+1+i/nodes)%nodes), nil)
	}
	return g
}

func TestRunawayQueriesStop(t *testing.T) {
	const memory, nesting = "memory limit of 1 MiB", "nested more than 200 deep"
	graph := ring(12_000, 2)
	for query, want := range map[string]string{
		"MATCH (a), (b) RETURN a.id, b.id ORDER BY a.id":                 memory,
		"MATCH (a), (b) RETURN collect(b)[0]":                            memory,
		"MATCH (a), (b) WITH DISTINCT a, b RETURN count(*)":              memory,
		"MATCH (a), (b) RETURN a.name, b.name, count(*)":                 memory,
		"MATCH (a), (b) RETURN a":                                        memory,
		"RETURN size(range(-9223372036854775808, 9223372036854775807))":  memory,
		"RETURN size([x IN range(1, 999) | range(1, 999)])":              memory,
		"RETURN size(reduce(s = 'x', x IN range(1, 99) | s + s))":        memory,
		"RETURN size(reduce(l = [], x IN range(1, 99) | [l, l]))":        memory,
		"RETURN reduce(s = 'xx', x IN range(1, 9) | replace(s, 'x', s))": memory,
		"RETURN size(reduce(l = [], x IN range(1, 999) | [l]))":          nesting,
		"RETURN " + strings.Repeat("(", 9999):                            nesting,
		"RETURN " + strings.Repeat("NOT ", 9999):                         nesting,
		"RETURN 1" + strings.Repeat("+1", 9999):                          nesting,
		"RETURN " + strings.Repeat("EXISTS { RETURN ", 999):              nesting,
		"RETURN 1" + strings.Repeat(" ", 300_000):                        "longer than 256 KiB",
		"MATCH ()" + strings.Repeat("-->()", 200) + " RETURN 1":          "at most 200 nodes and relationships",
		"MATCH (a {id: 0})-[*20000..]->(b) RETURN count(*)":              "beyond 10000 relationships",
	} {
		_, err := cypher.Run(t.Context(), graph, query, cypher.Options{Limits: cypher.Limits{Memory: 1 << 20}})
		if got := asError(t, err).Message; !strings.Contains(got, want) {
			t.Errorf("%.70s: got %q, want %q", query, got, want)
		}
	}
}

func TestTimeLimitAndCancellation(t *testing.T) {
	const endless = "MATCH (a), (b), (c), (d), (e) RETURN count(*)"
	graph := ring(1000, 1)
	_, err := cypher.Run(t.Context(), graph, endless, cypher.Options{Limits: cypher.Limits{Time: 10 * time.Millisecond}})
	if got := asError(t, err).Message; !strings.Contains(got, "time limit of 10ms") {
		t.Error(got)
	}
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(10*time.Millisecond, cancel)
	_, err = cypher.Run(ctx, graph, endless, cypher.Options{})
	if got := asError(t, err).Message; !strings.Contains(got, "cancelled") {
		t.Error(got)
	}
}

func TestStreamingQueriesHoldLittle(t *testing.T) {
	graph := ring(12_000, 3)
	for query, want := range map[string]string{
		"MATCH ()-->() RETURN count(*)":                                                    "36000\n",
		"MATCH (a), (b), (c) RETURN c.id LIMIT 1":                                          "0\n",
		"MATCH (a)-->(b) RETURN a.id, b.id ORDER BY a.id DESC, b.id LIMIT 1":               "11999 0\n",
		"MATCH (a)-->(b) RETURN b.id, b.name, count(a) AS n ORDER BY n DESC, b.id LIMIT 1": "0 n0 3\n",
		"MATCH (a:N)-->(b) WITH b, count(DISTINCT a) AS n RETURN max(n), count(*)":         "3 12000\n",
		"MATCH (b) OPTIONAL MATCH (a)-->(b) WITH b, collect(a) AS l RETURN sum(size(l))":   "36000\n",
	} {
		got := describe(cypher.Run(t.Context(), graph, query, cypher.Options{Limits: cypher.Limits{Memory: 8 << 10}}))
		if got != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
}

func TestDistinctEndsAreFoundWithoutListingPaths(t *testing.T) {
	got := describe(cypher.Run(t.Context(), ring(500, 3), "MATCH ({id: 0})-[*]->(b) RETURN count(DISTINCT b)", cypher.Options{}))
	if got != "500\n" {
		t.Error(got)
	}
}
