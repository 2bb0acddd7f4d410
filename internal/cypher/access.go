package cypher

import (
	"regexp"
	"slices"
	"strings"
)

// access is a way to find a vertex's candidates without following a link: an
// index if it has probes, else its labels, else every node.
type access struct {
	probes []probe
	found  []Node // by the probes, if that is known already
	labels []string
	rows   float64 // estimated
	text   string
	needs  []*slot
	// implies is a filter that every candidate passes.
	implies *filter
}

// probe is a look-up whose text is computed for each row.
type probe struct {
	Lookup
	value *operand
	many  bool // value is a list of texts
}

// Guesses at what the planner cannot count.
const (
	rowsPerLookup = 3
	sharePerTest  = 0.25 // of the nodes that pass a filter
	countedRows   = 2000 // an index is counted this far; more is "many"
)

// describeVertices reads from the filters how each vertex can be found.
func (m *matcher) describeVertices() {
	all := max(float64(m.schema.Nodes), 1)
	for _, v := range m.vertices {
		v.share = 1
		v.accesses = []*access{{rows: all, text: "Scan all nodes"}}
		for _, f := range m.filters {
			a := m.accessBy(v, f)
			if a != nil {
				v.accesses = append(v.accesses, a)
			}
			switch {
			case len(f.needs) != 1 || f.needs[0] != v.slot:
			case a != nil:
				v.share *= min(max(a.rows, 1)/all, 1)
			default:
				v.share *= sharePerTest
			}
		}
	}
}

func (m *matcher) accessBy(v *vertex, f *filter) *access {
	if !slices.Contains(f.needs, v.slot) || f.expr.isRandom() {
		return nil
	}
	if labels := anyOf(f.expr, func(e *expr) []string { return m.labelsRequired(e, v.name) }); labels != nil {
		a := &access{labels: slices.Compact(slices.Sorted(slices.Values(labels)))}
		a.text = "Scan label " + strings.Join(a.labels, "|")
		for _, kind := range m.schema.Labels {
			if slices.Contains(labels, kind.Name) {
				a.rows += float64(kind.Count)
			}
		}
		if f.expr.kind == exprLabels && len(f.expr.labels) == 1 {
			a.implies = f
		}
		return a
	}
	probes := anyOf(f.expr, func(e *expr) []probe { return m.probesFor(e, v) })
	if probes == nil {
		return nil
	}
	for i := range probes {
		probes[i].Label, probes[i].EdgeTypes = m.soleLabel(v), m.typesAt(v)
	}
	a := &access{probes: probes, text: "Seek " + f.text}
	m.estimate(a)
	for _, p := range probes {
		for _, s := range p.value.reads {
			if slices.Contains(m.own, s) {
				a.needs = append(a.needs, s)
			}
		}
	}
	return a
}

// soleLabel returns a label that a vertex must have, if the pattern names one.
func (m *matcher) soleLabel(v *vertex) string {
	for _, f := range m.filters {
		if f.expr == nil {
			continue
		}
		if labels := m.labelsRequired(f.expr, v.name); len(labels) == 1 {
			return labels[0]
		}
	}
	return ""
}

// typesAt returns types of which a vertex must have an edge, if the pattern gives it one.
func (m *matcher) typesAt(v *vertex) []EdgeType {
	for _, l := range m.links {
		if (l.left == v || l.right == v) && (!l.repeated || l.min > 0) {
			return l.edgeTypes
		}
	}
	return nil
}

// anyOf returns alternatives of which one must hold if the condition does, or
// nil if there are none. leaf answers for a condition without AND or OR.
func anyOf[T any](condition *expr, leaf func(*expr) []T) []T {
	if condition.kind != exprAnd && condition.kind != exprOr {
		return leaf(condition)
	}
	var all []T
	for _, arg := range condition.args {
		some := anyOf(arg, leaf)
		if decides := (some != nil) == (condition.kind == exprAnd); decides {
			return some
		}
		all = append(all, some...)
	}
	return all
}

func (m *matcher) labelsRequired(e *expr, variable string) []string {
	var label *expr
	switch {
	case e.kind == exprLabels && e.args[0].isVariable(variable):
		return e.labels[0]
	case e.isCall("IN") && e.args[1].isCallOn("labels", variable):
		label = e.args[0]
	case e.isCall("=") && e.args[0].isCall("[]") && e.args[0].args[0].isCallOn("labels", variable):
		label = e.args[1]
	}
	if name, ok := m.constantString(label); ok {
		m.noteKind(typeNode, name)
		return []string{name}
	}
	return nil
}

