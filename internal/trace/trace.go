// Package trace follows edges outwards from some nodes: who calls this, what
// does it call, and where do its arguments come from or go.
package trace

import (
	"context"
	"slices"

	"goshawk/internal/facts"
	"goshawk/internal/graph"
	"goshawk/internal/overlay"
)

// Query says where to start and what to follow.
type Query struct {
	Starts []graph.Node
	// Direction is In for callers and Out for callees.
	Direction graph.Direction
	Depth     int
	Types     graph.TypeSet
	// Answers also goes between routes or channels and the code that answers them. They cost no hop.
	Answers bool
	// Verbs, if set, keeps a trace that starts at a route to the requests and handlers of some HTTP methods.
	Verbs overlay.Verbs
	// Uses are followed too, but only at the starts and at fields and variables, which pass a value on.
	Uses graph.TypeSet
	// IncludeTests also lists test code, and goes on through it.
	IncludeTests bool
	// Observed, if set, gives the calls that were seen at run time. They are followed where no other edge leads.
	Observed func(graph.Node, graph.Direction) []graph.Edge
}

// Step is a node that was reached, by the shortest way.
type Step struct {
	Node graph.Node
	Hop  int
	// Edge joins the node to the one it was reached from. An OVERRIDE is crossed
	// in the direction that a call would take, and costs no hop.
	Edge graph.Edge
	// Flows are the arguments that were followed, in a trace of data.
	Flows []Flow
}

// Previous returns the node that the step was reached from.
func (s Step) Previous() graph.Node {
	if s.Edge.From == s.Node {
		return s.Edge.To
	}
	return s.Edge.From
}

// Result is the steps of a trace, by rising hop.
type Result struct {
	Steps []Step
	// TestsLeftOut counts the nodes in test code that were reached and not listed.
	TestsLeftOut int
}

// Walk lists what can be reached from the starts. A call of an overridden
// method counts as a call of the overriders that its receiver may have, and a call of a constructor as one of its type.
func Walk(ctx context.Context, g *graph.Graph, query Query) (Result, error) {
	w := walker{Graph: g, Query: query, listed: map[graph.Node]bool{}, expanded: map[graph.Node]bool{}, asked: map[graph.Node]overlay.Verbs{}}
	w.dispatch, w.narrowed, w.standIns = g.Dispatch(), map[graph.Node]bool{}, map[[2]graph.Node]bool{}
	w.Types = w.Types.WithCrossing()
	frontier := slices.Clone(query.Starts)
	for _, start := range query.Starts {
		frontier = append(frontier, constructors(g, start)...)
		w.asked[start] = query.Verbs
	}
	for w.hop = 1; w.hop <= query.Depth && len(frontier) > 0; w.hop++ {
		for _, n := range frontier {
			if err := ctx.Err(); err != nil {
				return Result{}, err
			}
			w.expand(n, nil)
		}
		for i := 0; query.Observed != nil && i < len(frontier); i++ {
			for _, edge := range query.Observed(frontier[i], w.Direction) {
				w.list(Step{Node: edge.Other(w.Direction), Edge: edge})
			}
		}
		frontier, w.next = w.next, nil
	}
	return w.Result, nil
}

type walker struct {
	*graph.Graph
	Query
	Result
	hop              int
	listed, expanded map[graph.Node]bool
	next             []graph.Node
	// asked holds the verbs with which each route was reached.
	asked    map[graph.Node]overlay.Verbs
	dispatch *graph.Dispatch
	// narrowed holds the overridden methods at which some caller or overrider was passed over, as the other could not reach it.
	narrowed map[graph.Node]bool
	// standIns holds each overridden method with the overriders that it has stood in for.
	standIns map[[2]graph.Node]bool
}

// standIn is the way from an overrider to a method whose callers may reach it.
type standIn struct {
	overrider graph.Node
	last      graph.Edge
}

// expand lists a node's neighbours. If the node only stands in for one that overrides it, crossed is set.
func (w *walker) expand(n graph.Node, crossed *standIn) {
	if w.expanded[n] && (w.Direction == graph.Out || !w.narrowed[n]) {
		return
	}
	w.expanded[n] = true
	if w.Direction == graph.In {
		delete(w.narrowed, n)
	}
	types := w.Types
	if w.Uses != 0 && (slices.Contains(w.Starts, n) || w.IsVariable(n)) {
		types |= w.Uses
	}
	edges := w.edgesAsAsked(n, w.Direction, types)
	for i, edge := range edges {
		// A node is listed once, and that it writes says more than that it reads.
		alsoWrites := edge.Type == graph.Reads && i+1 < len(edges) &&
			edges[i+1].Type == graph.Writes && edges[i+1].Other(w.Direction) == edge.Other(w.Direction)
		if !alsoWrites && (crossed == nil || w.passes(edge, crossed)) {
			w.follow(edge)
		}
	}
	if w.Answers {
		w.cross(n)
	}
	switch {
	case !w.Types.Has(graph.Calls) || !n.InFile():
	case w.Direction == graph.In:
		w.expandOverridden(n, crossed)
	case w.hop == 1:
		if _, flags := w.Traits(n.Symbol()); flags.Has(facts.Abstract) {
			w.listOverriders(n, graph.Edge{Type: graph.Override}, map[graph.Node]bool{})
		}
	}
}

