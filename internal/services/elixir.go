package services

import (
	"regexp"
	"strings"
	"sync"

	"goshawk/internal/facts"
)

var elixirToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)""".*?"""|"(?:[^"\\]|\\.)*"|#[^\n]*|:\*|:?[\w.?!]+(?::\s)?|[\[\],\n]`)
})

// elixirReader lowers the macro calls of a Phoenix router, which the index keeps no arguments of.
// Strings, atoms and the names of modules all become strings, and a do block an anonymous function.
type elixirReader struct {
	facts.Builder
	tokens [][]int
}

func readElixirCalls(text []byte) *facts.File {
	r := &elixirReader{tokens: elixirToken().FindAllIndex(text, -1)}
	r.Reset(text)
	for len(r.tokens) > 0 {
		r.block()
	}
	return r.Finish()
}

func (r *elixirReader) peek() string {
	for len(r.tokens) > 0 {
		if token := string(r.Source[r.tokens[0][0]:r.tokens[0][1]]); token[0] != '#' {
			return token
		}
		r.tokens = r.tokens[1:]
	}
	return ""
}

func (r *elixirReader) take() string {
	token := r.peek()
	r.tokens = r.tokens[min(1, len(r.tokens)):]
	return token
}

// maxElixirDepth bounds the blocks and lists inside one another.
const maxElixirDepth = 50

// block reads statements up to an end.
func (r *elixirReader) block() {
	for r.peek() != "" {
		at := uint32(r.tokens[0][0])
		name := r.take()
		if name == "end" {
			return
		} else if name == "\n" {
			continue
		}
		args := r.items("\n", 0)
		if r.peek() == "do" || r.peek() == "fn" {
			if r.take(); r.Depth() < maxElixirDepth {
				r.OpenLambda()
				r.block()
				args = append(args, r.Close(at))
			}
		}
		r.Invoke(facts.Call, r.FreeName(r.Intern(name)), args, at)
	}
}

// items reads values up to a closer, or a word that opens or ends a block.
func (r *elixirReader) items(closer string, depth int) (items []facts.ExprID) {
	var label facts.Str
	for continues := true; ; {
		token := r.peek()
		if token == "" || token == "do" || token == "fn" || token == "end" || token == closer && (closer == "]" || !continues || items == nil && label == 0) {
			return items
		}
		r.take()
		var item facts.ExprID
		switch name, isLabel := strings.CutSuffix(strings.TrimSpace(token), ":"); {
		case token == "," || token == "\n" || token == "]":
			continues = continues || token == ","
			continue
		case token == "[" && depth < maxElixirDepth:
			item = r.Apply(facts.Tuple, 0, r.items("]", depth+1)...)
		case isLabel:
			label, continues = r.Intern(name), true
			continue
		case !strings.Contains(token, "#{") && (token[0] < 'a' || token[0] > 'z'):
			item = r.Quote("string", strings.Trim(strings.TrimPrefix(token, ":"), `"`))
		}
		if label != 0 {
			item = r.Add(facts.Expr{Op: facts.Named, Name: label, X: item})
		}
		items, label, continues = append(items, item), 0, false
	}
}
