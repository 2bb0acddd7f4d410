package locate

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/sync/errgroup"

	"goshawk/internal/cypher"
	"goshawk/internal/cypher/codegraph"
	"goshawk/internal/model"
	"goshawk/internal/sandbox"
	"goshawk/internal/terms"
)

// host is the functions of one of Deep's interpreters, and what the code did with them.
type host struct {
	deep
	question string
	seeds    []*span
	depth    int

	// remarks tell of results that were cut.
	remarks   string
	submitted bool
	chosen    []reference
	// failure ends the exploration: the budget is spent or the server has failed.
	failure error
}

// Code can sift more rows than a prompt can hold.
const rowsForCode = 10

// row is a span as code sees it.
type row struct {
	N      int    `json:"n"`
	Path   string `json:"path"`
	Start  int    `json:"start"`
	End    int    `json:"end"`
	Symbol string `json:"symbol"`
	Text   string `json:"text"`
}

func rowsOf(spans []*span) []row {
	rows := make([]row, len(spans))
	for i, s := range spans {
		rows[i] = row{s.number, s.Path, s.StartLine, s.EndLine, s.Symbol, strings.TrimSpace(s.LineText)}
	}
	return rows
}

func (h *host) functions() (functions []sandbox.Function) {
	add := func(name string, call func(context.Context, arguments) (any, error), params ...string) {
		functions = append(functions, sandbox.Function{Name: name, Params: params, Call: func(ctx context.Context, a map[string]any) (any, error) {
			value, err := call(ctx, a)
			if _, over := errors.AsType[spent](err); over {
				h.failure = err
			}
			return value, err
		}})
	}
	for _, s := range searches() {
		name := strings.Replace(s.name, "glob", "list_manifest", 1)
		add(name, func(ctx context.Context, a arguments) (any, error) { return h.search(ctx, s, a) }, s.params...)
	}
	add("_given", func(context.Context, arguments) (any, error) { return []any{h.question, rowsOf(h.seeds)}, nil })
	add("query", h.query, "cypher")
	add("llm_query", h.askOne, "prompt")
	add("llm_query_batched", h.askMany, "prompts")
	add("investigate", h.investigate, "question")
	add("submit", h.submit, "rows")
	return functions
}

func (h *host) search(ctx context.Context, s search, a arguments) (any, error) {
	found, err := h.look(ctx, s, a, h.config.Rows*rowsForCode)
	if err != nil {
		return nil, err
	}
	h.remark(s.name, found.more)
	switch rows := rowsOf(found.spans); s.name {
	case "glob":
		return found.paths, nil
	case "read_span":
		rows[0].Text = found.text
		return rows[0], nil
	default:
		return rows, nil
	}
}

func (h *host) remark(name string, more int) {
	if more > 0 && !strings.Contains(h.remarks, name) {
		h.remarks += fmt.Sprintf("(%s left out %d more)\n", name, more)
	}
}

func (h *host) query(ctx context.Context, a arguments) (any, error) {
	if err := take(&h.left.ToolCalls, "tool calls"); err != nil {
		return nil, err
	}
	answer, err := cypher.Run(ctx, codegraph.Of(h.library.Snapshot), a.text("cypher"), cypher.Options{MaxRows: h.config.Rows * rowsForCode})
	if err != nil {
		return nil, err
	}
	h.remark("query", answer.Total-len(answer.Rows))
	return append([][]cypher.Value{}, answer.Rows...), nil
}

func (h *host) askOne(ctx context.Context, a arguments) (any, error) {
	replies, err := h.ask(ctx, []any{a["prompt"]})
	if err != nil {
		return nil, err
	}
	return replies[0], nil
}

func (h *host) askMany(ctx context.Context, a arguments) (any, error) {
	prompts, ok := a["prompts"].([]any)
	if !ok {
		return nil, errors.New("give a list of strings")
	}
	return h.ask(ctx, prompts)
}

// ask puts prompts to the model, a few at a time.
func (h *host) ask(ctx context.Context, prompts []any) ([]string, error) {
	if h.left.Tokens <= 0 {
		return nil, spent("ran out of tokens")
	}
	if len(prompts) > h.left.Subqueries {
		return nil, fmt.Errorf("only %d more prompts may be sent", h.left.Subqueries)
	}
	h.left.Subqueries -= len(prompts)
	h.tell(fmt.Sprintf("waiting for %d sub-queries", len(prompts)))
	replies := make([]model.Reply, len(prompts))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(4)
	for i, prompt := range prompts {
		messages := opening("Answer in a few words.", terms.Clip(fmt.Sprint(prompt), h.bytesOfContext()/2))
		group.Go(func() (err error) {
			replies[i], err = h.client.Chat(ctx, model.Request{Model: h.model, Messages: messages, MaxTokens: 100})
			return err
		})
	}
	h.failure = group.Wait()
	texts := make([]string, len(replies))
	for i, reply := range replies {
		h.count(reply.Usage)
		texts[i] = reply.Content
	}
	return texts, h.failure
}

// investigate gives a part of the question to another interpreter, on the same budget.
func (h *host) investigate(ctx context.Context, a arguments) (any, error) {
	if h.depth >= h.left.Depth {
		return nil, errors.New("this is the deepest level; use search")
	}
	question := terms.Clip(a.text("question"), h.bytesOfContext()/6)
	first, err := h.look(ctx, searches()[0], arguments{"query": question}, h.config.Seeds)
	if err != nil {
		return nil, err
	}
	var chosen []reference
	if chosen, h.failure = h.solve(ctx, question, first.spans, h.depth+1); h.failure != nil {
		return nil, h.failure
	}
	spans, _ := h.library.resolveAll(chosen)
	return rowsOf(spans), nil
}

func (h *host) submit(_ context.Context, a arguments) (any, error) {
	h.submitted, h.chosen = true, references(a["rows"])
	return nil, errors.New("submitted") // which stops the code
}
