package locate

import (
	"encoding/json"
	"testing"

	"goshawk/internal/project/projecttest"
	"goshawk/internal/rank"
	"goshawk/internal/settings"
)

// Whatever a model submits, what is cited exists and is of the language that was asked for.
func FuzzReferences(f *testing.F) {
	for _, seed := range []string{`[1, "send"]`, `"patience.go:0-99, plot.py:1"`, `{"path":"/x/net/*ce.go","line":-3}`, `"patience.go:6-2"`, `"{:1"`} {
		f.Add(seed)
	}
	snapshot := projecttest.Snapshot(f, tree())
	f.Fuzz(func(t *testing.T, text string) {
		var submitted any
		if json.Unmarshal([]byte(text), &submitted) != nil {
			submitted = text
		}
		l := newLibrary(snapshot, settings.DefaultModels(), rank.Query{Language: "go"}, nil)
		spans, _ := l.resolveAll(references(submitted))
		for _, s := range spans {
			if s.Language != "go" || s.StartLine < 1 || s.EndLine < s.StartLine || s.EndLine > l.File(s.Of.File).Lines {
				t.Errorf("got %v", s)
			}
		}
	})
}
