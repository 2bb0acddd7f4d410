package cypher

import "slices"

// build chains the moves, running each filter as soon as its slots are filled.
func (m *matcher) build(rows stream, moves []move) stream {
	unbound := m.unboundSlots()
	filters, paths := slices.Clone(m.filters), slices.Clone(m.paths)
	settle := func(implied *filter) {
		paths = slices.DeleteFunc(paths, func(p *namedPath) bool {
			if unbound[p.start.slot] || slices.ContainsFunc(p.links, func(l *link) bool { return unbound[l.slot] }) {
				return false
			}
			rows = rows.each(p.assemble)
			delete(unbound, p.slot)
			return true
		})
		filters = slices.DeleteFunc(filters, func(f *filter) bool {
			due := !unbound.any(f.needs)
			if due && f != implied {
				m.explain("Filter %s", f.text)
				rows = rows.filter(f.holds)
			}
			return due
		})
	}

	rows = m.requireGiven(rows)
	for _, l := range m.links {
		unbound[l.slot] = true // a given relationship, too, has yet to be placed
	}
	settle(nil)
	var placed []*link
	for _, mv := range moves {
		var implied *filter
		if mv.access != nil {
			rows, implied = m.scan(rows, mv), mv.access.implies
		} else {
			rows = m.expand(rows, mv, placed)
			placed = append(placed, mv.link)
			delete(unbound, mv.link.slot)
			delete(unbound, mv.source().slot)
		}
		delete(unbound, mv.vertex.slot)
		settle(implied)
	}
	return rows
}

// requireGiven drops the rows in which a variable from an earlier clause is null.
func (m *matcher) requireGiven(rows stream) stream {
	require := func(s *slot, pos int, want typeSet, holds holding) {
		rows = rows.filter(func() bool {
			if s.holds != holds {
				typeOf(s.get()).require(want, pos, "this pattern")
			}
			return !s.isNull()
		})
	}
	for _, v := range m.vertices {
		if !slices.Contains(m.own, v.slot) {
			require(v.slot, v.pos, typeNode, holdsNode)
		}
	}
	for _, l := range m.links {
		if l.given && l.repeated {
			require(l.slot, l.pos, typeList, holdsTrail)
		} else if l.given {
			require(l.slot, l.pos, typeEdge, holdsEdge)
		}
	}
	return rows
}

// edges returns what the link is bound to, from left to right.
func (l *link) edges() []Edge {
	switch l.slot.holds {
	case holdsEdge:
		return []Edge{l.slot.edge}
	case holdsTrail:
		return l.slot.trail
	}
	var edges []Edge
	for _, v := range l.slot.value.([]Value) {
		edge, ok := v.(Edge)
		if !ok {
			panic(errorAt(l.pos, "%s must be a list of relationships", l.name))
		}
		edges = append(edges, edge)
	}
	return edges
}

func (p *namedPath) assemble() {
	at := p.start.slot.node
	path := Path{Nodes: []Node{at}}
	for _, l := range p.links {
		for _, edge := range l.edges() {
			at = edge.otherEnd(at)
			path.Nodes, path.Edges = append(path.Nodes, at), append(path.Edges, edge)
		}
	}
	p.slot.set(path)
}

func (e Edge) otherEnd(n Node) Node {
	if e.From == n {
		return e.To
	}
	return e.From
}
