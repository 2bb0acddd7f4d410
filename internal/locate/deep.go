package locate

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"time"

	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/model"
	"goshawk/internal/sandbox"
)

// deep is Tier 2, a recursive language model: the model writes code that
// searches, puts questions to the model, and starts others like itself.
type deep struct{ *work }

const deepManual = `
You work by writing Starlark (Python without import, try or f-strings). Variables persist, and you see only what you print.
These return lists of rows, which are dicts of n, path, start, end, symbol and text:
search(query), grep(pattern, path), symbols(name), callers(name), callees(name), investigate(question)
Also: read_span(path, start, end) returns a row; list_manifest(pattern) paths; query(cypher) lists of values;
llm_query(prompt) and llm_query_batched(prompts) a model's replies; findall(pattern, text) matches. show(rows) prints rows.
The variables question and candidates hold what follows. End with submit(rows), best first. For example:
` + "```python" + `
rows = candidates[:2] + callers(candidates[0])
replies = llm_query_batched([question + " Is it here, yes or no? " + read_span(r)["text"] for r in rows])
submit([r for r, reply in zip(rows, replies) if "yes" in reply.lower()])
` + "```"

const deepOrder = "Write a few lines like the example, which use those functions to find the rows. Reply with only the code block."

const deepPrelude = `
def show(rows):
    for r in rows:
        print("[%d] %s:%d-%d %s | %s" % (r["n"], r["path"], r["start"], r["end"], r["symbol"], r["text"]))
question, candidates = _given()
`

const (
	maxSteps   = 10_000_000
	maxSilence = 10 * time.Second
)

func (d deep) explore(ctx context.Context) ([]reference, error) {
	chosen, err := d.solve(ctx, d.question, d.library.seeds(), 1)
	if err == nil && len(chosen) == 0 {
		err = spent("submitted nothing")
	}
	return chosen, err
}

// solve has the model work at a question in an interpreter of its own, until it submits.
func (d deep) solve(ctx context.Context, question string, seeds []*span, depth int) ([]reference, error) {
	talk := d.converse(model.Request{Messages: opening(d.briefing(deepManual, question, seeds), deepOrder), MaxTokens: 400})
	h := &host{deep: d, question: question, seeds: seeds, depth: depth}
	limits := sandbox.Limits{Steps: maxSteps, Silence: maxSilence, MemoryMB: d.left.MemoryMB, OutputBytes: talk.resultBytes(1)}
	interpreter := sandbox.New(limits, h.functions(), deepPrelude)
	defer interpreter.Close()
	written := map[string]bool{}
	for idle := 0; idle <= maxIdleTurns; {
		reply, err := talk.next(ctx)
		if err != nil {
			return nil, err
		}
		code := codeIn(reply.Content)
		if code == "" || written[code] {
			return nil, spent("wrote no new code")
		}
		written[code], h.remarks = true, ""
		d.tell("running the model's code")
		outcome, err := interpreter.Run(ctx, code)
		if err = cmp.Or(err, h.failure); h.submitted || err != nil {
			return h.chosen, err
		}
		observation := cmp.Or(outcome.Output+h.remarks, "(nothing was printed)\n")
		if idle++; outcome.Fault == "" {
			idle = 0
		} else {
			observation += "error: " + outcome.Fault
		}
		talk.turns = append(talk.turns, []model.Message{reply.Message, {Role: model.User, Content: observation}})
	}
	return nil, spent("kept writing code that fails")
}

// codeIn returns the first whole fenced block of a reply, so code that was cut off never runs.
func codeIn(reply string) string {
	block := regexp.MustCompile("(?s)```[a-zA-Z]*[ \r]*\n(.*?)```").FindStringSubmatch(reply)
	if block == nil {
		return ""
	}
	return strings.TrimSpace(block[1])
}

// salvage is a fixed plan, which a model that cannot write code can follow:
// split the question, retrieve for each part, expand along calls, and choose.
func (d deep) salvage(ctx context.Context) ([]reference, error) {
	const few = 3
	d.tell("splitting the question")
	var split struct{ Searches []string }
	err := d.askFor(ctx, &split, model.Request{
		Model: d.model, MaxTokens: 120,
		Messages: opening("Question: "+d.question, `Write up to 3 short searches, in the words that code would use, for the parts of the question. Reply as JSON: {"searches": [...]}`),
		Schema:   json.RawMessage(`{"type":"object","properties":{"searches":{"type":"array","items":{"type":"string"},"maxItems":3}},"required":["searches"]}`),
	})
	if err != nil && !errors.Is(err, model.ErrMalformed) {
		return nil, err
	}
	for _, part := range split.Searches[:min(few, len(split.Searches))] {
		found, err := d.library.search(ctx, arguments{"query": part}, few)
		if index.Raise(err); err != nil {
			return nil, err
		}
		d.library.remember(found)
	}
	var best []graph.Node
	for _, seed := range d.library.seeds()[:min(trusted, d.library.seeded)] {
		best = append(best, graph.NodeOf(seed.Of))
	}
	d.library.remember(d.library.calls(best, graph.In, few))
	d.library.remember(d.library.calls(best, graph.Out, few))
	if isBroad(d.question) {
		return d.choose(ctx, leastPage)
	}
	return d.choose(ctx, trusted)
}
