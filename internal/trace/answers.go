package trace

import (
	"slices"

	"goshawk/internal/graph"
	"goshawk/internal/overlay"
)

// A handler's edge points at its Route, against the way that a request takes. An
// anonymous handler has only the declaration around it as a node, so its lines say
// which of that one's calls are its own.

// enter expands a route or channel, and does so again if it is reached with further verbs.
func (w *walker) enter(n graph.Node, verbs overlay.Verbs) {
	if verbs&^w.asked[n] != 0 && !slices.Contains(w.Starts, n) {
		w.asked[n] |= verbs
		delete(w.expanded, n)
		w.expand(n, nil)
	}
}

// edgesAsAsked returns a node's edges, but of a route only those that hold for the verbs that it was reached with.
func (w *walker) edgesAsAsked(n graph.Node, direction graph.Direction, types graph.TypeSet) []graph.Edge {
	edges, asked := w.Edges(nil, n, direction, types), w.asked[n]
	if asked == 0 || !n.InLayer() {
		return edges
	}
	return slices.DeleteFunc(edges, func(e graph.Edge) bool { return w.Graph.Verbs(e)&asked == 0 })
}

// cross goes from a route or channel to the code that answers it or, inbound, from that code to them.
func (w *walker) cross(n graph.Node) {
	if w.Direction == graph.In {
		for _, answer := range w.Edges(nil, n, graph.Out, graph.Answers) {
			if w.EndLine(answer) == 0 || slices.Contains(w.Starts, n) {
				w.list(Step{Node: answer.To, Edge: answer})
			}
		}
		return
	}
	for _, answer := range w.edgesAsAsked(n, graph.In, graph.Answers) {
		if w.EndLine(answer) == 0 {
			w.list(Step{Node: answer.From, Edge: answer})
			continue
		}
		if w.admit(answer.From) {
			w.Steps = append(w.Steps, Step{Node: answer.From, Hop: w.hop, Edge: answer})
		}
		for _, call := range w.Edges(nil, answer.From, graph.Out, w.Types) {
			if w.isMadeIn(call, answer) {
				w.list(Step{Node: call.To, Edge: call})
			}
		}
	}
}

// crossAnonymous lists the routes whose anonymous handlers make a call.
func (w *walker) crossAnonymous(call graph.Edge) {
	for _, answer := range w.Edges(nil, call.From, graph.Out, graph.Answers) {
		if w.EndLine(answer) != 0 && w.isMadeIn(call, answer) {
			w.list(Step{Node: answer.To, Edge: answer})
		}
	}
}

func (w *walker) isMadeIn(call, anonymous graph.Edge) bool {
	last := w.EndLine(anonymous)
	return slices.ContainsFunc(w.Lines(call), func(line int) bool { return line >= int(anonymous.Line) && line <= last })
}
