package web

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"

	"goshawk/internal/index"
	"goshawk/internal/tools"
	"goshawk/internal/web/atlas"
	"goshawk/internal/web/listing"
)

type failure struct {
	Error string `json:"error"`
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // only a browser that has left can fail this
}

func writeError(w http.ResponseWriter, err error) {
	status := http.StatusUnprocessableEntity
	if _, usage := errors.AsType[tools.UsageError](err); usage {
		status = http.StatusBadRequest
	}
	writeJSON(w, status, failure{err.Error()})
}

// answering serves a function from JSON to JSON.
func answering[Q, A any](answer func(context.Context, Q) (A, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var question Q
		if err := json.NewDecoder(r.Body).Decode(&question); err != nil {
			writeError(w, tools.Usagef("the request cannot be read: %w", err))
		} else if result, err := answer(r.Context(), question); err != nil {
			writeError(w, err)
		} else {
			writeJSON(w, http.StatusOK, result)
		}
	})
}

func (s *Server) runTool(w http.ResponseWriter, r *http.Request) {
	if result, err := s.toolResult(r); err != nil {
		writeError(w, err)
	} else {
		writeJSON(w, http.StatusOK, json.RawMessage(result))
	}
}

func (s *Server) toolResult(r *http.Request) (string, error) {
	tool, err := tools.Find(r.PathValue("name"))
	if err != nil {
		return "", err
	}
	if tool.Effect != tools.ReadOnly && tool.Name != "record_memory" && tool.Name != "manage_adr" {
		return "", tools.Usagef("the page may not run %s; use the command line", tool.Name)
	}
	arguments, err := io.ReadAll(r.Body)
	if err != nil {
		return "", tools.Usagef("a request may be at most %d bytes", maxRequestBytes)
	}
	answer, err := s.host.Run(r.Context(), tools.Request{Tool: tool, Arguments: arguments})
	if err != nil {
		return "", err
	}
	return answer.JSON()
}

// reportProgress writes a line of JSON now and then, until the project's index is whole.
func (s *Server) reportProgress(w http.ResponseWriter, r *http.Request) {
	var question struct{ Project string }
	if err := json.NewDecoder(r.Body).Decode(&question); err != nil {
		writeError(w, tools.Usagef("the request cannot be read: %w", err))
		return
	}
	w.Header().Set("Content-Type", "application/x-ndjson")
	send := func(line any) {
		if json.NewEncoder(w).Encode(line) == nil {
			_ = http.NewResponseController(w).Flush() // a browser that has left cancels the request
		}
	}
	report := func(p index.Progress) {
		send(map[string]any{"phase": p.Phase.String(), "done": p.Done, "total": p.Total})
	}
	if err := s.host.View(r.Context(), question.Project, report, func(*index.Snapshot) error { return nil }); err != nil {
		send(failure{err.Error()})
	}
}

// view answers from a project's snapshot. The answer is encoded there, as its strings may point into the index.
func view[A any](ctx context.Context, s *Server, project string, read func(*index.Snapshot) (A, error)) (encoded json.RawMessage, err error) {
	err = s.host.View(ctx, project, nil, func(snapshot *index.Snapshot) error {
		answer, err := read(snapshot)
		if err == nil {
			encoded, err = json.Marshal(answer)
		}
		return err
	})
	return encoded, err
}

type listingQuestion struct {
	Project, Path string
	From, To      int
}

func (s *Server) listing(ctx context.Context, q listingQuestion) (json.RawMessage, error) {
	return view(ctx, s, q.Project, func(snapshot *index.Snapshot) (*listing.Listing, error) {
		return s.lister.List(snapshot, q.Path, q.From, q.To)
	})
}

type mapQuestion struct{ Project, Path, Colour string }

func (s *Server) treemap(ctx context.Context, q mapQuestion) (json.RawMessage, error) {
	return view(ctx, s, q.Project, func(snapshot *index.Snapshot) (*atlas.Map, error) {
		return atlas.MapOf(ctx, snapshot, q.Path, q.Colour)
	})
}

type galaxyQuestion struct {
	Project string
	Eye     atlas.Eye
}

func (s *Server) galaxy(ctx context.Context, q galaxyQuestion) (json.RawMessage, error) {
	return view(ctx, s, q.Project, func(snapshot *index.Snapshot) (*atlas.Sky, error) {
		return atlas.SkyOf(ctx, snapshot, q.Eye)
	})
}
