package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"goshawk/internal/analysis"
	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/notes/observed"
	"goshawk/internal/trace"
)

func tracePathTool() *Tool {
	return define(Tool{
		Name: "trace_path", OtherNames: []string{"trace_call_path"},
		Summary: "Who calls a function and what it calls, from proven edges. Use before changing one. data_flow follows its arguments.",
		Details: "Calls through an interface or base class are followed and marked OVERRIDE. Same-name calls that could not be bound are listed as unresolved. " +
			"For a field, variable, interface or environment variable, the callers are its readers, writers or implementations. " +
			"cross_service also goes through routes and channels, and a trace may start at one, as in 'GET /users/{id}'.",
		Verb: Verb{Usage: "trace SYMBOL", Operands: []string{"function_name"},
			Example: "goshawk trace Server.Shutdown\ngoshawk trace parse --direction inbound --depth 1"},
	}, tracePath)
}

type tracePathArguments struct {
	FunctionName    string   `arg:"function_name,required" help:"name, qualified name or path:line of a function, method or type"`
	Direction       string   `arg:"direction" enum:"both,inbound,outbound" default:"both" help:"inbound gives callers, outbound callees"`
	Depth           int      `arg:"depth" default:"3" min:"1" max:"20" short:"d" help:"most hops to follow"`
	Mode            string   `arg:"mode" enum:"calls,data_flow,cross_service" default:"calls" help:"follow calls, arguments, or also requests and channels"`
	ParameterName   string   `arg:"parameter_name" help:"the one parameter that data_flow follows"`
	EdgeTypes       []string `arg:"edge_types" help:"edges to follow in place of CALLS and OBSERVED_CALLS, such as MAY_CALL, CALL_REFERENCE or USAGE"`
	IncludeTests    bool     `arg:"include_tests" help:"also list test code"`
	IncludeEvidence bool     `arg:"include_evidence" help:"give each edge's strategy, all its lines and the text of the first"`
	RiskLabels      bool     `arg:"risk_labels" help:"label each row CRITICAL, HIGH, MEDIUM or LOW by its distance"`
	Limit           int      `arg:"limit,more" default:"50" min:"1" max:"1000000" short:"n" help:"most rows to give in each list"`
	Offset          int      `arg:"offset" help:"rows to pass over in each list"`
}

type traceRow struct {
	nodeRow
	Hop int    `json:"hop"`
	Via string `json:"via"`
	// Line is in the file of the edge's source: the caller.
	Line int `json:"line"`
	// Lines has them all, if there are several.
	Lines []int `json:"lines,omitempty"`
	// NamedAt has the other lines that spell the name, for a use that is no call.
	NamedAt []int `json:"also_named_at,omitempty"`
	// From is the node of the hop before, or the overridden method that stands in for it.
	From     string       `json:"from"`
	Flows    []trace.Flow `json:"flows,omitempty"`
	Evidence *evidence    `json:"evidence,omitempty"`
	Risk     string       `json:"risk,omitempty"`
	// Confidence is set where a request was matched to a route.
	Confidence string `json:"confidence,omitempty"`
	Observation
}

type evidence struct {
	Strategy string `json:"strategy"`
	Lines    []int  `json:"lines"`
	Text     string `json:"text"`
}

type unresolvedCall struct {
	nodeRow
	Line int `json:"line"`
	Observation
}

type tracePathResult struct {
	Function *nodeRow `json:"function,omitempty"`
	// A list that was not asked for is left out, so that an empty one means none.
	Callers         []traceRow       `json:"callers,omitzero"`
	Callees         []traceRow       `json:"callees,omitzero"`
	Unresolved      []unresolvedCall `json:"unresolved,omitzero"`
	CallersTotal    int              `json:"callers_total"`
	CalleesTotal    int              `json:"callees_total"`
	UnresolvedTotal int              `json:"unresolved_total"`
	TestsLeftOut    int              `json:"tests_left_out"`
	Choice
	Page
	Envelope

	observed *observed.Calls
	// listsUses is set if Callers holds the readers, writers or heirs of something that is not called.
	listsUses bool
}

