package observed

import (
	"cmp"
	"context"
	"slices"

	"goshawk/internal/graph"
	"goshawk/internal/notes"
	"goshawk/internal/notes/anchor"
)

// Tally says how much of a trace lies in the project. It counts pairs of functions, not their calls.
type Tally struct {
	Matched   int `json:"matched"`
	Unmatched int `json:"unmatched"`
	// Confirmed counts the MAY_CALL edges that were seen to happen.
	Confirmed int `json:"confirmed"`
	// Unknown and Ambiguous name the first few frames that fit no symbol, or several.
	Unknown   []string `json:"unknown"`
	Ambiguous []string `json:"ambiguous"`
}

const namedFrames = 10

// Pin gives a new trace's frames their anchors.
func Pin(ctx context.Context, g *graph.Graph, trace notes.Trace) (notes.Trace, Tally, error) {
	tally := Tally{Unknown: []string{}, Ambiguous: []string{}}
	matches, follower := matchFrames(g, &trace), anchor.NewFollower(g)
	trace.Frames = slices.Clone(trace.Frames)
	pinned := map[graph.Node]*anchor.Anchor{}
	for i, m := range matches {
		frame := &trace.Frames[i]
		switch frame.Ambiguous = len(m.nodes) > 1; {
		case frame.Ambiguous:
			tally.Ambiguous = append(tally.Ambiguous, frame.Name)
		case len(m.nodes) == 0:
			tally.Unknown = append(tally.Unknown, frame.Name)
		case pinned[m.nodes[0]] != nil:
			frame.Anchor = pinned[m.nodes[0]]
		default:
			var err error
			if frame.Anchor, err = follower.Pin(ctx, m.nodes[0]); err != nil {
				return trace, tally, err
			}
			pinned[m.nodes[0]] = frame.Anchor
		}
	}
	tally.Unknown, tally.Ambiguous = tally.Unknown[:min(len(tally.Unknown), namedFrames)], tally.Ambiguous[:min(len(tally.Ambiguous), namedFrames)]
	calls := newCalls(g)
	tally.Matched = calls.add(trace.Calls, matches, spanSet{})
	tally.Unmatched = len(trace.Calls) - tally.Matched
	for pair := range calls.counts {
		if static, ok := calls.Static(pair[0], pair[1]); ok && static.Type == graph.MayCall {
			tally.Confirmed++
		}
	}
	return trace, tally, nil
}

// Calls is the OBSERVED_CALLS edges of one graph. It is safe for concurrent use, and nil has none.
type Calls struct {
	g      *graph.Graph
	counts map[[2]graph.Node]int64
	// ran holds the symbols that a frame was in, whether or not its neighbours lie in the project.
	ran map[graph.Node]bool
	// unsure holds the bare names of the frames that fitted several symbols.
	unsure map[string]bool
	// edges holds each node's, by direction.
	edges [2]map[graph.Node][]graph.Edge
}

func newCalls(g *graph.Graph) *Calls {
	return &Calls{g: g, counts: map[[2]graph.Node]int64{}, ran: map[graph.Node]bool{}, unsure: map[string]bool{},
		edges: [2]map[graph.Node][]graph.Edge{{}, {}}}
}

// Link adds up stored traces. It follows anchors, and tries again to match the frames that have none.
func Link(ctx context.Context, g *graph.Graph, traces []notes.Trace) (*Calls, error) {
	calls, follower := newCalls(g), anchor.NewFollower(g)
	counted := spanSet{}
	// The first trace to hold a span knew best which symbols it ran in.
	for _, trace := range slices.SortedStableFunc(slices.Values(traces), func(a, b notes.Trace) int { return a.WrittenAt.Compare(b.WrittenAt) }) {
		matches := matchFrames(g, &trace)
		for i, frame := range trace.Frames {
			if frame.Ambiguous || len(matches[i].nodes) > 1 {
				plain, _ := plainName(frame.Name)
				calls.unsure[lastName(plain)] = true
			}
			if frame.Anchor == nil {
				continue
			}
			n, found, err := follower.Find(ctx, frame.Anchor)
			if err != nil {
				return nil, err
			}
			if matches[i].nodes = nil; found {
				matches[i].nodes = []graph.Node{n}
			}
		}
		calls.add(trace.Calls, matches, counted)
	}
	for pair := range calls.counts {
		edge := graph.Edge{From: pair[0], To: pair[1], Type: graph.ObservedCalls}
		calls.edges[graph.Out][edge.From] = append(calls.edges[graph.Out][edge.From], edge)
		calls.edges[graph.In][edge.To] = append(calls.edges[graph.In][edge.To], edge)
	}
	for _, byNode := range calls.edges {
		for _, edges := range byNode {
			slices.SortFunc(edges, func(a, b graph.Edge) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To)) })
		}
	}
	return calls, nil
}

// spanSet holds the marks of the spans that have been counted.
type spanSet map[[notes.SpanMarkBytes]byte]bool

// take returns a call's count, less the spans that were taken before.
func (s spanSet) take(call notes.Call) int64 {
	count := call.Count
	for chunk := range slices.Chunk(call.Spans, notes.SpanMarkBytes) {
		mark := [notes.SpanMarkBytes]byte(chunk)
		if s[mark] {
			count--
		}
		s[mark] = true
	}
	return count
}

// add returns how many of the calls join two symbols.
func (c *Calls) add(calls []notes.Call, matches []match, counted spanSet) (matched int) {
	for _, m := range matches {
		if len(m.nodes) == 1 {
			c.ran[m.nodes[0]] = true
		}
	}
	for _, call := range calls {
		if from, to := matches[call.Caller], matches[call.Callee]; len(from.nodes) == 1 && len(to.nodes) == 1 && !to.isClosure {
			pair := [2]graph.Node{from.nodes[0], to.nodes[0]}
			if count := counted.take(call); count > 0 {
				c.counts[pair] = min(c.counts[pair]+count, notes.MaxCount)
			}
			matched++
		}
	}
	return matched
}

// Len returns the number of edges.
func (c *Calls) Len() int {
	if c == nil {
		return 0
	}
	return len(c.counts)
}

// Ran reports whether a symbol was seen running, even with no edge: a library may have called it.
func (c *Calls) Ran(n graph.Node) bool { return c != nil && c.ran[n] }

// MayHaveRun also holds for each symbol that an ambiguous frame could have been.
func (c *Calls) MayHaveRun(n graph.Node) bool { return c != nil && (c.ran[n] || c.unsure[c.g.Name(n)]) }

// Count returns how often one symbol was seen to call another.
func (c *Calls) Count(from, to graph.Node) int64 {
	if c == nil {
		return 0
	}
	return c.counts[[2]graph.Node{from, to}]
}

// Edges returns a node's edges, which must not be changed.
func (c *Calls) Edges(n graph.Node, direction graph.Direction) []graph.Edge {
	if c == nil {
		return nil
	}
	return c.edges[direction][n]
}

// Static returns the CALLS edge, or else the MAY_CALL edge, that reading the code gave for an observed call.
func (c *Calls) Static(from, to graph.Node) (graph.Edge, bool) {
	edges := slices.DeleteFunc(c.g.Edges(nil, from, graph.Out, graph.Types(graph.Calls, graph.MayCall)), func(e graph.Edge) bool { return e.To != to })
	if len(edges) == 0 {
		return graph.Edge{}, false
	}
	return edges[max(0, slices.IndexFunc(edges, func(e graph.Edge) bool { return e.Type == graph.Calls }))], true
}
