package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"goshawk/internal/cypher"
	"goshawk/internal/cypher/memgraph"
)

// loader runs set-up statements. It does CREATE and DELETE itself, and hands
// each reading clause and each property map to the engine.
type loader struct {
	graph   *memgraph.Graph
	deleted []cypher.Edge
}

// bindings is one row: the values of the variables.
type bindings = map[string]cypher.Value

func (l *loader) execute(statement string) error {
	rows := []bindings{{}}
	for _, clause := range splitClauses(tokenize(statement)) {
		var err error
		switch strings.ToUpper(clause[0]) {
		case "CREATE":
			for _, row := range rows {
				if err = l.create(&reader{clause[1:]}, row); err != nil {
					break
				}
			}
		case "DELETE":
			err = l.deleteEdges(clause[1], rows)
		default:
			rows, err = l.read(strings.Join(clause, " "), rows)
		}
		if err != nil {
			return err
		}
	}
	l.dropDeleted()
	return nil
}

func splitClauses(tokens []string) [][]string {
	keywords := []string{"CREATE", "DELETE", "MATCH", "UNWIND", "WITH", "SET", "MERGE", "REMOVE"}
	var clauses [][]string
	depth := 0
	for _, token := range tokens {
		if len(clauses) == 0 || depth == 0 && slices.Contains(keywords, strings.ToUpper(token)) {
			clauses = append(clauses, nil)
		}
		depth += nesting(token)
		clauses[len(clauses)-1] = append(clauses[len(clauses)-1], token)
	}
	return clauses
}

func nesting(token string) int {
	return map[string]int{"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}[token]
}

// read runs a reading clause over the rows.
func (l *loader) read(clause string, rows []bindings) ([]bindings, error) {
	if len(rows) == 0 {
		return nil, nil
	}
	columns := []string{"0 AS _"}
	for name := range rows[0] {
		if name != "_" {
			columns = append(columns, "_row."+name+" AS "+name)
		}
	}
	query := "UNWIND $rows AS _row WITH " + strings.Join(columns, ", ") + " " + clause + " RETURN *"
	params := bindings{"rows": mapped(rows, func(row bindings) cypher.Value { return row })}
	result, err := cypher.Run(context.Background(), l.graph, query, cypher.Options{Params: params})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", clause, err)
	}
	return mapped(result.Rows, func(values []cypher.Value) bindings {
		row := bindings{}
		for i, name := range result.Columns {
			row[name] = identities(values[i])
		}
		return row
	}), nil
}

// identities turns a result's records back into values that a query can take.
func identities(v cypher.Value) cypher.Value {
	switch v := v.(type) {
	case cypher.NodeRecord:
		return v.ID
	case cypher.EdgeRecord:
		return v.ID
	case cypher.NonFinite:
		return float64(v)
	case []cypher.Value:
		return mapped(v, identities)
	}
	return v
}

func (l *loader) evaluate(expression string, row bindings) (cypher.Value, error) {
	row = maps.Clone(row)
	maps.DeleteFunc(row, func(name string, _ cypher.Value) bool { return !strings.Contains(expression, name) })
	rows, err := l.read("WITH "+expression+" AS value", []bindings{row})
	if err != nil {
		return nil, err
	}
	return rows[0]["value"], nil
}

// element is the inside of a node or relationship pattern.
type element struct {
	name       string
	labels     []string
	properties bindings
}

func (l *loader) element(r *reader, row bindings) (element, error) {
	var e element
	r.next()
	if !r.at(":") && nesting(r.tokens[0]) == 0 {
		e.name = r.name()
	}
	e.labels = r.labels()
	var text []string
	for depth := 0; depth+nesting(r.tokens[0]) >= 0; text = append(text, r.next()) {
		depth += nesting(r.tokens[0])
	}
	if r.next(); text == nil {
		return e, nil
	}
	properties, err := l.evaluate(strings.Join(text, " "), row)
	e.properties, _ = properties.(bindings)
	return e, err
}

func (e element) bind(row bindings, v cypher.Value) {
	if e.name != "" {
		row[e.name] = v
	}
}

func (l *loader) node(r *reader, row bindings) (cypher.Node, error) {
	if !r.at("(") {
		return 0, fmt.Errorf("cannot create %q", r.tokens)
	}
	e, err := l.element(r, row)
	node, known := row[e.name].(cypher.Node)
	if !known {
		node = l.graph.AddNode(e.labels, e.properties)
		e.bind(row, node)
	}
	return node, err
}

func (l *loader) create(r *reader, row bindings) error {
	left, err := l.node(r, row)
	for err == nil && len(r.tokens) > 0 {
		if r.accept(",") {
			left, err = l.node(r, row)
		} else {
			left, err = l.createEdge(r, row, left)
		}
	}
	return err
}

// createEdge reads a relationship and the node after it, which it returns.
func (l *loader) createEdge(r *reader, row bindings, left cypher.Node) (cypher.Node, error) {
	backward := r.next() == "<-"
	e, err := l.element(r, row)
	if err != nil {
		return 0, err
	}
	r.next()
	right, err := l.node(r, row)
	from, to := left, right
	if backward {
		from, to = right, left
	}
	e.bind(row, l.graph.AddEdge(from, e.labels[0], to, e.properties))
	return right, err
}

func (l *loader) deleteEdges(name string, rows []bindings) error {
	for _, row := range rows {
		edge, ok := row[name].(cypher.Edge)
		if !ok {
			return fmt.Errorf("cannot delete %s: it is no relationship", name)
		}
		l.deleted = append(l.deleted, edge)
	}
	return nil
}

// dropDeleted copies the graph without the deleted edges.
func (l *loader) dropDeleted() {
	if l.deleted == nil {
		return
	}
	records := func(query string) [][]cypher.Value {
		result, err := cypher.Run(context.Background(), l.graph, query, cypher.Options{})
		if err != nil {
			panic(err)
		}
		return result.Rows
	}
	kept := &memgraph.Graph{}
	for _, row := range records("MATCH (n) RETURN n ORDER BY id(n)") {
		node := row[0].(cypher.NodeRecord)
		kept.AddNode(node.Labels, node.Properties)
	}
	for _, row := range records("MATCH ()-[r]->() RETURN r") {
		if edge := row[0].(cypher.EdgeRecord); !slices.Contains(l.deleted, edge.ID) {
			kept.AddEdge(edge.ID.From, edge.Type, edge.ID.To, edge.Properties)
		}
	}
	l.graph, l.deleted = kept, nil
}
