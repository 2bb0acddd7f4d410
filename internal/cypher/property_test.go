package cypher_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"goshawk/internal/cypher"
	"goshawk/internal/cypher/memgraph"
)

func TestPlannedEqualsNaive(t *testing.T) {
	const trials = 6000
	answered := 0
	for seed := range uint64(trials) {
		g := &generator{Rand: rand.New(rand.NewPCG(seed, 1))}
		g.makeWorld()
		query, want, ordered := g.query()
		result, err := cypher.Run(t.Context(), g.graph, query, cypher.Options{})
		if err != nil {
			t.Fatalf("seed %d: %s: %v", seed, query, err)
		}
		var got []string
		for _, row := range result.Rows {
			got = append(got, fmt.Sprint(row))
		}
		if !ordered {
			slices.Sort(got)
			slices.Sort(want)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("seed %d: %s\nedges %v\ngot  %v\nwant %v", seed, query, g.edges, got, want)
		}
		answered += min(len(got), 1)
	}
	if answered < trials/3 {
		t.Errorf("only %d of %d queries had rows", answered, trials)
	}
}

// generator makes a random graph, and a random query together with its naive answer.
type generator struct {
	*rand.Rand
	world
	nodeNames, edgeNames, pathNames []string
}

var (
	someLabels = []string{"A", "B", "C"}
	someTypes  = []string{"S", "T"}
	someNames  = []string{"x", "xy", "y"}
)

func (g *generator) pick(list []string) string { return list[g.IntN(len(list))] }
func (g *generator) oneIn(n int) bool          { return g.IntN(n) == 0 }

// some returns nothing, or one or two elements, which may be the same.
func (g *generator) some(list []string) []string {
	if !g.oneIn(3) {
		return nil
	}
	return []string{g.pick(list), g.pick(list)}[:1+g.IntN(2)]
}

func (g *generator) makeWorld() {
	g.graph = &memgraph.Graph{Indexes: []string{"name"}}
	g.graph.Schema().Key = "id"
	for id := range 2 + g.IntN(4) {
		properties := memgraph.Properties{"id": int64(id)}
		if !g.oneIn(5) {
			properties["name"] = g.pick(someNames)
		}
		if !g.oneIn(4) {
			properties["n"] = g.Int64N(3)
		}
		g.nodes = append(g.nodes, g.graph.AddNode(slices.Compact([]string{g.pick(someLabels), g.pick(someLabels)}), properties))
	}
	for range 2 + g.IntN(5) {
		from, to := g.nodes[g.IntN(len(g.nodes))], g.nodes[g.IntN(len(g.nodes))]
		g.edges = append(g.edges, g.graph.AddEdge(from, g.pick(someTypes), to, memgraph.Properties{"w": 1 + g.Int64N(2)}))
	}
}

func (g *generator) node(name string) (naiveNode, string) {
	n := naiveNode{name: name, labels: g.some(someLabels)}
	text := name
	if n.labels != nil {
		text += ":" + strings.Join(n.labels, "|")
	}
	if g.oneIn(8) {
		n.named = g.pick(someNames)
		text += " {name: '" + n.named + "'}"
	}
	return n, "(" + text + ")"
}

func (g *generator) edge(name string, shortest bool) (naiveEdge, string) {
	e := naiveEdge{name: name, types: g.some(someTypes), arrow: g.IntN(3) - 1, min: 1, max: 1}
	text := name
	if e.types != nil {
		text += ":" + strings.Join(e.types, "|")
	}
	if e.repeated = name == "" && (shortest || g.oneIn(2)); e.repeated {
		e.min = g.IntN(5) % 3
		if shortest {
			e.min %= 2
		}
		e.max = e.min + g.IntN(4)
		text += fmt.Sprintf("*%d..%d", e.min, e.max)
	}
	if g.oneIn(8) {
		e.weight = 1
		text += " {w: 1}"
	}
	return e, fmt.Sprintf([]string{"<-[%s]-", "-[%s]-", "-[%s]->"}[e.arrow+1], text)
}

// pattern draws names from nodeNames and, at most once each, from edgeNames.
func (g *generator) pattern(nodeNames []string, edgeNames *[]string, edges int) (naivePattern, string) {
	n, text := g.node(cmp.Or(g.pick(nodeNames), nodeNames[0]))
	p := naivePattern{nodes: []naiveNode{n}}
	for range edges {
		name := ""
		if len(*edgeNames) > 0 && g.oneIn(3) {
			name, *edgeNames = (*edgeNames)[0], (*edgeNames)[1:]
		}
		e, edgeText := g.edge(name, false)
		n, nodeText := g.node(g.pick(nodeNames))
		p.edges, p.nodes, text = append(p.edges, e), append(p.nodes, n), text+edgeText+nodeText
	}
	return p, text
}

