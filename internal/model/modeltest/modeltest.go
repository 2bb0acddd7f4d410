// Package modeltest gives tests a model server that follows a script.
package modeltest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"goshawk/internal/model"
)

// Request is what the server was sent.
type Request struct {
	Path   string      `json:"-"`
	Header http.Header `json:"-"`
	Body   string      `json:"-"`

	Model    string
	Messages []model.Message
	Tools    []json.RawMessage
	Format   json.RawMessage `json:"response_format"`
	Input    []string
}

// Last returns the text of the last message.
func (r Request) Last() string { return r.Messages[len(r.Messages)-1].Content }

// Text returns the text of all the messages.
func (r Request) Text() string {
	var text strings.Builder
	for _, message := range r.Messages {
		text.WriteString(message.Content + "\n")
	}
	return text.String()
}

// Server listens on a loopback port until the test ends.
type Server struct {
	URL string

	mu       sync.Mutex
	requests []Request
}

// Start runs a server whose script says how to answer each request. The script is given one request at a time.
func Start(t testing.TB, script func(Request) http.HandlerFunc) *Server {
	s := &Server{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a client may give up half way
		request := Request{Path: r.URL.Path, Header: r.Header, Body: string(body)}
		_ = json.Unmarshal(body, &request) // a GET has no body
		s.mu.Lock()
		s.requests = append(s.requests, request)
		answer := script(request)
		s.mu.Unlock()
		answer(w, r)
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL + "/v1"
	return s
}

// Requests returns all that the server has been sent.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// InTurn is a script that gives each answer once, and then the last for ever.
func InTurn(answers ...http.HandlerFunc) func(Request) http.HandlerFunc {
	turn := -1
	return func(Request) http.HandlerFunc {
		turn++
		return answers[min(turn, len(answers)-1)]
	}
}

// Raw answers with a status and a body.
func Raw(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body) // the client may have gone
	}
}

// JSON answers with a value.
func JSON(value any) http.HandlerFunc {
	body, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return Raw(http.StatusOK, string(body))
}

// Finish answers a chat with a message that ended for some reason.
func Finish(reason string, message map[string]any) http.HandlerFunc {
	return JSON(map[string]any{
		"choices": []any{map[string]any{"message": message, "finish_reason": reason}},
		"usage":   model.Usage{PromptTokens: 100, CompletionTokens: 10},
	})
}

// Say answers a chat with text.
func Say(text string) http.HandlerFunc { return Finish("stop", map[string]any{"content": text}) }

// Call answers a chat with calls, each given as a name and the text of its arguments.
func Call(namesAndArguments ...string) http.HandlerFunc {
	var calls []any
	for pair := range slices.Chunk(namesAndArguments, 2) {
		calls = append(calls, map[string]any{"function": map[string]string{"name": pair[0], "arguments": pair[1]}})
	}
	return Finish("tool_calls", map[string]any{"content": nil, "tool_calls": calls})
}

// Stall sends the start of an answer and never the rest.
func Stall(w http.ResponseWriter, r *http.Request) {
	Raw(http.StatusOK, `{"choices":`)(w, r)
	_ = http.NewResponseController(w).Flush() // the client may have gone
	<-r.Context().Done()
}
