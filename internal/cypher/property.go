package cypher

import "slices"

func (c *compiler) property(e *expr, s *scope) *operand {
	subject, key := c.expr(e.args[0], s), e.name
	value := checked(subject, typeKeyed, e.pos, "."+key)
	c.noteProperty(subject.typ, key)
	noted := subject.typ
	return computing(typeAny, func() Value {
		if subject.slot != nil && subject.slot.holds == holdsNode && noted == typeNode {
			return c.graph.NodeProperty(subject.slot.node, key)
		}
		v := value()
		if typ := typeOf(v); typ != noted { // only now is it known what has the property
			c.noteProperty(typ, key)
			noted = typ
		}
		return c.propertyOf(v, key)
	})
}

func (c *compiler) propertyOf(subject Value, key string) Value {
	switch subject := subject.(type) {
	case Node:
		return c.graph.NodeProperty(subject, key)
	case Edge:
		return c.graph.EdgeProperty(subject, key)
	case map[string]Value:
		return subject[key]
	}
	return nil
}

// properties returns all that a node, an edge or a map has.
func (c *compiler) properties(subject Value) map[string]Value {
	keys := c.schema.NodeProperties
	switch subject := subject.(type) {
	case map[string]Value:
		return subject
	case Edge:
		keys = c.schema.EdgeProperties
	}
	properties := map[string]Value{}
	for _, key := range keys {
		if v := c.propertyOf(subject, key); v != nil {
			properties[key] = v
		}
	}
	return properties
}

func (c *compiler) typeName(e Edge) string { return c.schema.EdgeTypes[e.Type].Name }

// hasLabels compiles n:Label, and r:TYPE.
func (c *compiler) hasLabels(e *expr, s *scope) *operand {
	subject := c.expr(e.args[0], s)
	value := checked(subject, typeNode|typeEdge, e.pos, "a label test")
	for _, name := range slices.Concat(e.labels...) {
		c.noteKind(subject.typ, name)
	}
	return computing(typeBool, func() Value {
		if subject.slot != nil && subject.slot.holds == holdsNode {
			return e.labels.accepts(c.graph.Labels(subject.slot.node))
		}
		switch v := value().(type) {
		case Node:
			return e.labels.accepts(c.graph.Labels(v))
		case Edge:
			return e.labels.accepts([]string{c.typeName(v)})
		}
		return nil
	})
}

func (t labelTest) accepts(labels []string) bool {
	for _, alternatives := range t {
		if !intersects(alternatives, labels) {
			return false
		}
	}
	return true
}

func intersects[T comparable](a, b []T) bool {
	return slices.ContainsFunc(a, func(element T) bool { return slices.Contains(b, element) })
}
