package cypher

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"strconv"
	"strings"
)

// Format writes a value of a Result briefly, in the manner of a query. A node
// is shown by its label and key.
func Format(v Value) string {
	switch v := v.(type) {
	case nil:
		return "null"
	case string:
		return strconv.Quote(v)
	case NonFinite:
		return formatFloat(float64(v))
	case []Value:
		elements := make([]string, len(v))
		for i, element := range v {
			elements[i] = Format(element)
		}
		return "[" + strings.Join(elements, ", ") + "]"
	case map[string]Value:
		fields := sortedKeys(v)
		for i, key := range fields {
			fields[i] = key + ": " + Format(v[key])
		}
		return "{" + strings.Join(fields, ", ") + "}"
	case NodeRecord:
		return fmt.Sprintf("(:%s %v)", strings.Join(v.Labels, ":"), v.Key)
	case EdgeRecord:
		if len(v.Properties) == 0 {
			return "[:" + v.Type + "]"
		}
		return "[:" + v.Type + " " + Format(v.Properties) + "]"
	case PathRecord:
		return formatPath(v)
	}
	return scalarText(v)
}

func formatPath(path PathRecord) string {
	var text strings.Builder
	text.WriteString(Format(path.Nodes[0]))
	for i, edge := range path.Edges {
		arrow := "<-[:%s]-%s"
		if edge.ID.From == path.Nodes[i].ID {
			arrow = "-[:%s]->%s"
		}
		fmt.Fprintf(&text, arrow, edge.Type, Format(path.Nodes[i+1]))
	}
	return text.String()
}

// formatFloat never writes a float like an integer.
func formatFloat(f float64) string {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return "NaN"
	case math.IsInf(f, 1):
		return "Infinity"
	case math.IsInf(f, -1):
		return "-Infinity"
	case size >= 1e21 || size != 0 && size < 1e-6:
		return strconv.FormatFloat(f, 'e', -1, 64)
	}
	text := strconv.FormatFloat(f, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}

// MarshalText makes the number a string in JSON.
func (f NonFinite) MarshalText() ([]byte, error) { return []byte(Format(f)), nil }

// MarshalJSON writes the node's properties and its label.
func (n NodeRecord) MarshalJSON() ([]byte, error) {
	return marshalWith(n.Properties, map[string]Value{"label": strings.Join(n.Labels, ":")})
}

// MarshalJSON writes the edge's properties, its type and the keys of its ends.
func (e EdgeRecord) MarshalJSON() ([]byte, error) {
	return marshalWith(e.Properties, map[string]Value{"type": e.Type, "from": e.From, "to": e.To})
}

func marshalWith(properties, fields map[string]Value) ([]byte, error) {
	maps.Copy(fields, properties)
	return json.Marshal(fields)
}
