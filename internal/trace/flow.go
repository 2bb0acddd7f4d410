package trace

import (
	"context"
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/link"
)

// Flow is an argument that a call passes to a parameter.
type Flow struct {
	// Argument is the expression passed, in outline.
	Argument string `json:"argument"`
	// Parameter is the callee's name for it.
	Parameter string `json:"parameter"`
	// Sources are the caller's own parameters that the argument is made from.
	Sources []string `json:"from_parameters,omitempty"`
	Line    int      `json:"line"`
}

// Parameters returns the names of a function's parameters.
func Parameters(g *graph.Graph, function graph.Node) []string {
	if !function.IsDecl() {
		return nil
	}
	file := g.Facts(function.Symbol().File, facts.Linkable)
	return namesOf(file, file.Items(file.Decls[function.Symbol().Decl].Params))
}

func namesOf(file *facts.File, variables []facts.ExprID) (names []string) {
	for _, id := range variables {
		names = append(names, file.Text(file.Exprs[id].Name))
	}
	return names
}

// Follow traces some parameters of the query's one start: outwards to the
// parameters that they are passed on to, or inwards to the arguments that fill
// them. It follows proven calls and local variables, not fields or results.
func Follow(ctx context.Context, g *graph.Graph, query Query, parameters []string) (Result, error) {
	f := follower{Graph: g, linker: g.Linker(), files: map[index.FileID]*linkedFile{}}
	var result Result
	seen, tests := map[slot]bool{}, map[graph.Node]bool{}
	frontier := []carrier{{query.Starts[0], parameters}}
	for hop := 1; hop <= query.Depth; hop++ {
		var next []carrier
		for _, at := range frontier {
			at.parameters = slices.DeleteFunc(slices.Clone(at.parameters), func(name string) bool {
				before := seen[slot{at.function, name}]
				seen[slot{at.function, name}] = true
				return before
			})
			if len(at.parameters) == 0 {
				continue
			}
			for _, edge := range g.Edges(nil, at.function, query.Direction, graph.Types(graph.Calls).WithCrossing()) {
				if err := ctx.Err(); err != nil {
					return Result{}, err
				}
				flows, onward := at.along(f.flowsOf(edge), query.Direction)
				switch other := edge.Other(query.Direction); {
				case len(flows) == 0:
				case !query.IncludeTests && g.IsTest(other):
					tests[other] = true
				default:
					edge.Line = uint32(flows[0].Line)
					result.Steps = append(result.Steps, Step{Node: other, Hop: hop, Edge: edge, Flows: flows})
					next = append(next, carrier{other, onward})
				}
			}
		}
		frontier = next
	}
	result.TestsLeftOut = len(tests)
	return result, nil
}

type slot struct {
	function  graph.Node
	parameter string
}

// carrier is a function whose parameters hold the traced value.
type carrier struct {
	function   graph.Node
	parameters []string
}

// along keeps the flows that carry the value, and names the parameters that hold it at their other end.
func (c carrier) along(flows []Flow, direction graph.Direction) (kept []Flow, onward []string) {
	for _, flow := range flows {
		here, there := flow.Sources, []string{flow.Parameter}
		if direction == graph.In {
			here, there = there, here
		}
		if slices.ContainsFunc(here, func(name string) bool { return slices.Contains(c.parameters, name) }) {
			kept, onward = append(kept, flow), append(onward, there...)
		}
	}
	return kept, onward
}

// follower links files again, since stored edges do not say which expression made them.
type follower struct {
	*graph.Graph
	linker *link.Linker
	files  map[index.FileID]*linkedFile
}

type linkedFile struct {
	*facts.File
	calls map[[2]index.Symbol][]link.Edge // nil until a caller in the file is met
}

const maxKeptFiles = 256

func (f *follower) file(id index.FileID) *linkedFile {
	if f.files[id] == nil {
		if len(f.files) == maxKeptFiles {
			clear(f.files)
		}
		f.files[id] = &linkedFile{File: f.Facts(id, facts.Linkable)}
	}
	return f.files[id]
}