func tracePath(ctx context.Context, c *Call, a *tracePathArguments) (*tracePathResult, error) {
	named, wantsObserved := cutObserved(a.EdgeTypes)
	types, err := edgeTypesNamed(named...)
	if err != nil {
		return nil, err
	}
	isDefault := types == 0 && !wantsObserved
	if isDefault {
		types, wantsObserved = graph.Types(graph.Calls), true
	}
	var r tracePathResult
	return &r, c.ViewWhole(ctx, func(s *index.Snapshot) error {
		r = tracePathResult{}
		g := graph.Of(s)
		starts, err := c.resolveTwins(ctx, g, a.FunctionName, &r.Choice)
		if err != nil || r.isOpen() {
			return err
		}
		start := starts[0]
		r.Function = new(rowOf(g, start))
		query := trace.Query{Starts: starts, Depth: a.Depth, Types: types,
			IncludeTests: a.IncludeTests || g.IsTest(start)}
		if query.Answers = a.Mode == "cross_service" || isEndpoint(g, start); query.Answers {
			query.Types |= graph.Requests
			query.Verbs = verbsNamed(a.FunctionName)
		}
		if r.observed = c.observedCalls(ctx, s); wantsObserved {
			query.Observed = r.observed.Edges
		}
		if a.Direction != "outbound" {
			if err := r.traceInbound(ctx, c, g, query, isDefault, a); err != nil {
				return err
			}
		}
		if a.Direction != "inbound" {
			if err := r.traceOutbound(ctx, c, g, query, a); err != nil {
				return err
			}
		}
		if query.Answers {
			c.noteUnevaluated(s, "")
		}
		r.Page = Page{Total: r.CallersTotal + r.CalleesTotal, Offset: a.Offset,
			HasMore: max(r.CallersTotal, r.CalleesTotal, r.UnresolvedTotal) > a.Offset+a.Limit}
		return c.noteFlawsNaming(ctx, s, r.Function.Name)
	})
}

// traceInbound lists the callers or, by default, the other users of something that is not called.
func (r *tracePathResult) traceInbound(ctx context.Context, c *Call, g *graph.Graph, query trace.Query, isDefault bool, a *tracePathArguments) error {
	start := query.Starts[0]
	if query.Direction = graph.In; isDefault && !isEndpoint(g, start) {
		uses, onward := trace.Uses(g, start)
		if query.Uses, r.listsUses = uses, uses != 0; onward {
			query.Types |= uses
		} else if uses != 0 && start.IsDecl() && !g.IsVariable(start) {
			query.Depth = 1 // those that call a function which names a type need not know of it
		}
	}
	found, err := walkOrFollow(ctx, g, query, a)
	if err != nil {
		return err
	}
	r.Callers, r.CallersTotal = r.rowsOf(g, found, query, a)
	r.addUnresolved(g, query, slices.Concat(g.UnresolvedCalls(start), analysis.TemplateUses(g, start), c.unboundUses(g, query, found.Steps)), a)
	c.noteDispatched(g, query.Starts, found.Steps)
	c.noteOtherUses(g, start, query.Types|query.Uses)
	if r.CallersTotal == 0 && !query.Answers && g.Degree(start, graph.Out, graph.Answers) > 0 {
		c.Notef("it handles a route or listens on a channel: mode cross_service follows those")
	}
	return nil
}

func (r *tracePathResult) traceOutbound(ctx context.Context, c *Call, g *graph.Graph, query trace.Query, a *tracePathArguments) error {
	query.Direction = graph.Out
	found, err := walkOrFollow(ctx, g, query, a)
	if err != nil {
		return err
	}
	if r.Callees, r.CalleesTotal = r.rowsOf(g, found, query, a); query.Answers {
		c.noteLostRequests(g, query.Starts, found.Steps)
	}
	return nil
}

// rowsOf returns a page of one direction's rows, and how many there are.
func (r *tracePathResult) rowsOf(g *graph.Graph, found trace.Result, query trace.Query, a *tracePathArguments) ([]traceRow, int) {
	r.TestsLeftOut += found.TestsLeftOut
	steps, page := paged(found.Steps, a.Offset, a.Limit)
	rows, reader := make([]traceRow, len(steps)), g.Reader()
	for i, step := range steps {
		rows[i] = traceRow{nodeRow: rowOf(g, step.Node), Hop: step.Hop, Via: step.Edge.Type.String(),
			From: g.QualifiedName(step.Previous()), Flows: step.Flows}
		rows[i].Observation, rows[i].Line = observe(r.observed, step.Edge)
		if rows[i].NamedAt = analysis.OtherSpellings(g, step.Edge); step.Edge.Repeats && step.Flows == nil {
			rows[i].Lines = g.Lines(step.Edge)
		}
		if a.IncludeEvidence && step.Edge.Line != 0 {
			rows[i].Evidence = &evidence{Strategy: step.Edge.Strategy.String(), Lines: g.Lines(step.Edge), Text: reader.SourceLine(step.Edge)}
		}
		if query.Answers {
			rows[i].Confidence = g.Confidence(step.Edge)
		}
		if a.RiskLabels {
			rows[i].Risk = [...]string{"CRITICAL", "HIGH", "MEDIUM", "LOW"}[min(step.Hop, 4)-1]
		}
	}
	return rows, page.Total
}

