package configedit

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"github.com/tailscale/hujson"
)

// tomlSyntax handles entries that are tables, under bare keys.
type tomlSyntax struct{}

func (tomlSyntax) decode(text string) (any, error) {
	var root map[string]any
	err := toml.Unmarshal([]byte(text), &root)
	if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := fault.Position()
		err = fmt.Errorf("line %d: %w", line, err)
	}
	return root, err
}

// statement is a table's header, or a key with its value.
type statement struct {
	kind unstable.Kind
	// path leads from the root.
	path       []string
	start, end int
	// value is where a key's value starts, and elements where each of its own does.
	value    int
	elements []int
}

func statements(text string) []statement {
	var parser unstable.Parser
	var all []statement
	var table []string
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		node := parser.Expression()
		s := statement{kind: node.Kind, start: -1}
		for keys := node.Key(); keys.Next(); {
			key := keys.Node()
			if s.path, s.end = append(s.path, string(key.Data)), int(key.Raw.Offset+key.Raw.Length); s.start < 0 {
				s.start = int(key.Raw.Offset)
			}
		}
		if node.Kind == unstable.KeyValue {
			s.path, s.value, s.end = slices.Concat(table, s.path), skip(text, s.end, spaces+"="), int(node.Raw.Offset+node.Raw.Length)
			for children := node.Value().Children(); children.Next(); {
				s.elements = append(s.elements, int(children.Node().Raw.Offset))
			}
		} else {
			table = s.path
		}
		all = append(all, s)
	}
	return all
}

func hasPrefix(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}

func tomlPair(key, value string) string { return key + " = " + value }

func (tomlSyntax) add(text string, p Place, value string) iter.Seq[string] {
	for _, s := range statements(text) {
		// No header may extend a value in brackets.
		if s.kind == unstable.KeyValue && hasPrefix(p.Keys, s.path) {
			return addInline(text, s.value, inside(inline(ordered(p.nest(len(s.path), value)), tomlPair)))
		}
	}
	lines := "[" + p.String() + "]"
	if p.isItem() {
		lines = "[" + lines + "]"
	}
	for _, member := range ordered(value).(*hujson.Object).Members {
		lines += "\n" + tomlPair(nameOf(member), inline(member.Value.Value, tomlPair))
	}
	return propose(AppendParagraph(text, lines+"\n"))
}

func (tomlSyntax) cut(text string, keys []string, item int) iter.Seq[string] {
	// A run is statements of the entry with no other between them.
	var runs []statement
	current, running := whole, false
	for _, s := range statements(text) {
		if s.kind == unstable.KeyValue && hasPrefix(keys, s.path) && (item != whole || len(s.path) < len(keys)) {
			return cutFromBrackets(text, s)
		}
		if s.kind == unstable.ArrayTable && slices.Equal(s.path, keys) {
			current++
		}
		belongs := hasPrefix(s.path, keys) && current == item
		if belongs && running && s.kind == unstable.KeyValue {
			runs[len(runs)-1].end = s.end
		} else if belongs {
			runs = append(runs, s)
		}
		running = belongs
	}
	for _, run := range slices.Backward(runs) {
		text = CutParagraph(text, run.start, run.end)
	}
	return propose(text)
}

func cutFromBrackets(text string, s statement) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, start := range s.elements {
			for shorter := range cutInline(text, start) {
				if !yield(shorter) {
					return
				}
			}
		}
	}
}

// prune has nothing to do, as a header implies the tables above it.
func (tomlSyntax) prune(string, []string) iter.Seq[string] { return propose() }
