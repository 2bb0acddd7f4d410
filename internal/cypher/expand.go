package cypher

import (
	"fmt"
	"slices"
	"strings"
)

// walker follows one link of a pattern, from source to target.
type walker struct {
	*compiler
	move
	direction      Direction
	source, target *slot
	// rivals are the links bound earlier that could hold the same edge. One
	// MATCH never uses an edge twice.
	rivals []*link
}

func (d Direction) reversed() Direction {
	if d == either {
		return either
	}
	return Outgoing + Incoming - d
}

func (m *matcher) expand(input stream, mv move, placed []*link) stream {
	l := mv.link
	w := &walker{compiler: m.compiler, move: mv, direction: l.direction, source: mv.source().slot, target: mv.vertex.slot}
	if mv.backward {
		w.direction = l.direction.reversed()
	}
	for _, other := range placed {
		if intersects(l.edgeTypes, other.edgeTypes) {
			w.rivals = append(w.rivals, other)
		}
	}
	verb, follow := "Expand", w.oneEdge
	switch {
	case l.given:
		verb, follow = "Check", w.givenEdges
	case l.min > l.max:
		follow = func(func() bool) func() bool { return func() bool { return true } }
	case l.search != everyPath:
		verb, follow = "Find shortest", w.shortestPaths
	case m.needsOnlyEnds(l):
		verb, follow = "Reach", w.reachable
	case l.repeated:
		follow = w.trails
	}
	m.explain("%s %s", verb, w)
	return func(yield func() bool) { input(follow(yield)) }
}

// needsOnlyEnds reports whether it is enough to find each far end of a link
// once, rather than once for each of the paths, which may be countless.
func (m *matcher) needsOnlyEnds(l *link) bool {
	sharesEdges := func(other *link) bool { return other != l && intersects(l.edgeTypes, other.edgeTypes) }
	return l.repeated && m.reader.ignoresRepeats && isAnonymous(l.name) && !l.inPath &&
		l.min <= 1 && !slices.ContainsFunc(m.links, sharesEdges)
}

func (w *walker) String() string {
	l, detail := w.link, ""
	if !isAnonymous(l.name) {
		detail = l.name
	}
	if l.types != nil {
		detail += ":" + strings.Join(l.types, "|")
	}
	if l.repeated {
		detail += strings.TrimSuffix(fmt.Sprintf("*%d..%d", l.min, l.max), fmt.Sprint(unbounded))
	}
	arrow := [...]string{Outgoing: "-[%s]->", Incoming: "<-[%s]-", either: "-[%s]-"}[w.direction]
	return fmt.Sprintf("(%s)"+arrow+"(%s)", shown(w.move.source().name), detail, shown(w.vertex.name))
}

// hopper returns a function that visits the usable edges of a node, with their
// far ends, and reports whether visit wanted more. visit may call it again.
func (w *walker) hopper(direction Direction, visit func(Edge, Node) bool) func(Node) bool {
	hop := func(e Edge, to Node) bool {
		w.tick()
		return !w.allows(e, to) || visit(e, to)
	}
	outgoing := func(e Edge) bool { return hop(e, e.To) }
	incoming := func(e Edge) bool { return direction == either && e.From == e.To || hop(e, e.From) } // a loop counts once
	return func(n Node) bool {
		return (direction == Incoming || w.graph.Edges(n, Outgoing, w.link.edgeTypes, outgoing)) &&
			(direction == Outgoing || w.graph.Edges(n, Incoming, w.link.edgeTypes, incoming))
	}
}

func (w *walker) allows(e Edge, to Node) bool {
	for _, rival := range w.rivals {
		if rival.slot.holds == holdsEdge {
			if rival.slot.edge == e {
				return false
			}
		} else if slices.Contains(rival.edges(), e) {
			return false
		}
	}
	for _, test := range w.link.hopTests {
		if !test(e, to) {
			return false
		}
	}
	return true
}

// arrive binds the target, or checks it if it is bound already.
func (w *walker) arrive(n Node) bool {
	if w.joins {
		return w.target.node == n
	}
	w.target.setNode(n)
	return true
}

// bindTrail binds the link to edges that run from source to target.
func (w *walker) bindTrail(edges []Edge) {
	s := w.link.slot
	if !w.link.repeated {
		s.setEdge(edges[0])
		return
	}
	s.holds, s.trail = holdsTrail, append(s.trail[:0], edges...)
	if w.backward {
		slices.Reverse(s.trail)
	}
}

// The methods below take what comes after the link, and return what to do with
// each row that comes before it.

func (w *walker) oneEdge(yield func() bool) func() bool {
	hop := w.hopper(w.direction, func(e Edge, to Node) bool {
		w.link.slot.setEdge(e)
		return !w.arrive(to) || yield()
	})
	return func() bool { return hop(w.source.node) }
}

// trails yields every path that repeats no edge, depth first.
func (w *walker) trails(yield func() bool) func() bool {
	var trail []Edge
	var hop func(Node) bool
	reach := func(n Node) bool {
		if len(trail) >= w.link.min && w.arrive(n) {
			if w.bindTrail(trail); !yield() {
				return false
			}
		}
		return len(trail) >= w.link.max || hop(n)
	}
	hop = w.hopper(w.direction, func(e Edge, to Node) bool {
		if slices.Contains(trail, e) {
			return true
		}
		if w.walked++; w.walked > maxPathLength {
			panic(errorAt(w.link.pos, "a path grew beyond %d relationships: bound its length, or return DISTINCT ends", maxPathLength))
		}
		trail = append(trail, e)
		more := reach(to)
		trail = trail[:len(trail)-1]
		w.walked--
		return more
	})
	return func() bool { return reach(w.source.node) }
}

// givenEdges checks edges that an earlier clause has bound.
func (w *walker) givenEdges(yield func() bool) func() bool {
	from := func(start Node, edges []Edge) bool {
		end, ok := w.trace(start, edges)
		return !ok || !w.arrive(end) || yield()
	}
	// A loop in the pattern has one slot for both its ends.
	w.joins = w.joins || w.source == w.target
	return func() bool {
		edges := w.link.edges()
		switch {
		case len(edges) < w.link.min || len(edges) > w.link.max:
			return true
		case w.backward:
			return from(w.source.node, reversed(edges))
		case !w.floats:
			return from(w.source.node, edges)
		}
		for _, end := range slices.Compact([]Node{edges[0].From, edges[0].To}) {
			if w.source.setNode(end); !from(end, edges) {
				return false
			}
		}
		return true
	}
}

// trace returns where the edges lead, if the link may follow them from start.
func (w *walker) trace(start Node, edges []Edge) (Node, bool) {
	at := start
	for i, e := range edges {
		w.tick()
		leaves := e.From == at && w.direction != Incoming || e.To == at && w.direction != Outgoing
		at = e.otherEnd(at)
		if !leaves || !slices.Contains(w.link.edgeTypes, e.Type) || slices.Contains(edges[:i], e) || !w.allows(e, at) {
			return 0, false
		}
	}
	return at, true
}
