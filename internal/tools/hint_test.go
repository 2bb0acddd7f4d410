package tools

import (
	"cmp"
	"testing"
)

func TestHintsForAPerson(t *testing.T) {
	for hint, want := range map[string]string{
		"name them in edge_types to list them":                  "name them in --edge-types to list them",
		"search_graph with name_pattern lists them":             "`goshawk symbols` with --name-pattern lists them",
		"query_graph with graph=missed lists them":              "`goshawk query` with --graph missed lists them",
		"get_architecture (goshawk arch routes) lists them":     "`goshawk arch routes` lists them",
		"notes (search_memory has them); manage_adr, by offset": "notes (`goshawk notes list` has them); `goshawk call manage_adr`, by offset",
		`argument "depth": too deep; pass include_tests=true`:   "--depth: too deep; pass --include-tests",
		`argument "function_name" is missing`:                   "",
		`no symbol "a search_code b" in tools/trace_path.go`:    "",
		`decision "Soft" on delete_project`:                     "",
		"read a file to a depth":                                "",
	} {
		if got := ForPerson(hint, tracePathTool()); got != cmp.Or(want, hint) {
			t.Errorf("%s gives %s", hint, got)
		}
	}
}
