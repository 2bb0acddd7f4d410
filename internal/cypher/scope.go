package cypher

// slot is one cell of the row that flows through a query. Nodes and edges have
// fields of their own so that matching a pattern allocates nothing.
type slot struct {
	holds holding
	node  Node
	edge  Edge
	trail []Edge
	value Value
}

type holding uint8

const (
	holdsValue holding = iota
	holdsNode
	holdsEdge
	holdsTrail
)

func (s *slot) get() Value {
	switch s.holds {
	case holdsNode:
		return s.node
	case holdsEdge:
		return s.edge
	case holdsTrail:
		return listOf(s.trail)
	}
	return s.value
}

func (s *slot) set(v Value) {
	switch v := v.(type) {
	case Node:
		s.setNode(v)
	case Edge:
		s.setEdge(v)
	default:
		s.holds, s.value = holdsValue, v
	}
}

func (s *slot) setNode(n Node) { s.holds, s.node = holdsNode, n }
func (s *slot) setEdge(e Edge) { s.holds, s.edge = holdsEdge, e }
func (s *slot) isNull() bool   { return s.holds == holdsValue && s.value == nil }

// variable is a name's slot and what is known of its values.
type variable struct {
	slot *slot
	shape
	// lost marks a name that grouping or DISTINCT has left without a value.
	lost bool
}

// shape is what is known of a value before the query runs.
type shape struct {
	typ     typeSet
	element typeSet // of a list; 0 if unknown
}

func (s shape) ofElement() shape {
	if s.element == 0 {
		return shape{typ: typeAny}
	}
	return shape{typ: s.element}
}

func newVariable(s shape) *variable { return &variable{slot: &slot{}, shape: s} }

// scope says what names mean at one place in a query.
type scope struct {
	parent    *scope
	variables map[string]*variable
	// computed lists expressions whose values a projection has already put in slots.
	computed []computed
}

type computed struct {
	expr *expr
	*variable
}

func newScope(parent *scope) *scope { return &scope{parent: parent, variables: map[string]*variable{}} }

func (s *scope) lookup(name string) *variable {
	for ; s != nil; s = s.parent {
		if v := s.variables[name]; v != nil {
			return v
		}
	}
	return nil
}

func (s *scope) declares(name string) bool { return s.variables[name] != nil }

// findComputed returns the variable that already holds e's value, unless an
// inner scope has given one of e's names another meaning.
func (s *scope) findComputed(e *expr) *variable {
	for holder := s; holder != nil; holder = holder.parent {
		for _, c := range holder.computed {
			if c.expr.equal(e) && !s.shadows(holder, e) {
				return c.variable
			}
		}
	}
	return nil
}

func (s *scope) shadows(outer *scope, e *expr) bool {
	for ; s != outer; s = s.parent {
		if e.mentions(s.declares) {
			return true
		}
	}
	return false
}
