package cypher

import "slices"

// wave is a breadth-first search, advanced a level at a time.
type wave struct {
	*walker
	hop    func(Node) bool
	memory *account

	start    Node
	seen     map[Node]arrival
	frontier []Node
	depth    int
	// ties holds the further shortest ways into a node, if all are wanted.
	ties map[Node][]Edge
	// cycle is the length of the shortest trail seen from start back to it, or 0.
	cycle int
	from  Node // the node being expanded
}

// arrival is how a wave first reached a node.
type arrival struct {
	edge  Edge
	depth int
	// branch is the first node after start on the way.
	branch Node
}

func (w *walker) wave(direction Direction) *wave {
	v := &wave{walker: w, memory: w.account()}
	v.hop = w.hopper(direction, v.cross)
	return v
}

func (v *wave) begin(start Node) {
	v.start, v.depth, v.cycle = start, 0, 0
	v.seen, v.ties, v.frontier = map[Node]arrival{start: {branch: start}}, nil, []Node{start}
}

func (v *wave) end() {
	v.seen, v.ties, v.frontier = nil, nil, nil
	v.memory.release()
}

// advance makes the nodes one edge further out the frontier.
func (v *wave) advance() {
	level := v.frontier
	v.frontier = nil
	v.depth++
	for _, v.from = range level {
		v.hop(v.from)
	}
}

func (v *wave) cross(e Edge, to Node) bool {
	here := v.seen[v.from]
	there, known := v.seen[to]
	if !known {
		if v.from == v.start {
			here.branch = to
		}
		v.memory.add(entryBytes + valueBytes)
		v.seen[to] = arrival{e, v.depth, here.branch}
		v.frontier = append(v.frontier, to)
		return true
	}
	if v.link.search == allShortest && there.depth == v.depth {
		if v.ties == nil {
			v.ties = map[Node][]Edge{}
		}
		v.memory.add(entryBytes + valueBytes)
		v.ties[to] = append(v.ties[to], e)
	}
	// Without directions, a trail also gets back to start by crossing to another branch.
	closes := to == v.start
	if v.direction == either {
		isWayIn := v.from != v.start && e == here.edge
		closes = !isWayIn && (closes || here.branch != there.branch)
	}
	if length := v.depth + there.depth; closes && (v.cycle == 0 || length < v.cycle) {
		v.cycle = length
	}
	return true
}

// spread visits each node within the link's greatest length, start aside.
func (v *wave) spread(visit func(Node) bool) bool {
	for v.depth < v.link.max && len(v.frontier) > 0 {
		v.advance()
		for _, n := range v.frontier {
			if !visit(n) {
				return false
			}
		}
	}
	return true
}

// routes yields each shortest way from n back to start, appended to edges.
func (v *wave) routes(n Node, edges []Edge, yield func([]Edge) bool) bool {
	for n != v.start {
		v.tick()
		for _, tie := range v.ties[n] {
			if !v.routes(tie.otherEnd(n), append(edges, tie), yield) {
				return false
			}
		}
		edge := v.seen[n].edge
		n, edges = edge.otherEnd(n), append(edges, edge)
	}
	return yield(edges)
}

// reachable yields each node that some trail leads to, once.
func (w *walker) reachable(yield func() bool) func() bool {
	v := w.wave(w.direction)
	var more bool
	visit := func(n Node) bool {
		if !w.arrive(n) {
			return true
		}
		more = yield()
		return more && !w.joins
	}
	return func() bool {
		more = true
		v.begin(w.source.node)
		defer v.end()
		if w.link.min == 0 && !visit(v.start) {
			return more
		}
		if v.spread(visit) && w.link.min > 0 && v.cycle > 0 && v.cycle <= w.link.max {
			visit(v.start)
		}
		return more
	}
}

// shortestPaths yields the shortest path, or all of them, to each target.
func (w *walker) shortestPaths(yield func() bool) func() bool {
	out, back := w.wave(w.direction), w.wave(w.direction.reversed())
	found := func(edges []Edge) bool {
		w.bindTrail(edges)
		return yield()
	}
	return func() bool {
		start := w.source.node
		if w.link.min == 0 && w.arrive(start) && !found(nil) {
			return false
		}
		out.begin(start)
		defer out.end()
		if !w.joins {
			return out.spread(func(n Node) bool {
				w.arrive(n)
				return out.routes(n, nil, func(edges []Edge) bool { return found(reversed(edges)) })
			})
		}
		back.begin(w.target.node)
		defer back.end()
		for _, middle := range meet(out, back) {
			more := out.routes(middle, nil, func(first []Edge) bool { return back.routes(middle, reversed(first), found) })
			if !more || w.link.search == oneShortest {
				return more
			}
		}
		return true
	}
}

// meet advances the narrower of two waves until they touch, and returns the
// nodes where they do. Every shortest path passes through one of them.
func meet(a, b *wave) []Node {
	for a.start != b.start && a.depth+b.depth < a.link.max && len(a.frontier) > 0 && len(b.frontier) > 0 {
		if len(b.frontier) < len(a.frontier) {
			a, b = b, a
		}
		a.advance()
		shared := slices.DeleteFunc(slices.Clone(a.frontier), func(n Node) bool {
			_, reached := b.seen[n]
			return !reached
		})
		if len(shared) > 0 {
			return shared
		}
	}
	return nil
}

func checkShortest(pt *pattern, links []*link) {
	switch {
	case len(links) != 1 || links[0].given:
		panic(errorAt(pt.pos, "a shortest path needs one new relationship between two nodes"))
	case links[0].min > 1:
		panic(errorAt(links[0].pos, "the least length of a shortest path must be 0 or 1"))
	case links[0].left == links[0].right:
		panic(errorAt(pt.pos, "a shortest path joins two different nodes; for cycles, match (a)-[*..n]->(a)"))
	}
}

// checkShortestFilter refuses a condition that the shortest path might fail
// and a longer one pass, since the search would miss the longer one.
func (m *matcher) checkShortestFilter(l *link, f *filter) {
	path, e := m.pathOf(l), f.expr
	readsPath := func(e *expr) bool {
		reads := m.operands[e].reads
		return slices.Contains(reads, l.slot) || path != nil && slices.Contains(reads, path.slot)
	}
	if !readsPath(e) || !l.repeated && l.search == allShortest {
		return
	}
	if bound := path.lengthBound(e); bound == nil || readsPath(bound) {
		panic(errorAt(e.pos, "a shortest path can be searched under all(), none() or a greatest length only; to filter the paths found, put this after WITH"))
	}
}
