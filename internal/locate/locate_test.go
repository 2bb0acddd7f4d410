package locate

import (
	"context"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"goshawk/internal/model/modeltest"
	"goshawk/internal/rank"
	"goshawk/internal/settings"
)

var inTurn = modeltest.InTurn

func TestRouting(t *testing.T) {
	config := settings.DefaultModels()
	config.APIBase = "set"
	for _, c := range []struct {
		mode       Mode
		confidence rank.Confidence
		text       string
		want       int
	}{
		{Auto, rank.High, question, 0},
		{Auto, rank.Medium, question, 1},
		{Auto, rank.Low, "Client.retry_upload", 0},
		{Auto, rank.Low, "上传失败后在哪里重试", 1},
		{Auto, rank.High, "Trace a request from the socket to the handler", 2},
		{Auto, rank.Low, "every place that opens a file", 2},
		{Auto, rank.Low, "please audit the use of MD5", 2},
		{Auto, rank.Low, "where is the traceback printed", 1},
		{Auto, rank.Low, "where a stack trace is printed", 1},
		{Auto, rank.Low, "audit log rotation", 1},
		{Auto, rank.Low, "crash on save\nI tried every place", 1},
		{Fast, rank.Low, "every place that opens a file", 1},
		{Fast, rank.High, question, 0},
		{Deep, rank.High, "retry", 2},
		{IndexOnly, rank.Low, question, 0},
	} {
		if got := firstTier(config, Query{Query: rank.Query{Text: c.text}, Mode: c.mode}, c.confidence); got != c.want {
			t.Errorf("%+v: got tier %d", c, got)
		}
	}
}

func TestServerFailuresLeaveTierZero(t *testing.T) {
	f := newFixture(t, Auto, script{})
	for note, answer := range map[string]http.HandlerFunc{
		"is not ready (503: loading)": modeltest.Raw(503, "loading"),
		"malformed":                   modeltest.Raw(200, "<html>"),
		"cannot be reached":           func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		f.follow(script{scout: inTurn(answer)})
		f.want(f.run(), false, note, 0, 1)
	}
}

func TestAStalledServerLeavesTimeToAnswer(t *testing.T) {
	f := newFixture(t, Deep, script{deep: inTurn(modeltest.Stall), scout: inTurn(modeltest.Stall)})
	ctx, cancel := context.WithTimeout(t.Context(), answerTime+2*time.Second)
	defer cancel()
	f.want(f.runIn(ctx), false, "deep (tier 2) failed: the model server did not answer in time", 0, 2, 1)
}

func TestCancellationIsNoAnswer(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	f := newFixture(t, Auto, script{scout: func(modeltest.Request) http.HandlerFunc { cancel(); return modeltest.Stall }})
	if _, err := Run(ctx, f.snapshot, f.config, f.query); err == nil {
		t.Error("there was no error")
	}
}

func TestGateEscalatesOnlyInAuto(t *testing.T) {
	f := newFixture(t, Auto, script{scout: inTurn(submit("[2]")), deep: inTurn(code(`submit(symbols("persevere"))`))})
	f.want(f.run(), true, "scout (tier 1) failed: none of its citations passed the gate", 0, 1, 2)
	f.query.Mode = Fast
	f.want(f.run(), false, "none of its citations passed the gate", 0, 1)
}

func TestGateDropsWhatDoesNotExist(t *testing.T) {
	f := newFixture(t, Fast, script{scout: inTurn(submit(
		`[99, "nowhere.go:1-2", "net/patience.go:900-901", "tools/plot.py:1", {"path":"/home/me/net/patience.go","start_line":3,"end_line":6}]`))})
	f.query.Language = "go"
	f.want(f.run(), true, "cited 4 places that do not exist", 0, 1)
}

func TestPoorJudgesChangeNothing(t *testing.T) {
	inDuels := func(word string) answers {
		return func(r modeltest.Request) http.HandlerFunc {
			if strings.Contains(r.Last(), "Code B:") {
				return verdict(word)
			}
			return goodJudge(r)
		}
	}
	f := newFixture(t, Fast, script{})
	for note, judge := range map[string]answers{
		"unrelated question": inTurn(verdict("yes")),
		"passed the gate":    inTurn(verdict("no")),
		"not the JSON":       inTurn(modeltest.Say("yes, at line 219")),
		"no verdict":         inTurn(verdict("1.0")),
		"cut off":            inTurn(modeltest.Finish("length", map[string]any{"content": `{"verdict":"yes"}`})),
	} {
		f.follow(script{scout: inTurn(submit(`["persevere"]`)), judge: judge})
		f.want(f.run(), false, note, 0, 1)
	}
	for _, position := range []string{"A", "B"} {
		f.follow(script{scout: inTurn(submit(`["persevere"]`)), judge: inDuels(position)})
		r := f.run()
		if got := symbols(r); !slices.Equal(got[:8], f.tierZero()[:8]) || got[8] != "persevere" || !strings.Contains(r.Notes[0], "net/patience.go:3-6") {
			t.Errorf("a judge that always says %s gave %v and %q", position, got, r.Notes)
		}
	}
}

