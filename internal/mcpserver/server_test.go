package mcpserver

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"goshawk/internal/index"
	"goshawk/internal/project"
	"goshawk/internal/tools"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newServer(t testing.TB, profile tools.Profile) *Server {
	root := t.TempDir()
	must(t, os.WriteFile(filepath.Join(root, "a.go"), []byte("package a\nfunc Needle() {}\n"), 0o644))
	t.Setenv("GOSHAWK_CONFIG", os.DevNull)
	t.Setenv("GOSHAWK_CACHE_DIR", t.TempDir())
	host, err := tools.NewHost(project.GivenFolders, root)
	must(t, err)
	t.Cleanup(host.Close)
	return New(host, profile, "test")
}

func connect(t *testing.T, s *Server) *mcp.ClientSession {
	near, far := mcp.NewInMemoryTransports()
	_, err := s.mcp.Connect(t.Context(), far, nil)
	must(t, err)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	must(t, err)
	t.Cleanup(func() { must(t, session.Close()) })
	return session
}

func TestListsSuitTheTightestClient(t *testing.T) {
	for _, profile := range tools.Profiles() {
		list, err := connect(t, newServer(t, profile)).ListTools(t.Context(), nil)
		must(t, err)
		whole, err := json.Marshal(list)
		must(t, err)
		if profile.Name == "core" && len(whole) > 7000 {
			t.Errorf("the core list takes %d bytes", len(whole))
		}
		if list.NextCursor != "" || len(list.Tools) != len(profile.Tools()) {
			t.Errorf("%s: the list is paged or short", profile.Name)
		}
		for _, banned := range []string{`"$ref"`, `"oneOf"`, `"anyOf"`, `"type":[`, `"outputSchema"`} {
			if strings.Contains(string(whole), banned) {
				t.Errorf("%s: the list has %s", profile.Name, banned)
			}
		}
		for _, tool := range list.Tools {
			writes := slices.Contains([]string{"index_repository", "harpyja_index", "delete_project"}, tool.Name)
			if len(tool.Description) > 2000 || writes && tool.Annotations.ReadOnlyHint {
				t.Errorf("%s has a long description or a false hint", tool.Name)
			}
		}
	}
}

func TestProgressOnlyGrows(t *testing.T) {
	var meter progressMeter
	var got []float64
	for _, p := range []index.Progress{
		{Phase: index.Listing},
		{Phase: index.Reading, Done: 40, Total: 100},
		{Phase: index.Reading, Done: 40, Total: 100},
		{Phase: index.Linking, Done: 10, Total: 100},
	} {
		if params := meter.advance(p); params != nil {
			got = append(got, params.Progress, params.Total)
		}
	}
	if want := []float64{40, 100, 50, 140}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestHTTPGuards(t *testing.T) {
	handler := newServer(t, tools.Profiles()[0]).Handler("secret")
	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"read","arguments":{"path":"a.go"}}}`
	for _, c := range []struct {
		target, authorization, origin, body string
		want                                int
	}{
		{"http://127.0.0.1:1/mcp", "Bearer secret", "", call, http.StatusOK},
		{"http://[::1]:1/mcp", "bearer secret", "", call, http.StatusOK},
		{"http://localhost:1/mcp", "Bearer secret", "http://localhost:1", call, http.StatusOK},
		{"http://localhost:1/mcp", "", "", call, http.StatusUnauthorized},
		{"http://localhost:1/mcp", "Bearer secre", "", call, http.StatusUnauthorized},
		{"http://localhost:1/mcp", "Basic secret", "", call, http.StatusUnauthorized},
		{"http://localhost.example:1/mcp", "Bearer secret", "", call, http.StatusForbidden},
		{"http://localhost:1/mcp", "Bearer secret", "http://site.example", call, http.StatusForbidden},
		{"http://localhost:1/mcp", "Bearer secret", "http://localhost:2", call, http.StatusForbidden},
		{"http://localhost:1/mcp", "Bearer secret", "null", call, http.StatusForbidden},
		{"http://localhost:1/mcp", "Bearer secret", "", call + strings.Repeat(" ", maxRequestBytes), http.StatusRequestEntityTooLarge},
	} {
		request := httptest.NewRequest(http.MethodPost, c.target, strings.NewReader(c.body))
		request.Header = http.Header{"Authorization": {c.authorization}, "Origin": {c.origin},
			"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, request)
		if response.Code != c.want || strings.Contains(response.Body.String(), "Needle") != (c.want == http.StatusOK) {
			t.Errorf("%s, %q, origin %q: got %d %s, want %d", c.target, c.authorization, c.origin, response.Code, response.Body, c.want)
		}
	}
	health := httptest.NewRecorder()
	if handler.ServeHTTP(health, httptest.NewRequest(http.MethodGet, "http://localhost/healthz", nil)); health.Code != http.StatusOK {
		t.Errorf("/healthz gave %d", health.Code)
	}
}

func TestTokenIsPrivateAndKept(t *testing.T) {
	file := filepath.Join(t.TempDir(), "data", "token")
	first, err := LoadToken(file)
	must(t, err)
	second, err := LoadToken(file)
	must(t, err)
	info, err := os.Stat(file)
	must(t, err)
	if first != second || len(first) < 20 || info.Mode().Perm() != 0o600 {
		t.Errorf("got %q and %q, with mode %v", first, second, info.Mode())
	}
}

func TestAnOverlongLineIsRefusedAndTheSessionGoesOn(t *testing.T) {
	var out strings.Builder
	in := strings.Repeat("x", 2*maxRequestBytes) + "\n[]\n" + `{"jsonrpc":"2.0","id":7,"method":"ping"}` + "\r\n"
	must(t, newServer(t, tools.Profiles()[0]).ServeStdio(t.Context(), strings.NewReader(in), &out))
	if got := out.String(); strings.Count(got, "-32600") != 2 || !strings.Contains(got, `"id":7,"result"`) {
		t.Errorf("got:\n%s", got)
	}
}

func TestACancelledCallIsNotAnswered(t *testing.T) {
	var out strings.Builder
	in := "\uFEFF" + `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"query_graph","arguments":{"query":"UNWIND range(1,99999) AS a UNWIND range(1,99999) AS b RETURN sum(a*b)"}}}
{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}}
{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":9}}
{"jsonrpc":"2.0","id":3,"method":"ping"}
`
	must(t, newServer(t, tools.Profiles()[0]).ServeStdio(t.Context(), strings.NewReader(in), &out))
	if got := out.String(); !strings.Contains(got, `"id":1,"result"`) || strings.Contains(got, `"id":2`) || !strings.Contains(got, `"id":3,"result"`) {
		t.Errorf("got:\n%s", got)
	}
}

// BenchmarkRoundTrip is all that a warm call costs besides its tool: pipes, protocol, project and freshness.
func BenchmarkRoundTrip(b *testing.B) {
	server := newServer(b, tools.Profiles()[0])
	serverIn, requests, err := os.Pipe()
	must(b, err)
	responses, serverOut, err := os.Pipe()
	must(b, err)
	defer requests.Close()
	go func() { _ = server.ServeStdio(b.Context(), serverIn, serverOut) }()
	lines := bufio.NewScanner(responses)
	ask := func(id int, method, params string) {
		fmt.Fprintf(requests, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", id, method, params)
		if !lines.Scan() || !strings.Contains(lines.Text(), `"result"`) {
			b.Fatal(lines.Text())
		}
	}
	ask(0, "initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`)
	for id := 1; b.Loop(); id++ {
		ask(id, "tools/call", `{"name":"search_code","arguments":{"pattern":"Needle"}}`)
	}
}
