package tools_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"goshawk/internal/mcpserver"
	"goshawk/internal/project"
	"goshawk/internal/tools"
)

func TestAServerSaysNotReadyUntilTheIndexIsWhole(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("GOSHAWK_CONFIG", os.DevNull)
	t.Setenv("GOSHAWK_CACHE_DIR", t.TempDir())
	host, err := tools.NewHost(project.GivenFolders, t.TempDir())
	must(err)
	defer host.Close()
	root, err := host.Scope.Launch()
	must(err)
	for i := range 2000 {
		must(os.WriteFile(filepath.Join(root.Dir, fmt.Sprintf("f%d.go", i)), fmt.Appendf(nil, "package a\nfunc needle%d() {}\n", i), 0o644))
	}
	lock := tools.HoldUpIndexing(t, host, root.Dir)
	host.SetPatience(time.Nanosecond)
	handler := mcpserver.New(host, tools.Profiles()[0], "test").Handler("token")
	ask := func(tool, arguments string) string {
		body := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, tool, arguments)
		request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "http://localhost/mcp", strings.NewReader(body))
		request.Header = http.Header{"Authorization": {"Bearer token"}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, request)
		return response.Body.String()
	}
	aboutAbsence := map[string]string{
		"query_graph":      `{"query":"MATCH (f {name:'needle7'}) RETURN f.name"}`,
		"trace_path":       `{"function_name":"needle7"}`,
		"search_graph":     `{"name_pattern":"^needle7$","max_degree":0}`,
		"get_architecture": `{"aspects":["dead_code"],"path":"f7.go"}`,
	}
	for tool, arguments := range aboutAbsence {
		if got := ask(tool, arguments); !strings.Contains(got, "not ready") || !strings.Contains(got, `"isError":true`) {
			t.Errorf("%s on a partial index: %s", tool, got)
		}
	}
	if got := ask("search_code", `{"pattern":"needle7("}`); !strings.Contains(got, "complete: false") || strings.Contains(got, "no file was searched") {
		t.Errorf("search_code on a partial index: %s", got)
	}

	must(lock.Unlock())
	host.SetPatience(0)
	for tool, arguments := range aboutAbsence {
		if got := ask(tool, arguments); !strings.Contains(got, "needle7") || strings.Contains(got, "isError") {
			t.Errorf("%s on the whole index: %s", tool, got)
		}
	}
}
