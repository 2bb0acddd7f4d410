package cypher

import "slices"

// describeLink reads from the pattern and the filters which edges a link may follow.
func (m *matcher) describeLink(l *link) {
	var required labelTest
	if l.types != nil {
		required = append(required, l.types)
	}
	for _, name := range l.types {
		m.noteKind(typeEdge, name)
	}
	for _, f := range m.filters {
		if names := anyOf(f.expr, func(e *expr) []string { return m.typesRequired(e, l) }); names != nil {
			required = append(required, names)
		}
	}
	for i, kind := range m.schema.EdgeTypes {
		hidden := kind.OnRequest && required == nil && !l.given
		if !hidden && required.accepts([]string{kind.Name}) {
			l.edgeTypes = append(l.edgeTypes, EdgeType(i))
		}
	}
	if l.repeated {
		m.addPropertyHopTests(l)
	}
	for _, f := range m.filters {
		m.shorten(l, f.expr)
		pushed := l.repeated && m.addQuantifierHopTest(l, f.expr)
		if !pushed && l.search != everyPath {
			m.checkShortestFilter(l, f)
		}
	}
}

func (m *matcher) typesRequired(e *expr, l *link) []string {
	switch {
	case l.repeated:
		return nil
	case e.kind == exprLabels && e.args[0].isVariable(l.name):
		return e.labels[0]
	case !e.isCall("=") && !e.isCall("IN"):
		return nil
	}
	subject, other := e.args[0], e.args[1]
	if e.name == "=" && !subject.isCallOn("type", l.name) {
		subject, other = other, subject
	}
	if o := m.operands[other]; o == nil || !o.constant || !subject.isCallOn("type", l.name) {
		return nil
	}
	var names []string
	for _, v := range asList(m.operands[other].eval()) {
		if name, ok := v.(string); ok {
			m.noteKind(typeEdge, name)
			names = append(names, name)
		}
	}
	return names
}

func (m *matcher) addPropertyHopTests(l *link) {
	if l.properties == nil {
		return
	}
	for i, e := range l.properties.args {
		key, value := l.properties.names[i], m.expr(e, m.scope)
		m.noteProperty(typeEdge, key)
		l.needs = append(l.needs, m.needsOf(e)...)
		l.hopTests = append(l.hopTests, func(edge Edge, _ Node) bool {
			return equals(m.graph.EdgeProperty(edge, key), value.eval()) == true
		})
	}
}

// pathOf returns the named path that runs through the link, or nil.
func (m *matcher) pathOf(l *link) *namedPath {
	for _, p := range m.paths {
		if slices.Contains(p.links, l) {
			return p
		}
	}
	return nil
}

// lengthBound returns n if e is length(path) < n or length(path) <= n.
func (p *namedPath) lengthBound(e *expr) *expr {
	if p != nil && (e.isCall("<") || e.isCall("<=")) && e.args[0].isCallOn("length", p.name) {
		return e.args[1]
	}
	return nil
}

// shorten lets a constant bound on a path's length bound the link within it.
func (m *matcher) shorten(l *link, e *expr) {
	if bound := m.operands[m.pathOf(l).lengthBound(e)]; bound != nil && bound.constant && bound.typ == typeInt && l.repeated {
		longest := max(bound.eval().(int64), 0) - boolToInt(e.name == "<")
		l.max = int(min(int64(l.max), longest))
	}
}

// addQuantifierHopTest lets all() or none() over a path's nodes or edges prune
// the search. It reports whether e is such a condition.
func (m *matcher) addQuantifierHopTest(l *link, e *expr) bool {
	if e.kind != exprQuantifier || e.name != "all" && e.name != "none" || m.operands[e].local == nil {
		return false
	}
	list, path := e.args[0], m.pathOf(l)
	overNodes := path != nil && list.isCallOn("nodes", path.name)
	overEdges := list.isVariable(l.name) || path != nil && list.isCallOn("relationships", path.name)
	if !overNodes && !overEdges {
		return false
	}
	needs := m.needsOf(e.args[1])
	// Waiting for other variables is worth it only where the answer depends on it.
	if len(needs) > 0 && l.search == everyPath || slices.Contains(needs, l.slot) || path != nil && slices.Contains(needs, path.slot) {
		return false
	}
	element, condition := m.operands[e].local, checked(m.operands[e.args[1]], typeBool, e.pos, "a condition")
	var passing Value = e.name == "all"
	l.needs = append(l.needs, needs...)
	l.hopTests = append(l.hopTests, func(edge Edge, to Node) bool {
		if overNodes {
			element.setNode(to)
		} else {
			element.setEdge(edge)
		}
		return condition() == passing
	})
	return true
}