// The judge passes all that is near the question, as capable ones do, and knows the best of two.
func TestTheBestChoiceOvertakesNearMisses(t *testing.T) {
	f := newFixture(t, Fast, script{})
	before := f.tierZero()
	for right, choices := range map[string]string{before[1]: "[2, 1]", before[5]: "[6]", "persevere": `["persevere", 1]`} {
		judge := func(r modeltest.Request) http.HandlerFunc {
			if first, _, isDuel := strings.Cut(r.Last(), "Code B:"); isDuel {
				return verdict(map[bool]string{true: "A", false: "B"}[strings.Contains(first, "func "+right+"(")])
			}
			return verdict(map[bool]string{true: "no", false: "yes"}[isUnrelated(r)])
		}
		for _, f.config.Verify = range []string{"model", "exists"} {
			f.follow(script{scout: inTurn(submit(choices)), judge: judge})
			if got := symbols(f.run()); got[0] != right || got[1] != before[0] {
				t.Errorf("%s, verified by %s, gave %v", choices, f.config.Verify, got)
			}
		}
		f.config.Verify = "model"
		f.follow(script{scout: inTurn(submit("[4]")), judge: judge})
		if got := symbols(f.run()); !slices.Equal(got, before) {
			t.Errorf("a choice that the judge does not prefer gave %v", got)
		}
	}
}

func TestTheBestChoiceCountsIfTheJudgeFailsLater(t *testing.T) {
	f := newFixture(t, Fast, script{scout: inTurn(submit(`["persevere", "send"]`)), judge: func(r modeltest.Request) http.HandlerFunc {
		if strings.Contains(r.Last(), "func send") {
			return modeltest.Raw(503, "busy")
		}
		return goodJudge(r)
	}})
	f.want(f.run(), true, "checked only in part", 0, 1)
}

func TestModelsAndMethodAreSettings(t *testing.T) {
	f := newFixture(t, Fast, script{scout: inTurn(submit(`["persevere"]`))})
	f.config.Model, f.config.JudgeModel = "small", "large"
	f.want(f.run(), true, "", 0, 1)
	if sent := f.server.Requests(); sent[0].Model != "small" || sent[1].Model != "large" {
		t.Errorf("asked %s and %s", sent[0].Model, sent[1].Model)
	}
	f.config.Verify = "exists"
	r := f.run()
	if f.want(r, true, "", 0, 1); r.Usage.Requests != 1 {
		t.Errorf("a judge was asked: %+v", r.Usage)
	}
}

// Whatever a model says, Tier 0's citations stay, and its first three on the first page.
func TestRandomModelLosesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	one := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	choice := func() string {
		return one("1", "2", "5", "8", `"persevere"`, `"send"`, `"Retried7"`, `"Retried9"`, `"net/part3.go:1-2"`)
	}
	f := newFixture(t, Fast, script{
		scout: func(modeltest.Request) http.HandlerFunc {
			return submit("[" + choice() + "," + choice() + "," + choice() + "]")
		},
		judge: func(r modeltest.Request) http.HandlerFunc {
			if strings.Contains(r.Last(), "Code B:") {
				return verdict(one("A", "B"))
			}
			return verdict(one("yes", "no"))
		},
	})
	before, displaced := f.tierZero(), 0
	const rounds = 300
	for round := range rounds {
		f.config.Verify = []string{"model", "model", "exists"}[round%3]
		r := f.run()
		got := symbols(r)
		for i, name := range before {
			if at := slices.Index(got, name); at < 0 || i < trusted && at >= 8 {
				t.Fatalf("%s was lost from %v", name, got)
			}
		}
		if !slices.IsSortedFunc(r.Citations, func(a, b Citation) int { return int(1e4 * (b.Score - a.Score)) }) {
			t.Fatalf("scores rise in %+v", r.Citations)
		}
		if got[0] != before[0] && f.config.Verify == "model" {
			displaced++
		}
	}
	if displaced > rounds/25 {
		t.Errorf("a coin displaced the first citation %d times", displaced)
	}
}

func TestARefusalNamesTheMissingKey(t *testing.T) {
	f := newFixture(t, Fast, script{scout: modeltest.InTurn(modeltest.Raw(401, "who?"))})
	f.config.KeyVariable = "A_KEY_THAT_IS_NOT_SET"
	f.want(f.run(), false, "lm_api_key_env names is not set", 0, 1)
}