func (m *matcher) probesFor(e *expr, v *vertex) []probe {
	if e.kind != exprCall || len(e.args) != 2 {
		return nil
	}
	property, other := e.args[0], e.args[1]
	if e.name == "=" && !property.isPropertyOf(v.name) {
		property, other = other, property
	}
	if !property.isPropertyOf(v.name) || m.operands[other] == nil || slices.Contains(m.needsOf(other), v.slot) {
		return nil
	}
	p := probe{Lookup: Lookup{Property: property.name}, value: m.operands[other]}
	switch e.name {
	case "=":
	case "IN":
		p.many = true
	case "STARTS WITH":
		p.Prefix = true
	case "=~":
		pattern, _ := m.constantString(other)
		prefix, _ := regexp.MustCompile(pattern).LiteralPrefix() // compiling the filter has checked it
		if prefix == "" {
			return nil
		}
		p.Prefix, p.value = true, constant(prefix)
	default:
		return nil
	}
	if !m.graph.Indexed(p.Lookup) {
		return nil
	}
	return []probe{p}
}

// lookups lists what the probe asks for now. Indexed properties hold only
// strings, so a value of another type finds nothing.
func (p probe) lookups() []Lookup {
	values := []Value{p.value.eval()}
	if list, ok := values[0].([]Value); ok && p.many {
		values = list
	} else if p.many {
		typeOf(values[0]).require(typeList, nowhere, "IN")
	}
	var lookups []Lookup
	for _, v := range values {
		if text, ok := v.(string); ok {
			p.Text = text
			lookups = append(lookups, p.Lookup)
		}
	}
	return lookups
}

// estimate sets the rows of an access by probes. If they are constant it runs
// them, and keeps the nodes if there are few.
func (m *matcher) estimate(a *access) {
	many := max(float64(m.schema.Nodes)*sharePerTest*sharePerTest, 1)
	if slices.ContainsFunc(a.probes, func(p probe) bool { return !p.value.constant }) {
		for _, p := range a.probes {
			if a.rows += rowsPerLookup; p.Prefix {
				a.rows += many
			}
		}
		return
	}
	found := []Node{}
	if m.seek(a.probes, func(n Node) bool { found = append(found, n); return len(found) < countedRows }) {
		m.account().add(len(found) * valueBytes)
		a.rows, a.found = float64(len(found)), found
	} else {
		a.rows = max(many, countedRows)
	}
}

// scan binds a vertex to each of its candidates.
func (m *matcher) scan(input stream, mv move) stream {
	a, target := mv.access, mv.vertex.slot
	m.explain("%s for (%s), about %.0f nodes", a.text, shown(mv.vertex.name), a.rows)
	return func(yield func() bool) {
		visit := func(n Node) bool {
			m.tick()
			target.setNode(n)
			return yield()
		}
		input(func() bool {
			switch {
			case a.found != nil:
				return !slices.ContainsFunc(a.found, func(n Node) bool { return !visit(n) })
			case a.probes != nil:
				return m.seek(a.probes, visit)
			case a.labels != nil:
				return m.scanLabels(a.labels, visit)
			}
			return m.graph.Nodes("", visit)
		})
	}
}

func (m *matcher) scanLabels(labels []string, visit func(Node) bool) bool {
	for i, label := range labels {
		once := func(n Node) bool { return i > 0 && intersects(labels[:i], m.graph.Labels(n)) || visit(n) }
		if label != "" && !m.graph.Nodes(label, once) {
			return false
		}
	}
	return true
}

func (m *matcher) seek(probes []probe, visit func(Node) bool) bool {
	var lookups []Lookup
	for _, p := range probes {
		lookups = append(lookups, p.lookups()...)
	}
	if len(lookups) == 1 {
		return m.graph.Seek(lookups[0], visit)
	}
	seen := m.keySet()
	defer seen.release()
	var key []byte
	once := func(n Node) bool {
		key = appendKey(key[:0], n)
		return !seen.add(key) || visit(n)
	}
	for _, lookup := range lookups {
		m.tick()
		if !m.graph.Seek(lookup, once) {
			return false
		}
	}
	return true
}
