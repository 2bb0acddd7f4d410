package lang_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"goshawk/internal/lang"
	"goshawk/internal/lang/java"
	"goshawk/internal/lang/php"
	"goshawk/internal/lang/ruby"
	"goshawk/internal/lang/rust"
	"goshawk/internal/lang/script"
	"goshawk/internal/lang/sitter"
)

// TestCondensedTextGivesTheSameTree adds what looks like comments and indentation to the samples, inside strings too.
func TestCondensedTextGivesTheSameTree(t *testing.T) {
	pieces := strings.Split("\n    |\n\t\t|\n  // a b\n|\n  # a b\n|\n/* a\n * b */|\n/* a /* b */ c */|\n/**/|\n/*/ a */|\n/// a\n|\n//! a\n|"+
		"\n// a */ b\n|\n// a ?> b <?php\n|\n// a \\\n b\n|\n// a\u2028b\n|\n// a\r\n|\n// a \" b\n|`\n  // ${a()} `+`\n`|\"\n  # #{a} \"\n", "|")
	random, samples := rand.New(rand.NewPCG(1, 2)), sources(t)
	var parser sitter.Parser
	defer parser.Close()
	for id, g := range map[string]*sitter.Grammar{"typescript": script.TypeScript(), "javascript": script.JavaScript(),
		"java": java.Grammar(), "php": php.Grammar(), "ruby": ruby.Grammar(), "rust": rust.Grammar()} {
		texts := samples[lang.ByID(id)]
		for range 150 {
			text := texts[random.IntN(len(texts))]
			at := random.IntN(len(text))
			for random.IntN(20) > 0 && at < len(text) && text[at] > ' ' {
				at++
			}
			text = slices.Concat(text[:at], []byte(pieces[random.IntN(len(pieces))]), text[at:])
			want := appendNodes(nil, parser.Parse(g, text).Root)
			if got := appendNodes(nil, parser.ParseCondensed(g, text).Root); !slices.Equal(got, want) {
				t.Fatalf("%s: the trees differ for\n%s", id, text)
			}
		}
	}
}

type flatNode struct {
	kind       string
	start, end uint32
}

func appendNodes(nodes []flatNode, n sitter.Node) []flatNode {
	nodes = append(nodes, flatNode{n.Kind(), n.Start(), n.End()})
	for c := range n.Tokens() {
		nodes = appendNodes(nodes, c)
	}
	return nodes
}
