// Package observed turns what programs did when they ran into edges of the graph.
//
// A trace is stored by the names that it came with, and by anchors where those
// matched, so its edges outlive any index. A frame is never guessed: one that
// fits no symbol, or several, gives no edge.
package observed

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/google/pprof/profile"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"goshawk/internal/notes"
)

// maxBytes limits a trace's file, before and after it is unpacked.
const maxBytes = 256 << 20

// Pair says that one function called another some number of times; once if the count is left out.
type Pair struct {
	Caller string `json:"caller"`
	Callee string `json:"callee"`
	// Count may be spelt 5, 5.0 or "5".
	Count json.Number `json:"count"`
}

// The formats of a trace.
const (
	pairsFormat = "pairs"
	otlpFormat  = "otlp"
	pprofFormat = "pprof"
)

// builder adds up calls between frames.
type builder struct {
	notes.Trace
	frames map[notes.Frame]int
	calls  map[[2]int]int
}

func newBuilder(format string) *builder {
	return &builder{Trace: notes.Trace{Format: format}, frames: map[notes.Frame]int{}, calls: map[[2]int]int{}}
}

// frame numbers a function. It keeps the first line at which the function was seen.
func (b *builder) frame(name, file string, line int) int {
	key := notes.Frame{Name: name, File: file}
	at, known := b.frames[key]
	if !known {
		at, b.frames[key] = len(b.Frames), len(b.Frames)
		b.Frames = append(b.Frames, notes.Frame{Name: name, File: file, Line: line})
	}
	return at
}

func (b *builder) add(caller, callee int, count int64) *notes.Call {
	at, known := b.calls[[2]int{caller, callee}]
	if !known {
		at, b.calls[[2]int{caller, callee}] = len(b.Calls), len(b.Calls)
		b.Calls = append(b.Calls, notes.Call{Caller: caller, Callee: callee})
	}
	b.Calls[at].Count = min(b.Calls[at].Count+min(count, notes.MaxCount), notes.MaxCount)
	return &b.Calls[at]
}

func (b *builder) finish() (notes.Trace, error) {
	switch {
	case len(b.Calls) == 0:
		return b.Trace, fmt.Errorf("it holds no call: no %s", map[string]string{
			pairsFormat: "pair with a count above 0", otlpFormat: "OTLP span whose parent is there too (pairs go in one JSON list)", pprofFormat: "sample with two named functions"}[b.Format])
	case len(b.Calls) > notes.MaxCalls || len(b.Frames) > notes.MaxFrames:
		return b.Trace, fmt.Errorf("a trace may have at most %d different calls among %d functions", notes.MaxCalls, notes.MaxFrames)
	}
	return b.Trace, nil
}

// FromPairs makes a trace with no ID, so that the same pairs count again each time.
func FromPairs(pairs []Pair) (notes.Trace, error) {
	b := newBuilder(pairsFormat)
	for i, p := range pairs {
		caller, callee := strings.TrimSpace(p.Caller), strings.TrimSpace(p.Callee)
		count, err := cmp.Or(p.Count, "1").Float64()
		if caller == "" || callee == "" || err != nil || count < 0 || count != math.Trunc(count) {
			return b.Trace, fmt.Errorf("pair %d needs a caller, a callee and a count that is whole and not negative", i+1)
		}
		if count > 0 {
			b.add(b.frame(caller, "", 0), b.frame(callee, "", 0), int64(min(count, notes.MaxCount)))
		}
	}
	return b.finish()
}

// Read takes a pprof profile, OTLP JSON or a JSON list of pairs, gzipped or not.
// The trace's ID comes from the content, so that a file counts once.
func Read(r io.Reader) (trace notes.Trace, err error) {
	data, err := readAll(r)
	if err == nil && bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		if r, err = gzip.NewReader(bytes.NewReader(data)); err == nil {
			data, err = readAll(r)
		}
	}
	if err != nil {
		return trace, err
	}
	if p, notProfile := profile.ParseUncompressed(data); notProfile == nil && len(p.SampleType) > 0 && p.CheckValid() == nil {
		trace, err = fromProfile(p)
	} else if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err == nil {
		trace, err = fromJSON(bytes.TrimSpace(data))
	}
	trace.ID = fmt.Sprintf("%.8x", sha256.Sum256(data))
	return trace, err
}

func readAll(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if len(data) > maxBytes {
		return nil, fmt.Errorf("it is larger than %d MB", maxBytes>>20)
	}
	return data, err
}

func fromJSON(data []byte) (notes.Trace, error) {
	switch {
	case bytes.HasPrefix(data, []byte("{")):
		return fromOTLP(data)
	case bytes.HasPrefix(data, []byte("[")):
		var pairs []Pair
		if err := json.Unmarshal(data, &pairs); err != nil {
			return notes.Trace{}, fmt.Errorf("it is not a JSON list of pairs: %w", err)
		}
		return FromPairs(pairs)
	}
	return notes.Trace{}, errors.New("it is not a pprof profile, OTLP JSON or a JSON list of pairs")
}

// fromProfile counts the samples in which each call was on the stack. Inlined calls are calls.
func fromProfile(p *profile.Profile) (notes.Trace, error) {
	b := newBuilder(pprofFormat)
	counted := slices.IndexFunc(p.SampleType, func(t *profile.ValueType) bool { return t.Unit == "count" })
	lastCounted := map[[2]int]*profile.Sample{} // recursion puts a call on one stack many times
	for _, sample := range p.Sample {
		count, callee := int64(1), -1
		if counted >= 0 {
			count = max(sample.Value[counted], 1)
		}
		for _, location := range sample.Location {
			if len(location.Line) == 0 {
				callee = -1 // what lies on both sides of a nameless frame made no call
			}
			for _, line := range location.Line {
				caller := -1
				if f := line.Function; f != nil && f.Name != "" {
					caller = b.frame(f.Name, f.Filename, int(cmp.Or(line.Line, f.StartLine)))
				}
				if call := [2]int{caller, callee}; min(caller, callee) >= 0 && lastCounted[call] != sample {
					lastCounted[call] = sample
					b.add(caller, callee, count)
				}
				callee = caller
			}
		}
	}
	return b.finish()
}
