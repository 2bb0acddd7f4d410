package cypher

import (
	"math"
	"slices"
)

// move is one step of a plan. It binds vertex by an access, or by following a
// link to it; if the vertex is already bound, the link is only checked.
type move struct {
	vertex *vertex
	access *access
	link   *link
	// backward is set if the link is followed from right to left.
	backward bool
	// joins is set if the vertex is already bound, and floats if neither end
	// of a given relationship is.
	joins, floats bool
}

// slotSet is the slots that are not yet filled.
type slotSet map[*slot]bool

func (s slotSet) any(slots []*slot) bool {
	return slices.ContainsFunc(slots, func(one *slot) bool { return s[one] })
}

func (m *matcher) unboundSlots() slotSet {
	unbound := slotSet{}
	for _, s := range m.own {
		unbound[s] = true
	}
	return unbound
}

// draft is a plan in the making. Rows and cost are estimates for one input row.
type draft struct {
	*matcher
	moves      []move
	unbound    slotSet
	remaining  []*link
	rows, cost float64
}

// Costs, where visiting one node or edge costs 1.
const (
	// groupingCost is paid for each row unless rows come in the order of their groups.
	groupingCost = 10
	// guessedHops stands for the length of a path that has no near bound.
	guessedHops = 4
)

// cheapestOrder tries each vertex as the start, goes on greedily from there,
// and keeps the plan that costs least.
func (m *matcher) cheapestOrder() []move {
	var best *draft
	for _, start := range append([]*vertex{nil}, m.vertices...) {
		d := &draft{matcher: m, unbound: m.unboundSlots(), remaining: slices.Clone(m.links), rows: 1}
		if start != nil {
			if !d.unbound[start.slot] {
				continue
			}
			d.take(d.scanOf(start))
		}
		d.complete()
		if len(d.moves) > 0 && (d.moves[0].access == nil || d.moves[0].vertex.name != m.reader.groupsBy) && m.reader.groupsBy != "" {
			d.cost += d.rows * groupingCost
		}
		if best == nil || d.cost < best.cost {
			best = d
		}
	}
	return best.moves
}

func (d *draft) complete() {
	for {
		d.tick()
		options := d.expansions()
		if len(options) == 0 {
			for _, v := range d.vertices {
				if d.unbound[v.slot] {
					options = append(options, d.scanOf(v))
				}
			}
		}
		if len(options) == 0 {
			break
		}
		d.take(slices.MinFunc(options, func(a, b move) int {
			_, rowsAfterA := d.effect(a)
			_, rowsAfterB := d.effect(b)
			return compareNumbers(rowsAfterA, rowsAfterB)
		}))
	}
	if len(d.remaining) > 0 {
		panic(errorAt(d.remaining[0].pos, "this relationship's properties depend on a path that is not yet known: test them after WITH"))
	}
}

// scanOf picks the access that yields the fewest candidates.
func (d *draft) scanOf(v *vertex) move {
	best := v.accesses[0]
	for _, a := range v.accesses {
		if a.rows <= best.rows && !d.unbound.any(a.needs) {
			best = a
		}
	}
	return move{vertex: v, access: best}
}

// expansions lists the links that can be followed now.
func (d *draft) expansions() []move {
	// A shortest path must avoid the pattern's other edges, so it comes after them.
	othersRemain := slices.ContainsFunc(d.remaining, func(l *link) bool { return l.search == everyPath })
	var options []move
	for _, l := range d.remaining {
		hasLeft, hasRight := !d.unbound[l.left.slot], !d.unbound[l.right.slot]
		mv := move{link: l, vertex: l.right, joins: hasLeft && hasRight}
		// Between two known nodes, go with the arrow: a node has far fewer callees than it may have callers.
		if hasRight && (!hasLeft || l.direction == Incoming) {
			mv.vertex, mv.backward = l.left, true
		}
		mv.floats = !hasLeft && !hasRight
		switch {
		case d.unbound.any(l.needs):
		case mv.floats && (!l.given || l.repeated):
		case l.search != everyPath && (othersRemain || !mv.joins && d.isCheapToSeek(mv.vertex)):
		default:
			options = append(options, mv)
		}
	}
	return options
}

// isCheapToSeek reports whether searching towards each of a vertex's candidates
// beats one search that spreads everywhere.
func (d *draft) isCheapToSeek(v *vertex) bool {
	a := d.scanOf(v).access
	return a.probes != nil && a.rows < countedRows
}

// effect estimates what a move visits and yields for each row it is given.
func (d *draft) effect(mv move) (visits, rows float64) {
	all := max(float64(d.schema.Nodes), 1)
	switch {
	case mv.access != nil:
		return mv.access.rows, min(mv.access.rows, all*mv.vertex.share)
	case mv.link.given:
		return 1, 1
	}
	visits = d.fanOut(mv)
	if mv.joins {
		return visits, min(visits/all, 1)
	}
	// Edges are not spread evenly over labels: an end mostly has the label that the query expects.
	return visits, visits * math.Sqrt(mv.vertex.share)
}

func (d *draft) fanOut(mv move) float64 {
	l, edges := mv.link, 0.0
	for _, t := range l.edgeTypes {
		edges += max(float64(d.schema.EdgeTypes[t].Count), 1)
	}
	if l.direction == either {
		edges *= 2
	}
	// For the same reason, edges are taken to start among the nodes of the source's label.
	sources := float64(d.schema.Nodes)
	for _, a := range mv.source().accesses {
		if a.labels != nil {
			sources = min(sources, max(a.rows, edges/100))
		}
	}
	degree := edges / max(sources, 1)
	if l.repeated {
		return math.Pow(max(degree, 2), float64(min(l.max, guessedHops)))
	}
	return degree
}

// source is the vertex from which the move follows its link.
func (mv move) source() *vertex {
	if mv.backward {
		return mv.link.right
	}
	return mv.link.left
}

func (d *draft) take(mv move) {
	visits, rows := d.effect(mv)
	d.cost += d.rows * (1 + visits)
	d.rows *= rows
	d.moves = append(d.moves, mv)
	delete(d.unbound, mv.vertex.slot)
	if mv.link != nil {
		delete(d.unbound, mv.link.slot)
		delete(d.unbound, mv.source().slot)
		d.remaining = slices.DeleteFunc(d.remaining, func(l *link) bool { return l == mv.link })
	}
}
