package cypher

import "math"

// NodeRecord is a node in a Result.
type NodeRecord struct {
	ID         Node
	Key        Value // its Schema.Key property
	Labels     []string
	Properties map[string]Value
}

// EdgeRecord is an edge in a Result.
type EdgeRecord struct {
	ID   Edge
	Type string
	// From and To are the Schema.Key properties of its ends.
	From, To   Value
	Properties map[string]Value
}

// PathRecord is a path in a Result.
type PathRecord struct {
	Nodes []NodeRecord `json:"nodes"`
	Edges []EdgeRecord `json:"relationships"`
}

// NonFinite is a NaN or an infinity in a Result. JSON has no such number.
type NonFinite float64

// record reads from the graph all that a result shows of a value.
func (c *compiler) record(v Value, memory *account) Value {
	c.tick()
	switch v := v.(type) {
	case Node:
		properties := c.properties(v)
		memory.keep(properties)
		return NodeRecord{v, properties[c.schema.Key], c.graph.Labels(v), properties}
	case Edge:
		properties := c.properties(v)
		memory.keep(properties)
		edge := EdgeRecord{ID: v, Type: c.typeName(v), Properties: properties}
		if key := c.schema.Key; key != "" {
			edge.From, edge.To = memory.keep(c.graph.NodeProperty(v.From, key)), memory.keep(c.graph.NodeProperty(v.To, key))
		}
		return edge
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return NonFinite(v)
		}
	case Path:
		path := PathRecord{Edges: []EdgeRecord{}}
		for _, node := range v.Nodes {
			path.Nodes = append(path.Nodes, c.record(node, memory).(NodeRecord))
		}
		for _, edge := range v.Edges {
			path.Edges = append(path.Edges, c.record(edge, memory).(EdgeRecord))
		}
		return path
	case []Value:
		memory.add(valueBytes)
		list := make([]Value, len(v))
		for i, element := range v {
			list[i] = c.record(element, memory)
		}
		return list
	case map[string]Value:
		memory.add((4 + len(v)) * entryBytes)
		fields := make(map[string]Value, len(v))
		for key, element := range v {
			fields[key] = c.record(element, memory)
		}
		return fields
	}
	return memory.keep(v)
}