func (g *generator) shortestPattern() (naivePattern, string) {
	a, from := g.node("a")
	b, to := g.node(g.pick([]string{"b", "c"}))
	e, text := g.edge("", true)
	return naivePattern{shortest: true, nodes: []naiveNode{a, b}, edges: []naiveEdge{e}}, "allShortestPaths(" + from + text + to + ")"
}

func (g *generator) clause(optional bool) (naiveMatch, string) {
	m := naiveMatch{optional: optional}
	define := func(known *[]string, name string) {
		if name != "" && !slices.Contains(*known, name) {
			*known, m.defines = append(*known, name), append(m.defines, name)
		}
	}
	var texts []string
	edgeNames, shortest := []string{"r", "s"}, false
	for i := 1 + g.IntN(5)/4; i > 0; i-- {
		p, text := g.pattern([]string{"a", "b", "c", ""}, &edgeNames, g.IntN(5)%3)
		if shortest = i == 1 && g.oneIn(6); shortest {
			p, text = g.shortestPattern()
		}
		if g.oneIn(4) || shortest {
			p.name = fmt.Sprint("p", len(g.pathNames))
			text = p.name + " = " + text
			define(&g.pathNames, p.name)
		}
		for _, n := range p.nodes {
			define(&g.nodeNames, n.name)
		}
		for _, e := range p.edges {
			define(&g.edgeNames, e.name)
		}
		m.patterns, texts = append(m.patterns, p), append(texts, text)
	}
	text := map[bool]string{true: "OPTIONAL "}[optional] + "MATCH " + strings.Join(texts, ", ")
	if g.oneIn(2) {
		where := g.condition(2, !shortest)
		m.where, text = &where, text+" WHERE "+where.text
	}
	return m, text + " "
}

func (g *generator) condition(depth int, overPaths bool) condition {
	if depth == 0 || g.oneIn(2) {
		return g.simpleCondition(overPaths)
	}
	a, b := g.condition(depth-1, overPaths), g.condition(depth-1, overPaths)
	if g.oneIn(4) {
		return condition{"NOT (" + a.text + ")", func(r row) any { return map[any]any{true: false, false: true}[a.truth(r)] }}
	}
	isOr := g.oneIn(2)
	return condition{"(" + a.text + map[bool]string{true: " OR ", false: " AND "}[isOr] + b.text + ")", func(r row) any {
		switch x, y := a.truth(r), b.truth(r); {
		case x == isOr || y == isOr:
			return isOr
		case x == nil || y == nil:
			return nil
		}
		return !isOr
	}}
}

func (g *generator) property(r row, variable, key string) any {
	if n, ok := r[variable].(cypher.Node); ok {
		return g.graph.NodeProperty(n, key)
	}
	return nil
}

// known applies test unless the value is null.
func known[T any](value any, test func(T) bool) any {
	if value == nil {
		return nil
	}
	return test(value.(T))
}

func (g *generator) simpleCondition(overPaths bool) condition {
	v, other, name, label := g.pick(g.nodeNames), g.pick(g.nodeNames), g.pick(someNames), g.pick(someLabels)
	onName := func(text string, test func(string) bool) condition {
		return condition{v + ".name " + text, func(r row) any { return known(g.property(r, v, "name"), test) }}
	}
	switch kind := g.IntN(11); {
	case kind == 0:
		return onName("= '"+name+"'", func(s string) bool { return s == name })
	case kind == 1:
		return onName("IN ['x', 7, '"+name+"']", func(s string) bool { return s == "x" || s == name })
	case kind == 2:
		return onName(g.pick([]string{"STARTS WITH 'x'", "=~ 'xy?'"}), func(s string) bool { return s[0] == 'x' })
	case kind == 3:
		return condition{v + ".name = " + other + ".name", func(r row) any {
			if theirs := g.property(r, other, "name"); theirs != nil {
				return known(g.property(r, v, "name"), func(s string) bool { return s == theirs })
			}
			return nil
		}}
	case kind == 4:
		return condition{v + ":" + label, func(r row) any {
			return known(r[v], func(n cypher.Node) bool { return slices.Contains(g.graph.Labels(n), label) })
		}}
	case kind == 5:
		p, text := g.pattern([]string{v, other, ""}, new([]string), 1)
		return condition{fmt.Sprintf(g.pick([]string{"%s", "EXISTS { %s }", "COUNT { %s } > 0"}), text), func(r row) any {
			return len(g.match(naiveMatch{patterns: []naivePattern{p}}, []row{r})) > 0
		}}
	case kind <= 7 && len(g.edgeNames) > 0:
		e := g.pick(g.edgeNames)
		return condition{fmt.Sprintf(g.pick([]string{"type(%s) = 'S'", "%s:S", "type(%s) IN ['S']"}), e), func(r row) any {
			return known(r[e], func(e cypher.Edge) bool { return g.typeOf(e) == "S" })
		}}
	case kind <= 9 && overPaths && len(g.pathNames) > 0:
		p := g.pick(g.pathNames)
		return condition{"none(x IN nodes(" + p + ") WHERE x.id = 1)", func(r row) any {
			return known(r[p], func(path *cypher.Path) bool { return !slices.Contains(path.Nodes, 1) })
		}}
	}
	return condition{v + ".n < 2", func(r row) any { return known(g.property(r, v, "n"), func(n int64) bool { return n < 2 }) }}
}

