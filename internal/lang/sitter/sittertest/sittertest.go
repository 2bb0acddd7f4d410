// Package sittertest helps to write and test the tables of a sitter.Grammar.
package sittertest

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	treesitter "github.com/tree-sitter/go-tree-sitter"

	"goshawk/internal/lang/sitter"
)

// Check fails if a table names a kind that the grammar lacks. When the
// environment variable SYNTAX_TREE names a file, it also prints that file's tree.
func Check(t *testing.T, g *sitter.Grammar) {
	t.Helper()
	language := treesitter.NewLanguage(g.Language())
	for _, kind := range slices.Concat(g.Comments, g.Blanks, g.Wrappers, slices.Collect(maps.Keys(g.Rules)), slices.Collect(maps.Keys(g.Types))) {
		if language.IdForNodeKind(kind, true) == 0 {
			t.Errorf("the grammar has no kind %q", kind)
		}
	}
	if path := os.Getenv("SYNTAX_TREE"); path != "" {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		t.Log("\n" + Dump(g, text))
	}
}

// Dump returns the syntax tree of a text, a node to a line, with the text of each leaf.
func Dump(g *sitter.Grammar, text []byte) string {
	var parser sitter.Parser
	defer parser.Close()
	var out strings.Builder
	dump(&out, parser.Parse(g, text).Root, text, "")
	return out.String()
}

func dump(out *strings.Builder, n sitter.Node, text []byte, indent string) {
	out.WriteString(indent)
	if n.Role() != "" {
		out.WriteString(n.Role() + ": ")
	}
	if n.IsNamed() {
		out.WriteString(n.Kind() + " ")
	}
	children := slices.Collect(n.Tokens())
	if len(children) == 0 {
		fmt.Fprintf(out, "%q", text[n.Start():n.End()])
	}
	out.WriteByte('\n')
	for _, c := range children {
		dump(out, c, text, indent+"  ")
	}
}
