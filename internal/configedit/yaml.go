package configedit

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"
)

type yamlSyntax struct{}

func (yamlSyntax) decode(text string) (value any, err error) {
	err = yaml.Unmarshal([]byte(text), &value)
	return value, err
}

// yamlSpot is as far as some keys lead. At the root, key and parent are nil.
type yamlSpot struct {
	parent, key, value *yaml.Node
	depth              int
}

func descendYAML(text string, keys []string) yamlSpot {
	var root yaml.Node
	_ = yaml.Unmarshal([]byte(text), &root) // it has been decoded
	spot := yamlSpot{value: &root}
	if len(root.Content) > 0 {
		spot.value = root.Content[0]
	}
	for i := 0; spot.depth < len(keys) && spot.value.Kind == yaml.MappingNode && i < len(spot.value.Content); i += 2 {
		if pairs := spot.value.Content; pairs[i].Value == keys[spot.depth] {
			spot, i = yamlSpot{spot.value, pairs[i], pairs[i+1], spot.depth + 1}, -2
		}
	}
	return spot
}

// yamlLineEnd returns where the next line starts for the parser, which knows more line breaks than "\n".
func yamlLineEnd(text string, at int) int {
	i := strings.IndexAny(text[at:], "\n\r\u0085\u2028\u2029")
	if i < 0 {
		return len(text)
	}
	if at += i; strings.HasPrefix(text[at:], "\r\n") {
		return at + 2
	}
	_, size := utf8.DecodeRuneInString(text[at:])
	return at + size
}

func yamlLineStart(text string, node *yaml.Node) (at int) {
	for range node.Line - 1 {
		at = yamlLineEnd(text, at)
	}
	return at
}

func offsetOf(text string, node *yaml.Node) int {
	at := yamlLineStart(text, node)
	for range node.Column - 1 {
		_, size := utf8.DecodeRuneInString(text[at:])
		at += size
	}
	return at
}

func inBrackets(node *yaml.Node) bool { return node != nil && node.Style&yaml.FlowStyle != 0 }

func yamlPair(key, value string) string { return key + ": " + value }

// yamlLines writes a container in block style, but for lists that hold no object.
func yamlLines(container hujson.ValueTrimmed, indent string) (lines string) {
	switch c := container.(type) {
	case *hujson.Object:
		for _, member := range c.Members {
			if value := inline(member.Value.Value, yamlPair); strings.HasPrefix(strings.TrimPrefix(value, "["), "{") {
				lines += indent + nameOf(member) + ":\n" + yamlLines(member.Value.Value, indent+"  ")
			} else {
				lines += indent + yamlPair(nameOf(member), value) + "\n"
			}
		}
	case *hujson.Array:
		for _, item := range c.Elements {
			lines += indent + "- " + strings.TrimLeft(yamlLines(item.Value, indent+"  "), " ")
		}
	case hujson.Literal:
		lines = string(c) + "\n"
	}
	return lines
}

// add puts the entry first in its container, where no comment or block of text can be split from its owner.
func (yamlSyntax) add(text string, p Place, value string) iter.Seq[string] {
	spot := descendYAML(text, p.Keys)
	node, addition := spot.value, ordered(p.nest(spot.depth, value))
	at := offsetOf(text, node)
	switch {
	case inBrackets(node) && (len(node.Content) > 0 || spot.key == nil || inBrackets(spot.parent)):
		return addInline(text, at+strings.IndexAny(text[at:], "[{"), inside(inline(addition, yamlPair)))
	case spot.key == nil:
		lines := yamlLines(addition, strings.Repeat(" ", max(node.Column-1, 0)*min(len(node.Content), 1)))
		return propose(insertLines(text, len(text), lines), insertLines(text, lineStart(text, at), lines))
	}
	key := offsetOf(text, spot.key)
	indent := indentAt(text, key) + "  "
	switch {
	case len(node.Content) > 0:
		// A list starts at its anchor, if it has one, and an item may start below its dash.
		below := lineEnd(text, key)
		return propose(insertLines(text, below, yamlLines(addition, indentAt(text, offsetOf(text, node.Content[0])))),
			insertLines(text, below, yamlLines(addition, indentAt(text, at))))
	case node.ShortTag() == "!!str":
		// One string stands for a list of it.
		return propose(splice(text, back(text, at, spaces), at, "\n"+yamlLines(addition, indent)+indent+"- "))
	case inBrackets(node) || node.Value != "":
		end := at + len(node.Value)
		if inBrackets(node) {
			end = skip(text, at, spaces+"[{")
			if !strings.ContainsAny(text[end:min(end+1, len(text))], "]}") {
				return addInline(text, at, inside(inline(addition, yamlPair)))
			}
			end++
		}
		text = text[:back(text, at, spaces)] + text[end:]
	}
	return propose(insertLines(text, lineEnd(text, key), yamlLines(addition, indent)))
}

func (yamlSyntax) cut(text string, keys []string, item int) iter.Seq[string] {
	spot := descendYAML(text, keys)
	if spot.depth < len(keys) {
		return propose() // it comes from an alias
	}
	container, first := spot.parent, spot.key
	if item != whole && spot.value.Kind == yaml.SequenceNode {
		container, first = spot.value, spot.value.Content[item]
	}
	at := offsetOf(text, first)
	if inBrackets(container) {
		return cutInline(text, at)
	}
	start, end := yamlLineStart(text, first), yamlLineEnd(text, at)
	for next := end; next < len(text); next = yamlLineEnd(text, next) {
		if line := strings.TrimSpace(text[next:yamlLineEnd(text, next)]); line == "" || line[0] == '#' {
			continue
		}
		if skip(text, next, spaces)-next <= skip(text, start, spaces)-start {
			break
		}
		end = yamlLineEnd(text, next)
	}
	return propose(text[:start] + text[end:])
}

func (s yamlSyntax) prune(text string, keys []string) iter.Seq[string] {
	spot := descendYAML(text, keys)
	if spot.depth < len(keys) || len(spot.value.Content) > 0 || inBrackets(spot.parent) {
		return propose()
	}
	if at := offsetOf(text, spot.key); strings.Contains(text[at:lineEnd(text, max(at, offsetOf(text, spot.value)))], "#") || inBrackets(spot.value) {
		return propose()
	}
	return s.cut(text, keys, whole)
}
