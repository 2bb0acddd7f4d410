package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	messages "github.com/cucumber/messages/go/v34"

	"goshawk/internal/cypher"
	"goshawk/internal/cypher/memgraph"
)

type outcome int

const (
	passed outcome = iota
	refused
	wrong
	outcomes
)

func (o outcome) String() string { return [...]string{"passed", "refused", "wrong"}[o] }

// scenario is a query, the graph to run it on and what should come of it.
type scenario struct {
	name   string
	setup  []string
	params [][]string
	query  string
	// then is the step that states the outcome, and rows its table, header first.
	then string
	rows [][]string
}

func newScenario(root string, pickle *messages.Pickle) (*scenario, error) {
	s := &scenario{name: pickle.Uri + " " + pickle.Name}
	for _, step := range pickle.Steps {
		switch text := step.Text; {
		case text == "executing control query:": // it checks a write
			return s, nil
		case text == "having executed:":
			s.setup = append(s.setup, step.Argument.DocString.Content)
		case text == "parameters are:":
			s.params = tableOf(step)
		case text == "executing query:":
			s.query = step.Argument.DocString.Content
		case strings.HasPrefix(text, "the result should be"), strings.Contains(text, "should be raised"):
			s.then, s.rows = text, tableOf(step)
		case strings.HasPrefix(text, "the ") && strings.HasSuffix(text, " graph"):
			name := strings.Fields(text)[1]
			script, err := os.ReadFile(filepath.Join(root, "graphs", name, name+".cypher"))
			if err != nil {
				return nil, err
			}
			s.setup = append(s.setup, strings.TrimRight(string(script), "; \r\n"))
		case text == "an empty graph", text == "any graph", strings.Contains(text, "side effects"),
			strings.HasPrefix(text, "there exists a procedure"):
		default:
			return nil, fmt.Errorf("unknown step %q", text)
		}
	}
	return s, nil
}

func tableOf(step *messages.PickleStep) [][]string {
	if step.Argument == nil || step.Argument.DataTable == nil {
		return nil
	}
	var rows [][]string
	for _, row := range step.Argument.DataTable.Rows {
		var cells []string
		for _, cell := range row.Cells {
			cells = append(cells, cell.Value)
		}
		rows = append(rows, cells)
	}
	return rows
}

const readOnly = "read-only"

var (
	writes     = regexp.MustCompile(`(?i)\b(CREATE|MERGE|SET|DELETE|REMOVE)\s`)
	procedures = regexp.MustCompile(`(?i)\bCALL\s+[a-z]`)
	temporal   = regexp.MustCompile(`\b(date|time|datetime|localtime|localdatetime|duration)(\.\w+)?\(`)
)

func (s *scenario) group() string {
	switch {
	case writes.MatchString(s.query):
		return "writes"
	case procedures.MatchString(s.query):
		return "procedures"
	case temporal.MatchString(s.query + strings.Join(s.setup, " ")):
		return "temporal"
	}
	return readOnly
}

func (s *scenario) run() (outcome, string) {
	graph, params, err := s.prepare()
	switch {
	case err != nil && s.group() == readOnly:
		return wrong, "set-up: " + err.Error()
	case err != nil && s.group() == "temporal": // the graph cannot hold the values
		return refused, err.Error()
	case err != nil:
		graph = &memgraph.Graph{}
	}
	run := func(query string) (*cypher.Result, error) {
		return cypher.Run(context.Background(), graph, query, cypher.Options{Params: params})
	}
	result, err := run(s.query)
	wantsError := strings.Contains(s.then, "should be raised")
	switch {
	case err != nil && (!wantsError || s.group() != readOnly):
		return refused, err.Error()
	case err != nil:
		// EXPLAIN compiles without running, which shows when the error is found.
		if _, early := run("EXPLAIN " + s.query); early == nil && strings.Contains(s.then, "compile time") {
			return refused, "found only at run time: " + err.Error()
		}
		return passed, ""
	case wantsError:
		return wrong, "answered, but " + s.then
	}
	if difference := s.compare(result); difference != "" {
		return wrong, difference
	}
	return passed, ""
}

func (s *scenario) prepare() (*memgraph.Graph, map[string]cypher.Value, error) {
	l := &loader{graph: &memgraph.Graph{}}
	for _, statement := range s.setup {
		if err := l.execute(statement); err != nil {
			return nil, nil, err
		}
	}
	params := map[string]cypher.Value{}
	for _, param := range s.params {
		value, err := l.evaluate(param[1], nil)
		if err != nil {
			return nil, nil, err
		}
		params[param[0]] = value
	}
	return l.graph, params, nil
}

// compare describes how a result differs from the expected one, if it does.
func (s *scenario) compare(result *cypher.Result) string {
	n := notation{sortsLists: strings.Contains(s.then, "ignoring element order")}
	var got, want []string
	for _, row := range result.Rows {
		got = append(got, strings.Join(mapped(row, n.write), " | "))
	}
	if len(s.rows) > 0 {
		if !slices.Equal(result.Columns, s.rows[0]) {
			return fmt.Sprintf("columns %q, want %q", result.Columns, s.rows[0])
		}
		for _, row := range s.rows[1:] {
			want = append(want, strings.Join(mapped(row, n.rewrite), " | "))
		}
	}
	if !strings.Contains(s.then, "in order") {
		slices.Sort(got)
		slices.Sort(want)
	}
	if !slices.Equal(got, want) {
		return fmt.Sprintf("got  %q\nwant %q", got, want)
	}
	return ""
}

func mapped[T, U any](list []T, f func(T) U) []U {
	out := make([]U, len(list))
	for i, element := range list {
		out[i] = f(element)
	}
	return out
}
