package observed

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"goshawk/internal/notes"
)

// otlpRequest is as much of an ExportTraceServiceRequest as names functions.
type otlpRequest struct {
	ResourceSpans []struct {
		ScopeSpans []struct{ Spans []otlpSpan }
	}
}

type otlpSpan struct {
	TraceID, SpanID, ParentSpanID, Name string

	Attributes []struct {
		Key   string
		Value struct {
			StringValue string
			IntValue    json.Number
		}
	}
}

// function reads the code.* attributes, in their present spelling and their earlier one. Without them, the span's name must do.
func (s *otlpSpan) function() (name, file string, line int) {
	values := map[string]string{}
	for _, a := range s.Attributes {
		values[a.Key] = cmp.Or(a.Value.StringValue, string(a.Value.IntValue))
	}
	if name = cmp.Or(values["code.function.name"], values["code.function"]); name != "" && values["code.namespace"] != "" {
		name = values["code.namespace"] + "." + name
	}
	number, _ := json.Number(cmp.Or(values["code.line.number"], values["code.lineno"])).Int64()
	return cmp.Or(name, s.Name), cmp.Or(values["code.file.path"], values["code.filepath"]), int(number)
}

// fromOTLP takes each span for a call by its parent. A collector's file holds one request a line.
func fromOTLP(data []byte) (notes.Trace, error) {
	b := newBuilder(otlpFormat)
	type spanKey struct{ trace, span string }
	type child struct {
		spanKey
		parent string
		frame  int
	}
	frames := map[spanKey]int{}
	var children []child
	for decoder := json.NewDecoder(bytes.NewReader(data)); decoder.More(); {
		var request otlpRequest
		if err := decoder.Decode(&request); err != nil {
			return b.Trace, fmt.Errorf("it is not OTLP JSON: %w", err)
		}
		for _, resource := range request.ResourceSpans {
			for _, scope := range resource.ScopeSpans {
				for _, span := range scope.Spans {
					key := spanKey{span.TraceID, span.SpanID}
					if _, resent := frames[key]; resent || span.SpanID == "" {
						continue
					}
					frames[key] = b.frame(span.function())
					children = append(children, child{key, span.ParentSpanID, frames[key]})
				}
			}
		}
	}
	for _, c := range children {
		if parent, known := frames[spanKey{c.trace, c.parent}]; known {
			// Marks are stored, so their recipe is part of the format. The names tell apart spans with made-up IDs.
			mark := sha256.Sum256(fmt.Appendf(nil, "%s\x00%s\x00%s\x00%s", c.trace, c.span, b.Frames[parent].Name, b.Frames[c.frame].Name))
			call := b.add(parent, c.frame, 1)
			call.Spans = append(call.Spans, mark[:notes.SpanMarkBytes]...)
		}
	}
	return b.finish()
}
