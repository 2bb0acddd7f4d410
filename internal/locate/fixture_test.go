package locate

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"goshawk/internal/index"
	"goshawk/internal/model/modeltest"
	"goshawk/internal/project/projecttest"
	"goshawk/internal/rank"
	"goshawk/internal/settings"
)

const question = "where is a failed upload retried"

// tree has a dozen functions that match the question's words, and the answer, persevere, which does not.
func tree() string {
	text := "-- .env --\nTOKEN=hunter2\n-- tools/plot.py --\ndef persevere_too(): pass\n" +
		"-- net/patience.go --\npackage net\n\nfunc persevere() {\n\tfor !send() {\n\t}\n}\n\nfunc send() bool { return true }\n"
	for i := range 12 {
		text += fmt.Sprintf("-- net/part%d.go --\npackage net\n\n// Retried counts a failed upload.\nfunc Retried%d() { persevere() }\n", i, i)
	}
	return text
}

type answers = func(modeltest.Request) http.HandlerFunc

// script answers each kind of request. Unless set, the judge is right and all else is refused.
type script struct{ scout, deep, choose, split, sub, judge answers }

func (s script) answer(r modeltest.Request) http.HandlerFunc {
	pick := s.sub
	switch text := r.Text(); {
	case len(r.Tools) > 0:
		pick = s.scout
	case strings.Contains(text, "You judge"):
		if pick = s.judge; pick == nil {
			pick = goodJudge
		}
	case strings.Contains(text, "Starlark"):
		pick = s.deep
	case strings.Contains(text, `"searches"`):
		pick = s.split
	case r.Format != nil:
		pick = s.choose
	}
	if pick == nil {
		return modeltest.Raw(http.StatusNotFound, "no such model")
	}
	return pick(r)
}

func verdict(word string) http.HandlerFunc { return modeltest.Say(`{"verdict":"` + word + `"}`) }

func isUnrelated(r modeltest.Request) bool {
	return slices.ContainsFunc(unrelatedQuestions, func(unrelated string) bool { return strings.Contains(r.Last(), unrelated) })
}

func goodJudge(r modeltest.Request) http.HandlerFunc {
	first, _, isDuel := strings.Cut(r.Last(), "Code B:")
	right := strings.Contains(first, "func persevere") && !isUnrelated(r)
	if isDuel {
		return verdict(map[bool]string{true: "A", false: "B"}[right])
	}
	return verdict(map[bool]string{true: "yes", false: "no"}[right])
}

func submit(citations string) http.HandlerFunc {
	return modeltest.Call(submitTool, `{"citations":`+citations+`}`)
}

func code(text string) http.HandlerFunc { return modeltest.Say("So:\n```python\n" + text + "\n```") }

type fixture struct {
	*testing.T
	snapshot *index.Snapshot
	server   *modeltest.Server
	config   settings.Models
	query    Query
}

func newFixture(t *testing.T, mode Mode, s script) *fixture {
	t.Parallel()
	f := &fixture{T: t, snapshot: projecttest.Snapshot(t, tree()), config: settings.DefaultModels()}
	f.config.StopAt, f.query = "never", Query{Query: rank.Query{Text: question, Limit: 20}, Mode: mode, Page: 8}
	f.follow(s)
	return f
}

func (f *fixture) follow(s script) {
	f.server = modeltest.Start(f, s.answer)
	f.config.APIBase = f.server.URL
}

func (f *fixture) runIn(ctx context.Context) Result {
	f.Helper()
	var result Result
	if err := index.Guard(func() (err error) { result, err = Run(ctx, f.snapshot, f.config, f.query); return err }); err != nil {
		f.Fatal(err)
	}
	return result
}

func (f *fixture) run() Result { f.Helper(); return f.runIn(f.Context()) }

func (f *fixture) tierZero() []string {
	alone := *f
	alone.config.APIBase = ""
	return symbols(alone.run())
}

func symbols(r Result) (names []string) {
	for _, cited := range r.Citations {
		names = append(names, cited.Symbol)
	}
	return names
}

// want checks the tiers, that the notes hold some text or are empty, and whether the answer was found or is Tier 0's.
func (f *fixture) want(r Result, found bool, note string, tiers ...int) {
	f.Helper()
	got, before, notes := symbols(r), f.tierZero(), strings.Join(r.Notes, "\n")
	if found && (got[0] != "persevere" || r.Citations[0].Tier != tiers[len(tiers)-1] || !slices.Equal(got[1:8], before[:7]) || got[8] != before[7]) ||
		!found && !slices.Equal(got, before) {
		f.Errorf("got %v, where Tier 0 has %v", got, before)
	}
	if !strings.Contains(notes, note) || note == "" && notes != "" || !slices.Equal(r.Tiers, tiers) {
		f.Errorf("got tiers %v and notes %q, want %v and %q", r.Tiers, notes, tiers, note)
	}
}

// told checks that some request held each text.
func (f *fixture) told(texts ...string) {
	f.Helper()
	var all string
	for _, r := range f.server.Requests() {
		all += r.Text()
	}
	for _, text := range texts {
		if !strings.Contains(all, text) {
			f.Errorf("the model was never told %q in\n%s", text, all)
		}
	}
}
