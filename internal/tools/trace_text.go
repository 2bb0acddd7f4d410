package tools

import (
	"fmt"
	"strconv"
	"strings"

	"goshawk/internal/graph"
)

func (r *tracePathResult) Render(t *Text) {
	if r.isOpen() {
		r.render(t)
		return
	}
	t.Linef("%s %s %s", r.Function.place(), r.Function.symbol(), Faint(r.Function.Label))
	var lists []func()
	inbound, unbound := "callers", "calls of the same name that may be callers"
	if r.listsUses {
		inbound, unbound = "users", "uses of the name that could not be bound"
	}
	if r.Callers != nil {
		lists = append(lists, func() { r.renderRows(t, inbound, r.Callers, r.CallersTotal) })
	}
	if r.UnresolvedTotal > 0 {
		lists = append(lists, func() {
			t.Linef("%s (%d %s)", Name("unresolved"), r.UnresolvedTotal, unbound)
			t.List(pageAt(r.Offset, len(r.Unresolved), r.UnresolvedTotal), len(r.Unresolved), func(i int) {
				call := r.Unresolved[i]
				t.Linef("  %s in %s%s", Place(fmt.Sprintf("%s:%d", call.FilePath, call.Line)), call.symbol(), Faint(call.words()))
			})
		})
	}
	if r.Callees != nil && (r.CalleesTotal > 0 || !r.listsUses) {
		lists = append(lists, func() { r.renderRows(t, "callees", r.Callees, r.CalleesTotal) })
	}
	if r.TestsLeftOut > 0 {
		t.Linef("%s", Faint(fmt.Sprintf("%d in tests are left out: pass %s", r.TestsLeftOut, t.Argument("include_tests", true))))
	}
	t.Share(lists...)
}

func (r *tracePathResult) renderRows(t *Text, heading string, rows []traceRow, total int) {
	t.Linef("%s (%d)", Name(heading), total)
	t.List(pageAt(r.Offset, len(rows), total), len(rows), func(i int) {
		row := rows[i]
		t.Linef("  %d %s %s %s", row.Hop, row.place(), row.symbol(), Faint(r.explain(row, heading != "callees")))
		for _, flow := range row.Flows {
			t.Linef("      line %d: %s -> %s", flow.Line, flow.Argument, flow.Parameter)
		}
		if e := row.Evidence; e != nil {
			t.Linef("      %s %s", e.Text, Faint(fmt.Sprintf("(by %s, lines %v)", e.Strategy, e.Lines)))
		}
	})
}

func (row traceRow) lineWords() string {
	const most = 8
	some := func(lines []int) string { return joinFirst(describeEach(lines, strconv.Itoa), most) }
	switch {
	case row.Lines != nil:
		return "lines " + some(row.Lines)
	case row.NamedAt != nil:
		return fmt.Sprintf("line %d (also named at %s)", row.Line, some(row.NamedAt))
	}
	return fmt.Sprintf("line %d", row.Line)
}

// explain says how a row is joined to the one before it.
func (r *tracePathResult) explain(row traceRow, inbound bool) string {
	from := row.From[strings.LastIndex(row.From, "::")+1:]
	from = strings.TrimPrefix(from, ":")
	var words string
	switch {
	case row.Via == graph.Override.String() && inbound:
		words = "OVERRIDE: its callers may reach " + from
	case row.Via == graph.Override.String():
		words = "OVERRIDE of " + from
	case row.Line == 0 && inbound:
		words = "to " + from
	case row.Line == 0:
		words = "from " + from
	case row.From == r.Function.QualifiedName:
		words = row.lineWords()
	case inbound:
		words = row.lineWords() + ", to " + from
	default:
		words = "from " + from + ", " + row.lineWords()
	}
	if row.Via != graph.Calls.String() && row.Via != graph.Override.String() {
		words = row.Via + " " + words
	}
	if row.Confidence != "" {
		words += ", " + row.Confidence + " confidence"
	}
	return strings.TrimSpace(words + row.words() + " " + row.Risk)
}