// flowsOf returns every argument of every call that an edge stands for.
func (f *follower) flowsOf(edge graph.Edge) (flows []Flow) {
	from, to := edge.From.Symbol(), edge.To.Symbol()
	caller, callee := f.file(from.File), f.file(to.File)
	if caller.calls == nil {
		var result link.Result
		f.linker.Link(from.File, &result)
		caller.calls = map[[2]index.Symbol][]link.Edge{}
		for _, e := range result.Edges {
			if op := caller.Exprs[e.Expr].Op; e.Type == link.Calls && (op == facts.Call || op == facts.New) {
				caller.calls[[2]index.Symbol{e.From, e.To}] = append(caller.calls[[2]index.Symbol{e.From, e.To}], e)
			}
		}
	}
	own, parameters := caller.Items(caller.Decls[from.Decl].Params), callee.Items(callee.Decls[to.Decl].Params)
	for _, call := range caller.calls[[2]index.Symbol{from, to}] {
		for position, argument := range caller.Items(caller.Exprs[call.Expr].List()) {
			var name string
			switch e, last := caller.Exprs[argument], len(parameters)-1; {
			case e.Op == facts.Named:
				name, argument = caller.Text(e.Name), e.X
			case last >= position || last >= 0 && callee.Exprs[parameters[last]].Op == facts.RestParam:
				name = callee.Text(callee.Exprs[parameters[min(position, last)]].Name)
			default:
				continue
			}
			used := map[facts.ExprID]bool{}
			collectOperands(caller.File, argument, used)
			sources := slices.DeleteFunc(slices.Clone(own), func(p facts.ExprID) bool { return !used[p] })
			flows = append(flows, Flow{Argument: sketch(caller.File, argument, 0), Parameter: name,
				Sources: namesOf(caller.File, sources), Line: int(call.Line)})
		}
	}
	return flows
}

// collectOperands marks everything that a value is computed from.
func collectOperands(file *facts.File, root facts.ExprID, used map[facts.ExprID]bool) {
	for pending := []facts.ExprID{root}; len(pending) > 0; {
		id := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; used[id] {
			continue
		}
		used[id] = true
		switch e := file.Exprs[id]; e.Op {
		case facts.Local, facts.Cast, facts.Valued, facts.Literal, facts.Sequence:
			pending = append(pending, e.Y)
		case facts.Same, facts.Member, facts.Named, facts.Await, facts.Element, facts.Key, facts.Nth, facts.Pointer:
			pending = append(pending, e.X)
		case facts.Either, facts.Otherwise:
			pending = append(pending, e.X, e.Y)
		case facts.Call, facts.New, facts.Tuple, facts.Object, facts.Joined, facts.Formatted:
			pending = append(append(pending, e.X), file.Items(e.List())...)
		default:
		}
	}
}

// sketch writes an expression as far as the facts know it.
func sketch(file *facts.File, id facts.ExprID, depth int) string {
	const maxDepth, unknown = 6, "…"
	e := file.Exprs[id]
	if depth > maxDepth {
		return unknown
	}
	switch e.Op {
	case facts.Literal:
		return "<" + strings.ToLower(file.Text(e.Name)) + ">"
	case facts.Self:
		return "self"
	case facts.Member:
		return sketch(file, e.X, depth+1) + "." + file.Text(e.Name)
	case facts.Call, facts.New:
		return sketch(file, e.X, depth+1) + "(…)"
	case facts.Element:
		return sketch(file, e.X, depth+1) + "[…]"
	case facts.Await, facts.Pointer, facts.Generic, facts.Valued:
		return sketch(file, e.X, depth+1)
	case facts.Cast:
		if op := file.Exprs[e.Y].Op; op == facts.Unknown || op == facts.Object || op == facts.Tuple {
			return "<" + sketch(file, e.X, depth+1) + ">"
		}
		return sketch(file, e.Y, depth+1)
	case facts.Lambda:
		return "<function>"
	default:
		if e.Name == 0 {
			return unknown
		}
		return file.Text(e.Name)
	}
}
