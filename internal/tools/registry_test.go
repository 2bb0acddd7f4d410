package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"goshawk/internal/index"
	"goshawk/internal/overlay"
	"goshawk/internal/project"
)

type sampleArguments struct {
	Query  string         `arg:"query,required"`
	Mode   string         `arg:"mode" enum:"fast,deep" default:"fast"`
	Limit  int            `arg:"limit,more" default:"8" min:"1" max:"5000"`
	Offset int            `arg:"offset"`
	Degree *int           `arg:"degree"`
	Source bool           `arg:"source" default:"true"`
	Types  []string       `arg:"types" enum:"CALLS,READS"`
	Params map[string]any `arg:"params"`
}

type sampleResult struct {
	Rows []string `json:"rows"`
	Page
	Envelope
}

func (r *sampleResult) Render(t *Text) {
	t.List(r.Page, len(r.Rows), func(i int) { t.Linef("%s", r.Rows[i]) })
}

func sampleTool(handler func(context.Context, *Call, *sampleArguments) (*sampleResult, error)) *Tool {
	return define(Tool{Name: "sample"}, handler)
}

func TestArgumentsAreCoerced(t *testing.T) {
	usual := sampleArguments{Query: "q", Mode: "fast", Limit: 8, Source: true}
	for given, change := range map[string]func(*sampleArguments){
		`{"query":"q"}`: func(*sampleArguments) {},
		`{"prompt":"q","question":"q","limit":null,"mode":""}`: func(*sampleArguments) {},
		`{"query":404}`:                        func(a *sampleArguments) { a.Query = "404" },
		`{"query":"q","max_results":" 3"}`:     func(a *sampleArguments) { a.Limit = 3 },
		`{"query":"q","limit":3.0}`:            func(a *sampleArguments) { a.Limit = 3 },
		`{"query":"q","degree":0}`:             func(a *sampleArguments) { a.Degree = new(0) },
		`{"query":"q","source":"False"}`:       func(a *sampleArguments) { a.Source = false },
		`{"query":"q","mode":"DEEP"}`:          func(a *sampleArguments) { a.Mode = "deep" },
		`{"query":"q","types":"calls, READS"}`: func(a *sampleArguments) { a.Types = []string{"CALLS", "READS"} },
		`{"query":"q","types":"[\"READS\"]"}`:  func(a *sampleArguments) { a.Types = []string{"READS"} },
		`{"query":"q","params":"{\"n\":1}"}`:   func(a *sampleArguments) { a.Params = map[string]any{"n": json.Number("1")} },
	} {
		want := usual
		change(&want)
		got, err := sampleTool(nil).decode([]byte(given))
		if err != nil || !reflect.DeepEqual(got.own, &want) {
			t.Errorf("%s gave %+v, %v; want %+v", given, got.own, err, want)
		}
	}
}

