package cypher

import (
	"encoding/binary"
	"slices"
)

// grouping folds rows into one row for each distinct set of keys.
type grouping struct {
	*compiler
	keys       []column
	aggregates []*aggregate
	// subject, if set, is the one slot that the keys read: while it holds the
	// same node, they need not be computed again.
	subject *slot
	// leader, if set, holds a node that is among the keys and whose rows all
	// come together: when it changes, the groups so far are complete.
	leader *slot

	// Group i has the i-th run of len(keys) values and of len(aggregates) tallies.
	index   map[string]int
	count   int
	values  []Value
	tallies []tally
	memory  *account
	key     []byte
}

// aggregate is one call of an aggregator.
type aggregate struct {
	aggregator
	site   *call
	args   []func() Value
	seen   *keySet // of group and value, after DISTINCT
	output *variable
}

func (c *compiler) aggregate(e *expr, s *scope) *aggregate {
	a := &aggregate{aggregator: aggregators()[e.name]}
	a.output = newVariable(shape{typ: a.result})
	if e.isRandom() {
		panic(errorAt(e.pos, "rand() cannot be aggregated: name its value in WITH first"))
	}
	if e.star {
		a.args = []func() Value{constant(true).eval}
	} else {
		a.args = c.arguments(e, s, a.params, 0)
		a.simplify(e, c.operands[e.args[0]])
	}
	if e.distinct {
		a.seen = c.keySet()
	}
	a.site = &call{compiler: c, pos: e.pos, args: make([]Value, len(a.args))}
	return a
}

func (a *aggregate) simplify(e *expr, arg *operand) {
	switch {
	case e.name == "collect":
		a.output.element = arg.typ
	case e.name == "count" && !e.distinct && arg.slot != nil: // count(n) need not box n
		a.args[0] = func() Value {
			if arg.slot.isNull() {
				return nil
			}
			return true
		}
	}
}

// group compiles the columns of a projection that aggregates.
func (c *compiler) group(p *pipeline, items []item) (stream, []column) {
	g := &grouping{compiler: c, memory: c.account()}
	columns := make([]column, len(items))
	grouped := p.scope.lost(p.outer)
	for i, it := range items {
		if it.value.contains(isAggregate) {
			continue
		}
		columns[i] = c.column(it, p.scope)
		g.keys = append(g.keys, columns[i])
		grouped.keep(columns[i])
		if c.identifies(it.value, p.scope, p.leader) {
			g.leader = p.leader
		}
	}
	g.subject = soleRead(g.keys)

	var derived []column
	for i, it := range items {
		if it.value.contains(isAggregate) {
			g.addAggregates(it.value, p.scope, grouped)
			columns[i] = c.column(it, grouped)
			derived = append(derived, columns[i])
		}
	}
	if g.leader != nil || len(g.keys) == 0 {
		c.explain("Aggregate as rows stream past")
	} else {
		c.explain("Aggregate in a table of groups")
	}
	return g.stream(p.rows).each(func() { fill(derived) }), columns
}

// identifies reports whether e has a different value for each node in the slot.
func (c *compiler) identifies(e *expr, s *scope, node *slot) bool {
	if e.kind == exprProperty && e.name == c.schema.Key && e.name != "" {
		e = e.args[0]
	}
	return e.kind == exprVariable && s.lookup(e.name).slot == node
}

// soleRead returns the slot that decides all the columns, if there is one.
func soleRead(columns []column) *slot {
	var sole *slot
	for _, col := range columns {
		if col.value.isRandom() {
			return nil
		}
		for _, read := range col.operand.reads {
			if sole != nil && read != sole {
				return nil
			}
			sole = read
		}
	}
	return sole
}

// addAggregates compiles the aggregates within e and makes them known in grouped.
func (g *grouping) addAggregates(e *expr, input, grouped *scope) {
	switch {
	case e == nil:
	case isAggregate(e):
		if grouped.findComputed(e) == nil {
			a := g.aggregate(e, input)
			g.aggregates = append(g.aggregates, a)
			grouped.computed = append(grouped.computed, computed{e, a.output})
		}
	case e.kind == exprComprehension || e.kind == exprQuantifier:
		g.addAggregates(e.args[0], input, grouped)
	case e.kind == exprReduce:
		g.addAggregates(e.args[0], input, grouped)
		g.addAggregates(e.args[1], input, grouped)
	default:
		for _, arg := range e.args {
			g.addAggregates(arg, input, grouped)
		}
	}
}

