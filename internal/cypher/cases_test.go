package cypher_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"goshawk/internal/cypher"
	"goshawk/internal/cypher/memgraph"
)

// sample is a small program's graph:
//
//	main -> serve -> parse -> lex, main -> parse, serve -> retry -> serve, TestLex -> lex
func sample() *memgraph.Graph {
	g := &memgraph.Graph{Indexes: []string{"name", "file_path"}}
	nodes := map[string]cypher.Node{}
	for i, spec := range []string{
		"Function main cmd/main.go", "Method serve web/server.go", "Function retry web/server.go", "Function parse text/parse.go",
		"Function lex text/parse.go", "Function TestLex text/lex_test.go", "Struct Server web/server.go",
	} {
		fields := strings.Fields(spec)
		nodes[fields[1]] = g.AddNode(fields[:1], memgraph.Properties{
			"name": fields[1], "file_path": fields[2], "qualified_name": fields[2] + "::" + fields[1], "lines": int64(10 * (i + 1)),
		})
	}
	for i, spec := range []string{
		"main CALLS serve", "serve CALLS parse", "parse CALLS lex", "main CALLS parse", "serve CALLS retry", "retry CALLS serve",
		"TestLex CALLS lex", "Server DEFINES_METHOD serve", "lex SIMILAR_TO parse",
	} {
		fields := strings.Fields(spec)
		g.AddEdge(nodes[fields[0]], fields[1], nodes[fields[2]], memgraph.Properties{"line": int64(i + 1)})
	}
	g.Schema().Key = "qualified_name"
	g.Schema().EdgeTypes[2].OnRequest = true
	return g
}

type testCase struct{ query, want string }

// readCases reads testdata/*.txt: blocks of a query, a line "--", and the
// answer. Lines that start with # are comments.
func readCases(t testing.TB) []testCase {
	files, _ := filepath.Glob("testdata/*.txt")
	var cases []testCase
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for block := range strings.SplitSeq(strings.TrimSpace(string(text)), "\n\n") {
			if query, want, ok := strings.Cut(block+"\n", "\n--\n"); ok {
				cases = append(cases, testCase{query, want})
			} else if !strings.HasPrefix(block, "#") {
				t.Fatalf("%s: no answer for %s", file, block)
			}
		}
	}
	if len(cases) == 0 {
		t.Fatal("no cases")
	}
	return cases
}

func describe(result *cypher.Result, err error) string {
	if err != nil {
		return fmt.Sprintln("error:", err)
	}
	var text strings.Builder
	for _, row := range result.Rows {
		fmt.Fprintln(&text, row...)
	}
	for _, note := range result.Notes {
		fmt.Fprintln(&text, "note:", note)
	}
	return text.String()
}

func TestCases(t *testing.T) {
	graph := sample()
	params := map[string]cypher.Value{"name": "lex", "names": []cypher.Value{"lex", "main"}}
	for _, c := range readCases(t) {
		if got := describe(cypher.Run(t.Context(), graph, c.query, cypher.Options{Params: params})); got != c.want {
			t.Errorf("%s\ngot:\n%swant:\n%s", c.query, got, c.want)
		}
	}
}

func TestWindowKeepsSomeRowsAndCountsAll(t *testing.T) {
	for query, want := range map[string]string{
		"UNWIND range(1, 9) AS x RETURN x":                                           "[[3] [4]] 9",
		"UNWIND range(1, 9) AS x RETURN x ORDER BY -x":                               "[[7] [6]] 9",
		"UNWIND range(1, 9) AS x RETURN x ORDER BY -x SKIP 1 LIMIT 6":                "[[6] [5]] 6",
		"UNWIND range(1, 9) AS x RETURN DISTINCT x % 5":                              "[[3] [4]] 5",
		"RETURN 0 AS x UNION ALL UNWIND range(1, 9) AS x RETURN x ORDER BY x DESC":   "[[8] [7]] 10",
		"RETURN 9 AS x UNION UNWIND range(1, 18) AS y RETURN y / 2 AS x ORDER BY -x": "[[7] [6]] 10",
	} {
		result, err := cypher.Run(t.Context(), sample(), query, cypher.Options{Offset: 2, MaxRows: 2})
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(result.Rows, result.Total); got != want {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
}

// FuzzQuery checks that any text is answered or refused with a place in it.
func FuzzQuery(f *testing.F) {
	for _, c := range readCases(f) {
		f.Add(c.query)
	}
	graph := sample()
	options := cypher.Options{Limits: cypher.Limits{Time: 200 * time.Millisecond, Memory: 1 << 20}}
	f.Fuzz(func(t *testing.T, query string) {
		result, err := cypher.Run(t.Context(), graph, query, options)
		if err == nil {
			for _, row := range result.Rows {
				if len(row) != len(result.Columns) {
					t.Errorf("%d values under %d columns", len(row), len(result.Columns))
				}
			}
		} else if line := asError(t, err).Line; line > strings.Count(query, "\n")+1 {
			t.Errorf("%v: the query has no such line", err)
		}
	})
}
