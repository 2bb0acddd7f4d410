package locate

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"goshawk/internal/model"
	"goshawk/internal/model/modeltest"
)

var findIt = modeltest.Call("symbols", `{"name":"persevere"}`)

func TestScoutAnswersEveryCallHoweverSloppy(t *testing.T) {
	f := newFixture(t, Auto, script{scout: inTurn(findIt,
		modeltest.Call(
			"grep", `{"pattern":"!send(","path":""}`,
			"grep", `{"pattern":"absent","path":"net/*.go"}`,
			"grep", `{"pattern":"send","path":"lost/folder"}`,
			"grep", `{"pattern":"TOKEN"}`,
			"read_span", `{"path":"/home/me/src/net/patience.go","start":"8"}`,
			"read_span", `{"path":"../outside.txt"}`,
			"glob", `{"pattern":"*.py"}`,
			"callers", `{"name":9}`,
			"grep", `{"pattern":`,
			"shell", `{}`,
			"symbols", `{}`),
		submit(`"[9]"`))})
	f.config.ContextTokens = 16_000
	f.want(f.run(), true, "", 0, 1)
	f.told("[9] net/patience.go:3-6 persevere | for !send() {", "no matches", "no such path: lost/folder", "TOKEN=*", "8 func send() bool",
		"no such path: ../outside.txt", "\ntools/plot.py\n", "Retried0 | func Retried0() { persevere() }", "(2 more)",
		"must be a JSON object", "no such tool", `needs "name"`)
	sent := f.server.Requests()[:3]
	for _, r := range sent {
		checkPaired(t, r.Messages)
		if system := r.Messages[0].Content; system != sent[0].Messages[0].Content || !strings.Contains(system, question) || strings.Contains(system, "plot.py") {
			t.Errorf("the system message changes, lacks the question or lists files: %s", system)
		}
	}
}

func checkPaired(t *testing.T, messages []model.Message) {
	t.Helper()
	var calls, results []string
	for _, m := range messages {
		for _, call := range m.Calls {
			calls = append(calls, call.ID)
		}
		if m.Role == model.Result {
			results = append(results, m.CallID)
		}
	}
	if fmt.Sprint(calls) != fmt.Sprint(results) {
		t.Errorf("calls %v have results %v", calls, results)
	}
}

// endless makes a new call each time, with a long result.
func endless() answers {
	n := 0
	return func(modeltest.Request) http.HandlerFunc {
		n++
		return modeltest.Call("symbols", `{"name":"persevere"}`, "grep", fmt.Sprintf(`{"pattern":"func|%d"}`, n))
	}
}

func TestScoutIsMadeToChoose(t *testing.T) {
	other := modeltest.Call("glob", `{"pattern":"*.go"}`)
	overflow := modeltest.Raw(400, `{"error":{"type":"exceed_context_size_error"}}`)
	for note, c := range map[string]struct {
		scout  answers
		adjust func(*fixture)
	}{
		"called no tool":        {scout: inTurn(findIt, modeltest.Say("It is persevere."))},
		"was cut off":           {scout: inTurn(findIt, modeltest.Finish("length", map[string]any{"content": "<tool"}))},
		"repeated":              {scout: inTurn(findIt, other, findIt, other, submit("[1]"))},
		"ran out of context":    {scout: inTurn(findIt, overflow)},
		"ran out of turns":      {endless(), func(f *fixture) { f.config.Scout.Turns = 2 }},
		"ran out of tool calls": {endless(), func(f *fixture) { f.config.Scout.ToolCalls = 2 }},
		"ran out of tokens":     {endless(), func(f *fixture) { f.config.Scout.Tokens = 200 }},
		"ran out of time":       {inTurn(findIt, modeltest.Stall), func(f *fixture) { f.config.Scout.Seconds = 3 }},
	} {
		t.Run(note, func(t *testing.T) {
			f := newFixture(t, Auto, script{scout: c.scout, choose: inTurn(modeltest.Say(`{"citations":[9]}`))})
			if c.adjust != nil {
				c.adjust(f)
			}
			f.want(f.run(), true, note, 0, 1)
			f.told("More candidates:\n", "\n[9] net/patience.go:3-6")
		})
	}
}

func TestScoutKeepsWithinTheContext(t *testing.T) {
	f := newFixture(t, Fast, script{scout: endless()})
	f.config.ContextTokens, f.config.Scout.Turns, f.config.Scout.ToolCalls = 2048, 12, 100
	f.run()
	for _, r := range f.server.Requests() {
		if checkPaired(t, r.Messages); len(r.Body) > 2048*bytesPerToken {
			t.Errorf("a request has %d bytes", len(r.Body))
		}
	}
}

func TestScoutSendsLessAfterAnOverflow(t *testing.T) {
	f := newFixture(t, Fast, script{scout: inTurn(findIt, modeltest.Call("glob", `{"pattern":"*.go"}`),
		modeltest.Raw(400, `exceed_context_size_error`), submit("[9]"))})
	f.want(f.run(), true, "", 0, 1)
	if sent := f.server.Requests(); len(sent[3].Messages) >= len(sent[2].Messages) {
		t.Error("the same was sent again")
	}
}
