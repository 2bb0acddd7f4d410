package telemetry

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// exportTimeout keeps a collector that is down from holding up an exit.
const exportTimeout = 3 * time.Second

type object = map[string]any

// series is what tells one histogram from another. Workspaces are too many to be part of it.
type series struct {
	operation string
	status    int
	failed    bool
}

var bounds = [...]float64{0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 60}

type histogram struct {
	count   uint64
	sum     float64
	buckets [len(bounds) + 1]uint64
}

func (h *histogram) add(seconds float64) {
	bucket, _ := slices.BinarySearch(bounds[:], seconds)
	h.buckets[bucket]++
	h.count++
	h.sum += seconds
}

// attributes takes keys and values in turn, and leaves out the empty.
func attributes(pairs ...string) (list []object) {
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			list = append(list, object{"key": pair[0], "value": object{"stringValue": pair[1]}})
		}
	}
	return list
}

func (s series) attributes() []object {
	list := attributes("goshawk.operation", s.operation, "goshawk.failed", strconv.FormatBool(s.failed))
	if s.status != 0 {
		list = append(list, object{"key": "http.response.status_code", "value": object{"intValue": strconv.Itoa(s.status)}})
	}
	return list
}

func nanoseconds(t time.Time) string { return strconv.FormatInt(t.UnixNano(), 10) }

// flush exports each operation as a span, each failure also as a log record, and the durations of all so far.
func (r *Recorder) flush() {
	const failedStatus, errorSeverity, cumulative = 2, 17, 2
	var spans, logs, points []object
	r.mu.Lock()
	pending := r.pending
	r.pending = nil
	for key, h := range r.durations {
		points = append(points, object{"attributes": key.attributes(), "startTimeUnixNano": nanoseconds(r.started), "timeUnixNano": nanoseconds(time.Now()),
			"count": h.count, "sum": h.sum, "bucketCounts": h.buckets, "explicitBounds": bounds})
	}
	r.mu.Unlock()
	for _, f := range pending {
		described := append(series{f.Operation, f.Status, f.Failed}.attributes(), attributes("goshawk.workspace", f.Workspace)...)
		span := object{"traceId": f.Trace, "spanId": f.id, "parentSpanId": f.parent, "name": f.Operation, "kind": f.kind,
			"startTimeUnixNano": nanoseconds(f.start), "endTimeUnixNano": nanoseconds(f.end), "attributes": described}
		if spans = append(spans, span); f.Failed {
			span["status"] = object{"code": failedStatus}
			logs = append(logs, object{"traceId": f.Trace, "spanId": f.id, "timeUnixNano": nanoseconds(f.end), "severityNumber": errorSeverity,
				"severityText": "ERROR", "body": object{"stringValue": f.Operation + " failed"}, "attributes": described})
		}
	}
	if len(spans) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), exportTimeout)
	defer cancel()
	r.export(ctx, "traces", "Spans", "spans", spans)
	r.export(ctx, "logs", "Logs", "logRecords", logs)
	r.export(ctx, "metrics", "Metrics", "metrics", []object{{"name": "goshawk.operation.duration", "unit": "s",
		"histogram": object{"aggregationTemporality": cumulative, "dataPoints": points}}})
}

// export drops what cannot be delivered: telemetry never fails the work that it describes.
func (r *Recorder) export(ctx context.Context, signal, noun, field string, items []object) {
	body, err := json.Marshal(object{"resource" + noun: []object{{"resource": r.resource,
		"scope" + noun: []object{{"scope": object{"name": "goshawk"}, field: items}}}}})
	if err == nil && len(items) > 0 {
		_ = r.send(ctx, signal, body)
	}
}

// Collector is an OTLP/HTTP endpoint.
type Collector struct {
	// URL lacks the /v1/SIGNAL.
	URL string
	// Headers are each NAME=VALUE, and carry the credential.
	Headers []string
}

// Send implements [Send].
func (c Collector) Send(ctx context.Context, signal string, body []byte) error {
	return c.Forward(ctx, signal, http.Header{"Content-Type": {"application/json"}}, body)
}

// Forward sends a request in the encoding that some headers give. No other header of them goes on.
func (c Collector) Forward(ctx context.Context, signal string, given http.Header, body []byte) error {
	ctx, cancel := context.WithTimeout(ctx, exportTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimSuffix(c.URL, "/")+"/v1/"+signal, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header["Content-Type"], request.Header["Content-Encoding"] = given["Content-Type"], given["Content-Encoding"]
	for _, header := range c.Headers {
		name, value, _ := strings.Cut(header, "=")
		request.Header.Set(strings.TrimSpace(name), strings.TrimSpace(value))
	}
	// A redirect would take the credential elsewhere.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, 1<<16) // so that the connection is used again
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("the collector answered %s", response.Status)
	}
	return nil
}
