package web

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"

	"goshawk/internal/index"
	"goshawk/internal/tools"
	"goshawk/internal/web/atlas"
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

// question is what the page asks of this package. Each answer reads only some of the fields.
type question struct {
	Project, Path, Colour string
	From, To              int
	Eye                   atlas.Eye
}

// readQuestion answers for itself if the request cannot be read.
func readQuestion(w http.ResponseWriter, r *http.Request, q *question) (ok bool) {
	err := json.NewDecoder(r.Body).Decode(q)
	if err != nil {
		writeError(w, tools.Usagef("the request cannot be read: %w", err))
	}
	return err == nil
}

// pageTools are those that the views ask. A token opens no other, whatever the registry comes to hold.
var pageTools = []string{
	"check_index_coverage", "detect_changes", "get_architecture", "index_status", "list_projects", "locate",
	"manage_adr", "query_graph", "record_memory", "search_code", "search_memory", "trace_path",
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
	if !slices.Contains(pageTools, tool.Name) {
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
	var q question
	if !readQuestion(w, r, &q) {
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
	if err := s.host.View(r.Context(), q.Project, report, func(*index.Snapshot) error { return nil }); err != nil {
		send(failure{err.Error()})
	}
}

// drawing serves answers from a project's snapshot. Each is encoded there, as its strings may point into the index.
func (s *Server) drawing(draw func(context.Context, *index.Snapshot, question) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var q question
		if !readQuestion(w, r, &q) {
			return
		}
		var encoded json.RawMessage
		err := s.host.View(r.Context(), q.Project, nil, func(snapshot *index.Snapshot) error {
			answer, err := draw(r.Context(), snapshot, q)
			if err == nil {
				encoded, err = json.Marshal(answer)
			}
			return err
		})
		if err != nil {
			writeError(w, err)
		} else {
			writeJSON(w, http.StatusOK, encoded)
		}
	}
}

func (s *Server) drawListing(_ context.Context, snapshot *index.Snapshot, q question) (any, error) {
	return s.lister.List(snapshot, q.Path, q.From, q.To)
}

func drawMap(ctx context.Context, snapshot *index.Snapshot, q question) (any, error) {
	return atlas.MapOf(ctx, snapshot, q.Path, q.Colour)
}

func drawGalaxy(ctx context.Context, snapshot *index.Snapshot, q question) (any, error) {
	return atlas.SkyOf(ctx, snapshot, q.Eye)
}