// watcher notices when a slot stops holding the same node.
type watcher struct {
	slot *slot
	node Node
	set  bool
}

func (w *watcher) changed() bool {
	if w.slot == nil || w.slot.holds != holdsNode {
		w.set = false
		return true
	}
	changed := !w.set || w.node != w.slot.node
	w.node, w.set = w.slot.node, true
	return changed
}

func (g *grouping) stream(input stream) stream {
	return func(yield func() bool) {
		current, more := 0, true
		subject, leader := watcher{slot: g.subject}, watcher{slot: g.leader}
		if len(g.keys) == 0 {
			g.open() // there is one row even if nothing comes in
		}
		input(func() bool {
			if g.leader != nil && leader.changed() {
				if more = g.flush(yield); !more {
					return false
				}
			}
			if len(g.keys) > 0 && subject.changed() {
				current = g.find()
			}
			g.add(current)
			return true
		})
		if more {
			g.flush(yield)
		}
	}
}

// find returns the current row's group, which it opens if need be.
func (g *grouping) find() int {
	first := len(g.values)
	for _, key := range g.keys {
		g.values = append(g.values, key.operand.eval())
	}
	if g.leader != nil && g.subject == g.leader { // one group at a time
		return g.open()
	}
	g.key = g.key[:0]
	for _, v := range g.values[first:] {
		g.key = appendKey(g.key, v)
	}
	if group, ok := g.index[string(g.key)]; ok {
		g.values = g.values[:first]
		return group
	}
	if g.index == nil {
		g.index = map[string]int{}
	}
	g.memory.add(entryBytes + len(g.key))
	g.index[string(g.key)] = g.count
	return g.open()
}

// open starts the group whose keys end g.values.
func (g *grouping) open() int {
	for _, v := range g.values[g.count*len(g.keys):] {
		g.memory.keep(v)
	}
	g.memory.add(len(g.aggregates) * valueBytes)
	g.tallies = append(g.tallies, make([]tally, len(g.aggregates))...)
	g.count++
	return g.count - 1
}

func (g *grouping) add(group int) {
	for i, a := range g.aggregates {
		for j, arg := range a.args {
			a.site.args[j] = arg()
		}
		if a.site.args[0] == nil {
			continue
		}
		if a.seen != nil {
			g.key = appendKey(binary.AppendUvarint(g.key[:0], uint64(group)), a.site.args[0])
			if !a.seen.add(g.key) {
				continue
			}
		}
		t := &g.tallies[group*len(g.aggregates)+i]
		t.count++
		a.add(a.site, t, g.memory)
	}
}

// flush yields the groups and forgets them. It reports whether yield wants more.
func (g *grouping) flush(yield func() bool) bool {
	g.index = nil
	for _, a := range g.aggregates {
		if a.seen != nil {
			a.seen.release()
		}
	}
	more := true
	for group := 0; more && group < g.count; group++ {
		g.tick()
		for i, key := range g.keys {
			key.output.slot.set(g.values[group*len(g.keys)+i])
		}
		for i, a := range g.aggregates {
			a.output.slot.set(a.finish(&g.tallies[group*len(g.aggregates)+i]))
		}
		more = yield()
	}
	g.count = 0
	g.values = slices.Delete(g.values, 0, len(g.values))
	g.tallies = slices.Delete(g.tallies, 0, len(g.tallies))
	g.memory.release()
	return more
}

func (pr *projection) aggregates() bool {
	return slices.ContainsFunc(pr.items, func(it item) bool { return it.value.contains(isAggregate) })
}

// aggregatesIgnoreRepeats reports whether a repeated row would change no aggregate.
func (pr *projection) aggregatesIgnoreRepeats() bool {
	counts := func(e *expr) bool { return isAggregate(e) && !e.distinct && e.name != "min" && e.name != "max" }
	return !slices.ContainsFunc(pr.items, func(it item) bool { return it.value.contains(counts) })
}

// soleKeyVariable names the only variable in the grouping keys, if there is one.
func (pr *projection) soleKeyVariable() string {
	var sole string
	isSecond := func(name string) bool {
		if sole == "" {
			sole = name
		}
		return name != sole
	}
	for _, it := range pr.items {
		if !it.value.contains(isAggregate) && it.value.mentions(isSecond) {
			return ""
		}
	}
	return sole
}
