package main

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"goshawk/internal/cypher"
)

// notation writes values one way only, so that equal values have equal text. It
// reads the kit's expected values by itself, without the engine under test.
type notation struct{ sortsLists bool }

func (n notation) write(v cypher.Value) string {
	switch v := v.(type) {
	case nil:
		return "null"
	case string:
		return strconv.Quote(v)
	case float64:
		return fmt.Sprintf("float(%v)", v+0) // adding 0 makes -0 into 0
	case cypher.NonFinite:
		return n.write(float64(v))
	case []cypher.Value:
		elements := mapped(v, n.write)
		if n.sortsLists {
			slices.Sort(elements)
		}
		return "[" + strings.Join(elements, ", ") + "]"
	case map[string]cypher.Value:
		var fields []string
		for key, value := range v {
			fields = append(fields, key+": "+n.write(value))
		}
		slices.Sort(fields)
		return "{" + strings.Join(fields, ", ") + "}"
	case cypher.NodeRecord:
		return fmt.Sprintf("(%q %s)", slices.Sorted(slices.Values(v.Labels)), n.write(v.Properties))
	case cypher.EdgeRecord:
		return fmt.Sprintf("[:%s %s]", v.Type, n.write(v.Properties))
	case cypher.PathRecord:
		parts := mapped(v.Nodes, func(node cypher.NodeRecord) string { return n.write(node) })
		for i, edge := range v.Edges {
			parts = append(parts, fmt.Sprintf("%s forward=%t", n.write(edge), edge.ID.From == v.Nodes[i].ID))
		}
		return "<" + strings.Join(parts, " ") + ">"
	}
	return fmt.Sprint(v)
}

func (n notation) rewrite(cell string) string {
	r := reader{tokens: tokenize(cell)}
	return n.write(r.value())
}

var tokenPattern = regexp.MustCompile(`(?s)'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|` + "`[^`]*`" + `|//[^\n]*|<-|->|\.\.|<>|<=|>=|-?\d*\.?\d+(?:[eE][-+]?\d+)?|\w+|\S`)

func tokenize(text string) []string {
	return slices.DeleteFunc(tokenPattern.FindAllString(text, -1), func(t string) bool { return strings.HasPrefix(t, "//") })
}

// reader walks the tokens of an expected value or a set-up statement.
type reader struct{ tokens []string }

func (r *reader) at(token string) bool { return len(r.tokens) > 0 && r.tokens[0] == token }

func (r *reader) next() string {
	token := r.tokens[0]
	r.tokens = r.tokens[1:]
	return token
}

func (r *reader) accept(token string) bool {
	found := r.at(token)
	if found {
		r.next()
	}
	return found
}

func (r *reader) name() string { return strings.Trim(r.next(), "`") }

func (r *reader) labels() []string {
	var labels []string
	for r.accept(":") {
		labels = append(labels, r.name())
	}
	return labels
}

func (r *reader) value() cypher.Value {
	switch {
	case r.at("{"):
		return r.properties()
	case r.at("("):
		return r.node()
	case r.at("[") && r.tokens[1] == ":":
		return r.edge()
	case r.accept("<"):
		return r.path()
	case r.accept("["):
		list := []cypher.Value{}
		for !r.accept("]") {
			list = append(list, r.value())
			r.accept(",")
		}
		return list
	}
	return scalar(r.next())
}

func scalar(token string) cypher.Value {
	if token[0] == '\'' {
		return strings.NewReplacer(`\\`, `\`, `\'`, `'`).Replace(token[1 : len(token)-1])
	}
	if n, err := strconv.ParseInt(token, 10, 64); err == nil {
		return n
	}
	if f, err := strconv.ParseFloat(token, 64); err == nil {
		return f
	}
	value, known := map[string]cypher.Value{"null": nil, "true": true, "false": false}[token]
	if !known {
		panic("cannot read the expected value " + token)
	}
	return value
}

func (r *reader) properties() map[string]cypher.Value {
	properties := map[string]cypher.Value{}
	if !r.accept("{") {
		return properties
	}
	for !r.accept("}") {
		key := r.name()
		r.accept(":")
		properties[key] = r.value()
		r.accept(",")
	}
	return properties
}

func (r *reader) node() cypher.NodeRecord {
	r.accept("(")
	defer r.accept(")")
	return cypher.NodeRecord{Labels: r.labels(), Properties: r.properties()}
}

func (r *reader) edge() cypher.EdgeRecord {
	r.accept("[")
	defer r.accept("]")
	return cypher.EdgeRecord{Type: r.labels()[0], Properties: r.properties()}
}

// path gives every node the ID 0, so an edge points forward if it starts at 0.
func (r *reader) path() cypher.PathRecord {
	path := cypher.PathRecord{Nodes: []cypher.NodeRecord{r.node()}}
	for !r.accept(">") {
		backward := r.next() == "<-"
		edge := r.edge()
		if r.next(); backward {
			edge.ID.From = 1
		}
		path.Edges, path.Nodes = append(path.Edges, edge), append(path.Nodes, r.node())
	}
	return path
}