func TestBadArgumentsAreUsageErrors(t *testing.T) {
	for given, want := range map[string]string{
		``:                                   `needs the argument "query"`,
		`[]`:                                 "one JSON object",
		`{"query":"q","limt":1}`:             `nearest is "limit"`,
		`{"query":"q","language_hint":"go"}`: "no argument",
		`{"query":"q","prompt":"other"}`:     "given twice",
		`{"query":["q"]}`:                    "type string",
		`{"query":"q","limit":0}`:            "from 1 to 5000",
		`{"query":"q","offset":-1}`:          "from 0",
		`{"query":"q","offset":1e99}`:        "from 0",
		`{"query":"q","limit":1.5}`:          "type integer",
		`{"query":"q","limit":"NaN"}`:        "type integer",
		`{"query":"q","source":"maybe"}`:     "type boolean",
		`{"query":"q","types":["CALL"]}`:     "one of CALLS, READS",
		`{"query":"q","types":[1]}`:          "type array",
		`{"query":"q","params":"{} {}"}`:     "type object",
	} {
		_, err := sampleTool(nil).decode([]byte(given))
		if _, usage := errors.AsType[UsageError](err); !usage || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want a usage error with %q", given, err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(`{"query":"q","types":"[\"READS\"]","params":{"a":[1]},"degree":"2","source":true}`)
	tool := sampleTool(nil)
	f.Fuzz(func(t *testing.T, given string) {
		got, err := tool.decode([]byte(given))
		if _, usage := errors.AsType[UsageError](err); !usage && (err != nil || got.own.(*sampleArguments).Limit < 1) {
			t.Errorf("got %+v, %v", got.own, err)
		}
	})
}

func testHost(t *testing.T, access project.Access, root string) *Host {
	t.Helper()
	for _, variable := range []string{"GOSHAWK_CACHE_DIR", "GOSHAWK_DATA_DIR"} {
		t.Setenv(variable, t.TempDir())
	}
	t.Setenv("GOSHAWK_CONFIG", t.TempDir()+"/none.toml")
	host, err := NewHost(access, root)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(host.Close)
	return host
}

func textOf(t *testing.T, host *Host, tool *Tool, arguments string, style Style) string {
	t.Helper()
	answer, err := host.Run(t.Context(), Request{Tool: tool, Arguments: []byte(arguments)})
	if err != nil {
		t.Fatal(err)
	}
	text, err := answer.Text(style)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestFollowingTheHintsGivesEveryRowUnderTheCap(t *testing.T) {
	host := testHost(t, project.KnownFolders, "")
	for _, width := range []int{1, 70, 3000} {
		rows := make([]string, 450)
		for i := range rows {
			rows[i] = fmt.Sprintf("row%d %s", i, strings.Repeat("é", width))
		}
		tool := sampleTool(func(_ context.Context, c *Call, a *sampleArguments) (*sampleResult, error) {
			c.Notef("%s", strings.Repeat("n", 9000))
			page, at := paged(rows, a.Offset, len(rows))
			return &sampleResult{Rows: page, Page: at}, nil
		})
		for offset := 0; offset < len(rows); {
			text := textOf(t, host, tool, fmt.Sprintf(`{"query":"q","offset":%d}`, offset), Style{})
			if len(text) >= 8000 || strings.Count(text, "\n") >= 200 || !strings.HasPrefix(text, rows[offset]+"\n") {
				t.Fatalf("at offset %d, %d bytes:\n%s", offset, len(text), text)
			}
			offset += strings.Count(text, "row")
			if hint := fmt.Sprintf("%d more of 450: pass offset=%d\n", 450-offset, offset); strings.Contains(text, hint) != (offset < len(rows)) {
				t.Fatalf("the hint %q is wrong in:\n%s", hint, text)
			}
		}
		if text := textOf(t, host, tool, `{"query":"q","limit":450}`, Style{}); strings.Count(text, "row") != len(rows) {
			t.Errorf("asking for more gave %d rows", strings.Count(text, "row"))
		}
	}
}

func TestSourceTextStaysText(t *testing.T) {
	tool := sampleTool(func(context.Context, *Call, *sampleArguments) (*sampleResult, error) {
		return &sampleResult{Rows: []string{"a\x1b[2J\r\u009b\u202e\tb\nnote: c"}}, nil
	})
	got := textOf(t, testHost(t, project.AnyFolder, ""), tool, `{"query":"q"}`, Style{Person: true, Terminal: true})
	if want := `a\u001b[2J\u000d\u009b\u202e` + "\t" + `b\nnote: c`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestACallEndsWhateverItsToolDoes(t *testing.T) {
	host := testHost(t, project.KnownFolders, "")
	host.deadline = 200 * time.Millisecond
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	stuck := func() { <-t.Context().Done() }
	for _, c := range []struct {
		ctx  context.Context
		act  func()
		want string
	}{
		{t.Context(), func() { panic("oops") }, "oops"},
		{t.Context(), stuck, "did not finish"},
		{cancelled, stuck, "canceled"},
	} {
		tool := sampleTool(func(context.Context, *Call, *sampleArguments) (*sampleResult, error) {
			c.act()
			return &sampleResult{}, nil
		})
		if _, err := host.Run(c.ctx, Request{Tool: tool, Arguments: []byte(`{"query":"q"}`)}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want an error with %q", err, c.want)
		}
	}
}

func TestWhatAViewBuildsIsReportedAsProgress(t *testing.T) {
	host := testHost(t, project.KnownFolders, t.TempDir())
	ctx, heard := context.WithCancel(t.Context())
	defer heard()
	tool := sampleTool(func(_ context.Context, c *Call, _ *sampleArguments) (*sampleResult, error) {
		return &sampleResult{}, c.View(t.Context(), func(s *index.Snapshot) error {
			defer overlay.Begin(s, "thinking", 0).End()
			<-ctx.Done()
			return nil
		})
	})
	_, err := host.Run(t.Context(), Request{Tool: tool, Arguments: []byte(`{"query":"q"}`), Progress: func(p index.Progress) {
		if p.Status == "thinking" {
			heard()
		}
	}})
	if err != nil {
		t.Error(err)
	}
}

func TestEveryToolIsWellFormed(t *testing.T) {
	for _, tool := range All() {
		for _, p := range tool.Params {
			if p.Help == "" {
				t.Errorf("%s: %s has no help", tool.Name, p.Name)
			}
			field := reflect.New(tool.argumentType).Elem().FieldByIndex(p.field)
			if p.Default != "" && p.set(field, fmt.Appendf(nil, "%q", p.Default)) != nil {
				t.Errorf("%s: the default of %s is not valid", tool.Name, p.Name)
			}
		}
		for _, operand := range tool.Verb.Operands {
			if tool.Param(operand) == nil {
				t.Errorf("%s: the operand %s is no argument", tool.Name, operand)
			}
		}
	}
}

func TestAskingForMoreRowsThanFitLiftsTheCap(t *testing.T) {
	for given, want := range map[string]bool{``: false, `,"max_rows":50`: false, `,"max_rows":500`: true, `,"limit":2000`: true} {
		got, err := queryGraphTool().decode([]byte(`{"query":"q"` + given + `}`))
		if err != nil || got.wantsMore != want {
			t.Errorf("%s gave %v, %v", given, got.wantsMore, err)
		}
	}
}

// A command that loses the daemon runs its request again.
func TestARequestThatIsRunTwiceStoresOnce(t *testing.T) {
	root := t.TempDir()
	t.Setenv("GOSHAWK_CACHE_DIR", t.TempDir())
	t.Setenv("GOSHAWK_DATA_DIR", t.TempDir())
	host, err := NewHost(project.AnyFolder, root)
	if err != nil {
		t.Fatal(err)
	}
	defer host.Close()
	run := func(id, name, arguments string) string {
		tool, _ := Find(name)
		answer, err := host.Run(t.Context(), Request{ID: id, Tool: tool, Arguments: []byte(arguments)})
		if err != nil {
			t.Fatal(err)
		}
		text, _ := answer.JSON()
		return text
	}
	for name, arguments := range map[string]string{
		"record_memory": `{"kind":"signal","title":"a","body":"b"}`,
		"manage_adr":    `{"content":"# One"}`,
		"ingest_traces": `{"traces":[{"caller":"a","callee":"b"}]}`,
	} {
		if first, second := run(name, name, arguments), run(name, name, arguments); first != second {
			t.Errorf("%s gives %s, and then %s", name, first, second)
		}
	}
}
