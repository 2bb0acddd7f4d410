package locate

import (
	"net/http"
	"strings"
	"testing"

	"goshawk/internal/model/modeltest"
)

func TestDeepWorksInItsInterpreter(t *testing.T) {
	f := newFixture(t, Deep, script{
		deep: inTurn(
			code("rows = callees(candidates[0])\nshow(rows)\nprint(list_manifest('*.py'), len(callers('persevere')), len(search('upload')))"),
			code(`print(f"{rows}")`),
			code(`print(query("MATCH (:Function {name:'persevere'})-[:CALLS]->(b) RETURN b.name"), llm_query("ping"), len(grep("send", path="net")))`),
			code("x = 'x'\nwhile True: x += x"),
			code(`submit(symbols("persevere"))`+"\nfail('not reached')")),
		sub: inTurn(modeltest.Say("pong")),
	})
	f.config.Deep.MemoryMB = 32
	f.want(f.run(), true, "", 0, 2)
	f.told("[9] net/patience.go:3-6 persevere", `["tools/plot.py"] 12 10`, "no f-strings", `[["send"]] pong 2`, "too much memory")
}

func TestDeepsOwnExampleRuns(t *testing.T) {
	f := newFixture(t, Deep, script{deep: inTurn(modeltest.Say(deepManual)), sub: inTurn(modeltest.Say("Yes"))})
	f.config.Verify = "exists"
	if r := f.run(); len(r.Notes) > 0 || r.Citations[1].Tier != deepTier || r.Usage.Requests != 3 {
		t.Errorf("got %+v", r)
	}
}

func TestDeepRecursesOnOneBudget(t *testing.T) {
	inner := inTurn(code(`investigate("deeper")`), code(`submit(symbols("persevere"))`))
	f := newFixture(t, Deep, script{
		deep: func(r modeltest.Request) http.HandlerFunc {
			if strings.Contains(r.Text(), "Question: the loop") {
				return inner(r)
			}
			return code(`submit(investigate("the loop"))`)
		},
		split: inTurn(modeltest.Say("{}")), choose: inTurn(modeltest.Say(`{"citations":[]}`)),
	})
	f.want(f.run(), true, "", 0, 2)
	f.told("deepest level")
	f.config.Deep.Turns = 1
	f.want(f.run(), false, "deep ran out of turns", 0, 2)
}

func TestDeepFallsBackToItsPlan(t *testing.T) {
	for note, deep := range map[string]answers{
		"wrote no new code":     inTurn(modeltest.Say("```python\nsubmit(")),
		"code that fails":       inTurn(code("import os"), code("open('x')"), code("llm_query_batched(['a'] * 99)")),
		"submitted nothing":     inTurn(code("submit([])")),
		"ran out of tool calls": inTurn(code("while True: symbols('Retried0')")),
	} {
		t.Run(note, func(t *testing.T) {
			f := newFixture(t, Deep, script{
				deep: deep, split: inTurn(modeltest.Say(`{"searches":["failed upload"]}`)), choose: inTurn(modeltest.Say(`{"citations":[9]}`)),
			})
			f.want(f.run(), true, note, 0, 2)
		})
	}
}

func TestDeepFallsBackToScout(t *testing.T) {
	f := newFixture(t, Deep, script{deep: inTurn(code(`llm_query("refused")`)), scout: inTurn(findIt, submit("[9]"))})
	f.want(f.run(), true, "deep (tier 2) failed: the model server refused the request (404: no such model)", 0, 2, 1)
}

func TestAWideSearchDoesNotCrowdOutThePlan(t *testing.T) {
	f := newFixture(t, Deep, script{
		deep:  inTurn(code(`grep("package|Retried")`)),
		split: inTurn(modeltest.Say(`{"searches":["send"]}`)), choose: inTurn(modeltest.Say(`{"citations":[]}`)),
	})
	f.config.ContextTokens, f.config.Seeds = 1024, 1
	f.run()
	f.told("more lines)", "net/patience.go:8-8 send")
}

func TestCostlyPathsAreRefused(t *testing.T) {
	f := newFixture(t, Deep, script{deep: inTurn(
		code(`list_manifest("{,}" * 60 + "x")`), code(`print("next")`), code(`grep("x", "a/" * 100000)`), code(`submit(symbols("persevere"))`))})
	f.want(f.run(), true, "", 0, 2)
	f.told("list_manifest: the path is too long", "grep: the path is too long")
}
