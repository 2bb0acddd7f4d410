package cypher

import (
	"fmt"
	"slices"
	"strings"
)

// matcher is one MATCH as a graph of vertices and links, to be bound in
// whichever order the planner finds cheapest.
type matcher struct {
	*compiler
	scope  *scope
	reader consumer

	vertices []*vertex
	links    []*link
	paths    []*namedPath
	filters  []*filter
	// own lists the slots that this MATCH fills.
	own []*slot
}

// vertex is a node of the pattern.
type vertex struct {
	identifier
	slot *slot
	// share estimates the part of all nodes that passes its filters.
	share    float64
	accesses []*access
}

// link is a relationship of the pattern.
type link struct {
	edgePattern
	slot        *slot
	left, right *vertex
	search      search
	edgeTypes   []EdgeType
	// given is set if an earlier clause has bound the relationship.
	given bool
	// inPath is set if a named path runs through it.
	inPath bool
	// hopTests must hold for each edge of a variable-length relationship, and
	// the node it leads to. They read the slots in needs.
	hopTests []func(Edge, Node) bool
	needs    []*slot
}

// filter is one conjunct of the pattern and its WHERE.
type filter struct {
	expr  *expr
	text  string
	holds func() bool
	needs []*slot // among the matcher's own
}

type namedPath struct {
	name  string
	slot  *slot
	start *vertex
	links []*link
}

func (c *compiler) match(p *pipeline, clause *matchClause, reader consumer) {
	m := &matcher{compiler: c, scope: p.scope, reader: reader}
	for _, pt := range clause.patterns {
		m.addPattern(pt)
	}
	m.addFilters(clause)
	for _, l := range m.links {
		m.describeLink(l)
	}
	m.describeVertices()
	moves := m.cheapestOrder()

	if clause.optional {
		c.explain("Optional:")
		first := len(c.plan)
		p.rows = optional(p.rows, m.build(oneRow, moves), m.own)
		for i := first; i < len(c.plan); i++ {
			c.plan[i] = "  " + c.plan[i]
		}
		return
	}
	p.rows = m.build(p.rows, moves)
	if !p.started && len(moves) > 0 && moves[0].access != nil {
		p.leader = moves[0].vertex.slot
	}
}

// optional runs inner for each row, and fills its slots with null if it finds nothing.
func optional(input, inner stream, own []*slot) stream {
	return func(yield func() bool) {
		var found, more bool
		onMatch := func() bool {
			found, more = true, yield()
			return more
		}
		input(func() bool {
			found = false
			if inner(onMatch); found {
				return more
			}
			for _, s := range own {
				s.set(nil)
			}
			return yield()
		})
	}
}

// bind returns the slot for a name in the pattern, and whether the name is new.
func (m *matcher) bind(id identifier, sh shape) (*slot, bool) {
	if len(m.vertices)+len(m.links) >= maxMatchSize {
		panic(errorAt(id.pos, "one MATCH may have at most %d nodes and relationships", maxMatchSize))
	}
	if m.scope.lookup(id.name) == nil {
		s := m.declare(m.scope, id, sh).slot
		m.own = append(m.own, s)
		return s, true
	}
	v := m.resolve(id, m.scope)
	if v.typ&sh.typ == 0 {
		panic(errorAt(id.pos, "%s is %s, and cannot also be %s", id.name, v.typ, sh.typ))
	}
	return m.read(v).slot, false
}

func (m *matcher) addVertex(n *nodePattern) *vertex {
	s, _ := m.bind(n.identifier, shape{typ: typeNode})
	if i := slices.IndexFunc(m.vertices, func(v *vertex) bool { return v.slot == s }); i >= 0 {
		return m.vertices[i]
	}
	v := &vertex{identifier: n.identifier, slot: s}
	m.vertices = append(m.vertices, v)
	return v
}

func (m *matcher) addLink(e *edgePattern, left *vertex) *link {
	sh := shape{typ: typeEdge}
	if e.repeated {
		sh = shape{typeList, typeEdge}
	}
	s, isNew := m.bind(e.identifier, sh)
	if slices.ContainsFunc(m.links, func(l *link) bool { return l.slot == s }) {
		panic(errorAt(e.pos, "the relationship %s cannot occur twice in one MATCH", e.name))
	}
	l := &link{edgePattern: *e, slot: s, left: left, given: !isNew}
	m.links = append(m.links, l)
	return l
}

func (m *matcher) addPattern(pt *pattern) {
	path := &namedPath{name: pt.name, start: m.addVertex(pt.nodes[0])}
	left := path.start
	for i, e := range pt.edges {
		l := m.addLink(e, left)
		l.right, l.search, l.inPath = m.addVertex(pt.nodes[i+1]), pt.search, pt.name != ""
		path.links, left = append(path.links, l), l.right
	}
	if pt.search != everyPath {
		checkShortest(pt, path.links)
	}
	if pt.name != "" {
		path.slot = m.declare(m.scope, pt.identifier, shape{typ: typePath}).slot
		m.own = append(m.own, path.slot)
		m.paths = append(m.paths, path)
	}
}

// addFilters turns labels, property maps and WHERE into one list of conditions.
func (m *matcher) addFilters(clause *matchClause) {
	for _, pt := range clause.patterns {
		for _, n := range pt.nodes {
			for _, alternatives := range n.labels {
				e := &expr{kind: exprLabels, pos: n.pos, labels: labelTest{alternatives}, args: []*expr{n.reference()}}
				m.addFilter(e, shown(n.name)+":"+strings.Join(alternatives, "|"))
			}
			m.addPropertyFilters(n.identifier, n.properties)
		}
		for _, e := range pt.edges {
			if !e.repeated {
				m.addPropertyFilters(e.identifier, e.properties)
			}
		}
	}
	for _, e := range clause.where.conjuncts() {
		m.addFilter(e, m.source(e))
	}
	// Of the filters that are due together, those with a subquery go last.
	slices.SortStableFunc(m.filters, func(a, b *filter) int {
		hasSubquery := func(e *expr) bool { return e.query != nil }
		return int(boolToInt(a.expr.contains(hasSubquery)) - boolToInt(b.expr.contains(hasSubquery)))
	})
}

func (id identifier) reference() *expr { return &expr{kind: exprVariable, name: id.name, pos: id.pos} }

func (m *matcher) addPropertyFilters(owner identifier, properties *expr) {
	if properties == nil {
		return
	}
	for i, value := range properties.args {
		property := &expr{kind: exprProperty, pos: value.pos, name: properties.names[i], args: []*expr{owner.reference()}}
		e := &expr{kind: exprCall, pos: value.pos, name: "=", args: []*expr{property, value}}
		m.addFilter(e, fmt.Sprintf("%s.%s = %s", shown(owner.name), property.name, m.source(value)))
	}
}

func (m *matcher) addFilter(e *expr, text string) {
	f := &filter{expr: e, text: text, holds: m.test(e, m.scope)}
	f.needs = m.needsOf(e)
	m.filters = append(m.filters, f)
}

// needsOf lists the slots of this MATCH that must be filled before a compiled
// expression is evaluated. A random one waits for the whole row.
func (m *matcher) needsOf(e *expr) []*slot {
	if e.isRandom() {
		return m.own
	}
	reads := m.operands[e].reads
	return slices.DeleteFunc(slices.Clone(m.own), func(s *slot) bool { return !slices.Contains(reads, s) })
}