// passes reports whether an edge to an overridden method may lead to the overrider, and if so lists that method.
func (w *walker) passes(edge graph.Edge, crossed *standIn) bool {
	if !isCall(edge) || w.isSuperCall(edge) {
		return false
	}
	if !w.listed[edge.From] && !w.dispatch.MayReach(edge, crossed.overrider) {
		w.narrowed[edge.To] = true
		return false
	}
	if w.admit(edge.To) {
		w.Steps = append(w.Steps, Step{Node: edge.To, Hop: w.hop, Edge: crossed.last})
	}
	return true
}

func (w *walker) follow(edge graph.Edge) {
	isNew := w.list(Step{Node: edge.Other(w.Direction), Edge: edge})
	if w.Direction == graph.Out && (isNew || w.narrowed[edge.To]) && isCall(edge) && !w.isSuperCall(edge) {
		w.narrowed[edge.To] = !w.listOverriders(edge.To, edge, map[graph.Node]bool{})
	}
	if w.Answers && w.Direction == graph.In {
		w.crossAnonymous(edge)
	}
}

func (w *walker) expandOverridden(n graph.Node, crossed *standIn) {
	overrider := n
	if crossed != nil {
		overrider = crossed.overrider
	}
	for _, edge := range w.overrides(n, graph.Out) {
		if pair := [2]graph.Node{edge.To, overrider}; !w.standIns[pair] {
			w.standIns[pair] = true
			w.expand(edge.To, &standIn{overrider, edge})
			// What is narrowed further up must be gone through again for the next overrider.
			w.narrowed[n] = w.narrowed[n] || w.narrowed[edge.To]
		}
	}
}

func isCall(edge graph.Edge) bool {
	return graph.Types(graph.Calls, graph.MayCall, graph.CallReference).Has(edge.Type.Within())
}

// listOverriders lists those that a call may reach, and reports whether that is all of them.
func (w *walker) listOverriders(method graph.Node, call graph.Edge, seen map[graph.Node]bool) bool {
	all := true
	for _, edge := range w.overrides(method, graph.In) {
		switch {
		case seen[edge.From]:
		case !w.dispatch.MayReach(call, edge.From):
			all = false
		default:
			seen[edge.From] = true
			if w.list(Step{Node: edge.From, Edge: edge}) || w.IncludeTests || !w.IsTest(edge.From) {
				all = w.listOverriders(edge.From, call, seen) && all
			}
		}
	}
	return all
}

// overrides returns the OVERRIDE edges at a node along which a call can be dispatched.
func (w *walker) overrides(n graph.Node, direction graph.Direction) []graph.Edge {
	if !n.IsDecl() {
		return nil
	}
	if kind, flags := w.Traits(n.Symbol()); kind != facts.Method || flags.Has(facts.Constructor) {
		return nil
	}
	return w.Edges(nil, n, direction, graph.Types(graph.Override))
}

// isSuperCall reports whether a method calls the body that it overrides, which reaches no other overrider.
func (w *walker) isSuperCall(call graph.Edge) bool {
	_, flags := w.Traits(call.To.Symbol())
	return !flags.Has(facts.Abstract) &&
		slices.ContainsFunc(w.overrides(call.From, graph.Out), func(e graph.Edge) bool { return e.To == call.To })
}

func (w *walker) list(step Step) bool {
	admitted := w.admit(step.Node)
	if step.Hop = w.hop; admitted {
		w.Steps, w.next = append(w.Steps, step), append(w.next, step.Node)
	}
	if w.Answers && step.Node.InLayer() && (w.IncludeTests || !w.IsTest(step.Node)) {
		w.enter(step.Node, w.Graph.Verbs(step.Edge))
	}
	return admitted
}

// admit reports whether a node is to be listed, which it is only once.
func (w *walker) admit(n graph.Node) bool {
	if w.listed[n] {
		return false
	}
	w.listed[n] = true
	if !w.IncludeTests && w.IsTest(n) {
		w.TestsLeftOut++
		return false
	}
	return true
}

// Uses returns the types of edge that answer "who uses this?" for a node that nothing calls, and whether they are
// to be followed past the first hop, as a type's heirs are. For a function, or anything that is called, there are none.
func Uses(g *graph.Graph, n graph.Node) (types graph.TypeSet, onward bool) {
	if n.InLayer() {
		return graph.Types(graph.Reads, graph.Configures, graph.DependsOn), false
	}
	isCalled := func(n graph.Node) bool { return g.Degree(n, graph.In, graph.Types(graph.Calls).WithCrossing()) > 0 }
	if !n.IsDecl() {
		return graph.Types(graph.Imports), false
	}
	if kind, _ := g.Traits(n.Symbol()); kind.IsCallable() || isCalled(n) || slices.ContainsFunc(constructors(g, n), isCalled) {
		return 0, false
	}
	if heirs := graph.Types(graph.Implements, graph.Inherits); g.Degree(n, graph.In, heirs) > 0 {
		return heirs, true
	}
	return graph.Types(graph.Reads, graph.Writes, graph.Usage), false
}

func constructors(g *graph.Graph, n graph.Node) (found []graph.Node) {
	for _, edge := range g.Edges(nil, n, graph.Out, graph.Types(graph.DefinesMethod)) {
		if _, flags := g.Traits(edge.To.Symbol()); flags.Has(facts.Constructor) {
			found = append(found, edge.To)
		}
	}
	return found
}
