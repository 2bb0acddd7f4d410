package lang_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"goshawk/internal/lang"
	"goshawk/internal/lang/sitter"
)

// TestCondensedTextGivesTheSameTree adds what looks like comments and indentation to the samples, inside strings too.
func TestCondensedTextGivesTheSameTree(t *testing.T) {
	pieces := strings.Split("\n    |\n\t\t|\n  // a b\n|\n  # a b\n|\n/* a\n * b */|\n/* a /* b */ c */|\n/**/|\n/*/ a */|\n/// a\n|\n//! a\n|"+
		"\n// a */ b\n|\n// a ?> b <?php\n|\n// a \\\n b\n|\n// a\u2028b\n|\n// a\r\n|\n// a \" b\n|`\n  // ${a()} `+`\n`|\"\n  # #{a} \"\n", "|")
	random, samples := rand.New(rand.NewPCG(1, 2)), sources(t)
	var parser sitter.Parser
	defer parser.Close()
	for _, language := range lang.All() {
		g, texts := language.Grammar(), samples[language]
		if g == nil || g.LineComment == "" || len(texts) == 0 {
			continue
		}
		for range 150 {
			text := texts[random.IntN(len(texts))]
			at := random.IntN(len(text))
			for random.IntN(20) > 0 && at < len(text) && text[at] > ' ' {
				at++
			}
			text = slices.Concat(text[:at], []byte(pieces[random.IntN(len(pieces))]), text[at:])
			want := appendNodes(nil, parser.Parse(g, text).Root)
			if got := appendNodes(nil, parser.ParseCondensed(g, text).Root); !slices.Equal(got, want) {
				t.Fatalf("%s: the trees differ for\n%s", language.ID, text)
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
