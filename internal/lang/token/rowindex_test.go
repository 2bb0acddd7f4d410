package token

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"goshawk/internal/facts"
)

// nearMatches writes statements that follow a row's patterns, with some parts left out or replaced.
func nearMatches(c *Compiled, random *rand.Rand) []byte {
	fillers := []string{"a", "a", "a", "B", "a.b", "if", "12", `"s"`, "(x, y)", "[x]", "{ x }", "<T>", ";", "\n"}
	var text []byte
	for range 6 {
		for _, r := range c.rules {
			for _, e := range r.pattern {
				switch a := e.atoms[random.IntN(len(e.atoms))]; {
				case a.op <= atCut, e.negated, e.optional && random.IntN(2) == 0:
					continue
				case a.op == aLiteral && random.IntN(12) > 0:
					text = append(text, a.text...)
				default:
					text = append(text, fillers[random.IntN(len(fillers))]...)
				}
				text = append(text, " "[:min(random.IntN(8), 1)]...)
			}
			text = append(text, []string{"\n", ";\n"}[random.IntN(2)]...)
		}
	}
	return text
}

func encodedFacts(c *Compiled, text []byte) []byte {
	var b facts.Builder
	b.Reset(text)
	c.Read(&b)
	return b.Finish().AppendImage(nil)
}

func TestIndexLeavesOutNoRuleThatMatches(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, row := range Rows() {
		c, err := row.Compile()
		if err != nil {
			t.Fatal(err)
		}
		text := nearMatches(c, random)
		indexed := encodedFacts(c, text)
		for _, x := range c.indexes {
			for n := range x.rules {
				everywhere := filing{ruleIndex: x, bit: 1 << n}
				everywhere.pattern(nil)
			}
		}
		if !bytes.Equal(indexed, encodedFacts(c, text)) {
			t.Errorf("%s: trying every rule at every token gives other facts", row.Name)
		}
	}
}

func TestWordInTwoListsKeepsOneKind(t *testing.T) {
	for range 20 {
		c, err := Row{Text: "keywords catch"}.Compile()
		if err != nil {
			t.Fatal(err)
		}
		if s := c.syntax; s.terms[s.symbolOf([]byte("catch"), 0, len("catch"))].kind != kwBranch {
			t.Fatal("catch is no branch")
		}
	}
}

func TestRowWithTooManyWordsIsRefused(t *testing.T) {
	var text strings.Builder
	text.WriteString("skip: w")
	for n := range maxSymbols {
		fmt.Fprintf(&text, "|w%d", n)
	}
	if _, err := (Row{Text: text.String()}).Compile(); err == nil || !strings.Contains(err.Error(), "different words") {
		t.Errorf("got %v", err)
	}
}
