package observed

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
)

func TestPlainName(t *testing.T) {
	for name, want := range map[string]string{
		"example.com/a/b.(*Server).Run":             "example.com/a/b.(*Server).Run false",
		"b.(*List[go.shape.[]int]).Push":            "b.(*List).Push false",
		"b.Memo[...].func1.2":                       "b.Memo true",
		"b.(*T).Walk-range1.Each.func2":             "b.(*T).Walk-range1.Each true",
		"b.Run.deferwrap1":                          "b.Run true",
		"b.T.Close-fm":                              "b.T.Close false",
		"ns::Map<int, Vec<char>>::at(int) const":    "ns::Map::at false",
		"parse_header.isra.0":                       "parse_header false",
		"app::run::{{closure}}::h0123456789abcdef":  "app::run true",
		"com.example.Cart.total(java.lang.Integer)": "com.example.Cart.total false",
	} {
		if plain, isClosure := plainName(name); fmt.Sprint(plain, " ", isClosure) != want {
			t.Errorf("%s: got %s %v, want %s", name, plain, isClosure, want)
		}
	}
}

// profileOf has one sample of weight 3, whose stack is given leaf first. "?" is a frame with no name.
func profileOf(t testing.TB, stack string) []byte {
	p := &profile.Profile{SampleType: []*profile.ValueType{{Type: "samples", Unit: "count"}}, Sample: []*profile.Sample{{Value: []int64{3}}}}
	for i, name := range strings.Fields(stack) {
		location := &profile.Location{ID: uint64(i + 1)}
		if name != "?" {
			f := &profile.Function{ID: uint64(i + 1), Name: name}
			p.Function, location.Line = append(p.Function, f), []profile.Line{{Function: f}}
		}
		p.Location = append(p.Location, location)
	}
	p.Sample[0].Location = p.Location
	var data bytes.Buffer
	if err := p.WriteUncompressed(&data); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func TestRecursionCountsOnceAndNamelessFramesJoinNothing(t *testing.T) {
	trace, err := Read(bytes.NewReader(profileOf(t, "leaf walk walk walk ? main")))
	var calls []string
	for _, call := range trace.Calls {
		calls = append(calls, fmt.Sprint(trace.Frames[call.Caller].Name, ">", trace.Frames[call.Callee].Name, " ", call.Count))
	}
	if got := strings.Join(calls, ", "); err != nil || got != "walk>leaf 3, walk>walk 3" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestCountsOfPairs(t *testing.T) {
	for count, want := range map[string]int64{`5`: 5, `5.0`: 5, `"5"`: 5, `1e3`: 1000, `null`: 1, `0`: 0, `-1`: 0, `2.5`: 0, `"many"`: 0} {
		trace, err := Read(strings.NewReader(`[{"caller":"a","callee":"b","count":` + count + `}]`))
		if (err != nil) != (want == 0) || err == nil && trace.Calls[0].Count != want {
			t.Errorf("%s gives %v, %v", count, trace.Calls, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(profileOf(f, "a b ? c"))
	f.Add([]byte(`[{"caller":"a","callee":"b","count":9223372036854775807},{"caller":"a","callee":"b"}]`))
	f.Add([]byte(`{"resourceSpans":[{"scopeSpans":[{"spans":[{"spanId":"1","name":"a"},{"spanId":"2","parentSpanId":"1","name":"b"}]}]}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		trace, err := Read(bytes.NewReader(data))
		for _, call := range trace.Calls {
			if plainName(trace.Frames[call.Caller].Name + trace.Frames[call.Callee].Name); err == nil && call.Count < 1 {
				t.Errorf("a count of %d", call.Count)
			}
		}
	})
}