func (g *generator) query() (query string, want []string, ordered bool) {
	rows := []row{{}}
	for i := range 1 + g.IntN(2) {
		m, text := g.clause(g.oneIn(3) && (i > 0 || g.oneIn(3)))
		query, rows = query+text, g.match(m, rows)
	}
	v, other := g.pick(g.nodeNames), g.pick(g.nodeNames)
	switch g.IntN(5) {
	case 0:
		key := g.pick([]string{"id", "name"})
		return query + fmt.Sprintf("RETURN %s.%s, count(*), count(%s), count(DISTINCT %[3]s)", v, key, other), g.grouped(rows, v, key, other), false
	case 1:
		for _, r := range rows {
			want = append(want, fmt.Sprint([]any{g.property(r, v, "id"), g.property(r, other, "id")}))
		}
		slices.Sort(want)
		return query + fmt.Sprintf("RETURN DISTINCT %s.id AS x, %s.id AS y", v, other), slices.Compact(want), false
	case 2:
		for _, r := range rows {
			want = append(want, fmt.Sprint([]any{g.property(r, v, "n"), g.property(r, other, "id")}))
		}
		slices.Sort(want) // "<nil>" sorts after the digits, as null does
		slices.Reverse(want)
		skip, limit := g.IntN(3), g.IntN(4)
		query += fmt.Sprintf("RETURN %s.n AS x, %s.id AS y ORDER BY x DESC, %[2]s.id DESC SKIP %d LIMIT %d", v, other, skip, limit)
		return query, want[min(skip, len(want)):min(skip+limit, len(want))], true
	}
	return g.returnAll(query, rows)
}

func (g *generator) grouped(rows []row, v, key, counted string) []string {
	groups := map[any][]any{}
	for _, r := range rows {
		group := g.property(r, v, key)
		groups[group] = append(groups[group], r[counted])
	}
	var want []string
	for group, members := range groups {
		present, distinct := 0, map[any]bool{}
		for _, member := range members {
			if member != nil {
				present, distinct[member] = present+1, true
			}
		}
		want = append(want, fmt.Sprint([]any{group, len(members), present, len(distinct)}))
	}
	return want
}

func (g *generator) returnAll(query string, rows []row) (string, []string, bool) {
	var columns, want []string
	for _, name := range g.nodeNames {
		columns = append(columns, name+".id")
	}
	for _, name := range g.pathNames {
		columns = append(columns, "[x IN nodes("+name+") | x.id]")
	}
	for _, r := range rows {
		var values []any
		for _, name := range g.nodeNames {
			values = append(values, r[name])
		}
		for _, name := range g.pathNames {
			var nodes any
			if path, ok := r[name].(*cypher.Path); ok {
				nodes = path.Nodes
			}
			values = append(values, nodes)
		}
		want = append(want, fmt.Sprint(values))
	}
	return query + "RETURN " + strings.Join(columns, ", "), want, false
}

// Naming the relationship makes the engine list paths rather than spread a search.
func TestReachedEndsEqualListedPaths(t *testing.T) {
	for seed := range uint64(1500) {
		g := &generator{Rand: rand.New(rand.NewPCG(seed, 2))}
		g.makeWorld()
		length := fmt.Sprintf("*%d..%d", g.IntN(2), g.IntN(6))
		query := "MATCH (a)-[%s]-" + g.pick([]string{"", ">"}) + "(" + g.pick([]string{"a", "b"}) + ") " +
			"MATCH (b) RETURN DISTINCT a.id AS x, b.id AS y ORDER BY x, y"
		reached := describe(cypher.Run(t.Context(), g.graph, fmt.Sprintf(query, length), cypher.Options{}))
		if listed := describe(cypher.Run(t.Context(), g.graph, fmt.Sprintf(query, "r"+length), cypher.Options{})); reached != listed {
			t.Fatalf("seed %d: %s: reached\n%slisted\n%s", seed, fmt.Sprintf(query, length), reached, listed)
		}
	}
}