func walkOrFollow(ctx context.Context, g *graph.Graph, query trace.Query, a *tracePathArguments) (trace.Result, error) {
	if a.Mode != "data_flow" && a.ParameterName == "" {
		return trace.Walk(ctx, g, query)
	}
	parameters := trace.Parameters(g, query.Starts[0])
	switch {
	case len(parameters) == 0:
		return trace.Result{}, Usagef("%s has no parameters for data_flow to follow", g.QualifiedName(query.Starts[0]))
	case a.ParameterName != "":
		i, err := oneOf("parameter", a.ParameterName, parameters)
		if err != nil {
			return trace.Result{}, err
		}
		parameters = parameters[i : i+1]
	}
	return trace.Follow(ctx, g, query, parameters)
}

// unboundUses returns the lines that may use the traced variable, or one that is set from the traced environment variable.
func (c *Call) unboundUses(g *graph.Graph, query trace.Query, steps []trace.Step) (sites []index.Site) {
	if (query.Types|query.Uses)&graph.Types(graph.Reads, graph.Writes, graph.Usage) == 0 {
		return nil
	}
	holders := query.Starts[:1:1]
	for _, step := range steps {
		if step.Edge.To.InLayer() && step.Edge.Type == graph.Reads {
			holders = append(holders, step.Node)
		}
	}
	for _, n := range holders {
		uses, cut := analysis.UnboundUses(g, n)
		if sites = append(sites, uses...); cut {
			c.Notef("%q is too common a name to look for uses that could not be bound; search_code finds them all", g.Name(n))
		}
	}
	return sites
}

func (r *tracePathResult) addUnresolved(g *graph.Graph, query trace.Query, sites []index.Site, a *tracePathArguments) {
	start := query.Starts[0]
	slices.SortFunc(sites, func(a, b index.Site) int {
		return cmp.Or(index.CompareSymbols(a.Other, b.Other), cmp.Compare(a.Line, b.Line))
	})
	sites = slices.CompactFunc(sites, func(a, b index.Site) bool { return a.Other == b.Other && a.Line == b.Line })
	if !query.IncludeTests {
		before := len(sites)
		sites = slices.DeleteFunc(sites, func(site index.Site) bool { return g.IsTest(graph.NodeOf(site.Other)) })
		r.TestsLeftOut += before - len(sites)
	}
	shown, page := paged(sites, a.Offset, a.Limit)
	r.Unresolved, r.UnresolvedTotal = make([]unresolvedCall, len(shown)), page.Total
	for i, site := range shown {
		caller := graph.NodeOf(site.Other)
		r.Unresolved[i] = unresolvedCall{rowOf(g, caller), int(site.Line), Observation{Observed: r.observed.Count(caller, start)}}
	}
}

// noteDispatched tells the direct callers that are proven from those of a method that the traced one overrides.
func (c *Call) noteDispatched(g *graph.Graph, starts []graph.Node, steps []trace.Step) {
	overridden, proven, possible := map[graph.Node]bool{}, 0, 0
	for _, step := range steps {
		switch {
		case step.Hop > 1:
		case step.Edge.Type.Within() == graph.Override && step.Node == step.Edge.To:
			overridden[step.Node] = true
		case overridden[step.Edge.To]:
			possible++
		case slices.Contains(starts, step.Edge.To):
			proven++
		}
	}
	if possible > 0 {
		c.Notef("of the direct callers, %d are proven; %d call a method that %s overrides, and only may reach it", proven, possible, g.Name(starts[0]))
	}
}

// noteOtherUses keeps "no callers" from being read as "unused".
func (c *Call) noteOtherUses(g *graph.Graph, n graph.Node, followed graph.TypeSet) {
	var counts [graph.EdgeTypes]int
	for _, edge := range g.Edges(nil, n, graph.In, graph.Uses&^followed.WithCrossing()) {
		counts[edge.Type]++
	}
	var uses []string
	for t := range graph.EdgeTypes {
		if counts[t] > 0 {
			uses = append(uses, fmt.Sprintf("%d %s", counts[t], t))
		}
	}
	if len(uses) > 0 {
		c.Notef("other edges lead here too (%s): name them in edge_types to list them", strings.Join(uses, ", "))
	}
}
