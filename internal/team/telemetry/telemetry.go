// Package telemetry records operations as OpenTelemetry traces, metrics and
// logs, and exports them as OTLP/HTTP JSON. An [Outcome] is all that can be
// recorded, and it has no field for source, questions or error messages.
package telemetry

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"net/http"
	"strings"
	"sync"
	"time"
)

// Send delivers one request of a signal: "traces", "metrics" or "logs".
type Send func(ctx context.Context, signal string, body []byte) error

const (
	flushInterval = 5 * time.Second
	// maxPending bounds the spans that wait for a flush. Metrics still count those that are dropped.
	maxPending = 2048
)

// Recorder is safe for concurrent use. A nil one records nothing, though its spans still have IDs.
type Recorder struct {
	resource object
	send     Send
	started  time.Time
	stop     context.CancelFunc
	stopped  chan struct{}

	mu        sync.Mutex
	pending   []finished
	durations map[series]*histogram
}

// New returns a recorder that exports in the background until Close.
func New(service, version string, send Send) *Recorder {
	r := &Recorder{send: send, started: time.Now(), stopped: make(chan struct{}), durations: map[series]*histogram{},
		resource: object{"attributes": attributes("service.name", service, "service.version", version, "service.instance.id", newID(8))}}
	var ctx context.Context
	ctx, r.stop = context.WithCancel(context.Background())
	go func() {
		defer close(r.stopped)
		for last := false; !last; r.flush() {
			select {
			case <-ctx.Done():
				last = true
			case <-time.After(flushInterval):
			}
		}
	}()
	return r
}

// Close exports what is left.
func (r *Recorder) Close() {
	if r != nil {
		r.stop()
		<-r.stopped
	}
}

// Kind is a span's part in a request, by OTLP's numbers.
type Kind int

// The kinds of span.
const (
	Internal Kind = 1 + iota
	Server
	Client
)

// Span is an operation under way.
type Span struct {
	Trace      string
	id, parent string
	kind       Kind
	start      time.Time
	recorder   *Recorder
}

type spanKey struct{}

// Start begins a span, as a child of the context's if it has one.
func (r *Recorder) Start(ctx context.Context, kind Kind) (context.Context, *Span) {
	span := &Span{id: newID(8), kind: kind, start: time.Now(), recorder: r}
	if parent, ok := ctx.Value(spanKey{}).(*Span); ok {
		span.Trace, span.parent = parent.Trace, parent.id
	} else {
		span.Trace = newID(16)
	}
	return context.WithValue(ctx, spanKey{}, span), span
}

func newID(bytes int) string {
	id := make([]byte, bytes)
	_, _ = rand.Read(id) // it never fails
	return hex.EncodeToString(id)
}

// Inject names the span in a request's headers.
func (s *Span) Inject(header http.Header) {
	header.Set("Traceparent", "00-"+s.Trace+"-"+s.id+"-01")
	header.Set("X-Trace-Id", s.Trace)
}

// Extract continues the trace that a request names, if it names one well.
func Extract(ctx context.Context, header http.Header) context.Context {
	isID := func(id string, bytes int) bool {
		return len(id) == 2*bytes && strings.Trim(id, "0123456789abcdef") == "" && strings.Trim(id, "0") != ""
	}
	if parts := strings.SplitN(header.Get("Traceparent"), "-", 4); len(parts) == 4 && isID(parts[1], 16) && isID(parts[2], 8) {
		return context.WithValue(ctx, spanKey{}, &Span{Trace: parts[1], id: parts[2]})
	}
	if trace := header.Get("X-Trace-Id"); isID(trace, 16) {
		return context.WithValue(ctx, spanKey{}, &Span{Trace: trace})
	}
	return ctx
}

// Outcome is how an operation ended.
type Outcome struct {
	// Operation is a fixed name: that of a route, a tool or a job.
	Operation string
	// Workspace is an ID, or empty.
	Workspace string
	// Status is that of HTTP, or zero.
	Status int
	Failed bool
}

type finished struct {
	*Span
	Outcome
	end time.Time
}

// End records the span.
func (s *Span) End(outcome Outcome) {
	r, now := s.recorder, time.Now()
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	key := series{outcome.Operation, outcome.Status, outcome.Failed}
	if r.durations[key] == nil {
		r.durations[key] = &histogram{}
	}
	r.durations[key].add(now.Sub(s.start).Seconds())
	if len(r.pending) < maxPending {
		r.pending = append(r.pending, finished{s, outcome, now})
	}
}
