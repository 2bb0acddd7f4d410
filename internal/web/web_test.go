package web_test

import (
	"encoding/json"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"goshawk/internal/project"
	"goshawk/internal/project/projecttest"
	"goshawk/internal/tools"
	"goshawk/internal/web"
)

const sample = `
-- retry.go --
package retry

func Again() {}
-- .env --
PASSWORD=hunter2
-- .goshawkignore --
ignored.go
-- ignored.go --
package hunter2
`

// launch is a server whose handler is called directly.
type launch struct {
	handler             http.Handler
	root, token, ticket string
	withdraw            func()
}

func newLaunch(t *testing.T) launch {
	for _, key := range []string{"GOSHAWK_CACHE_DIR", "GOSHAWK_DATA_DIR", "XDG_CONFIG_HOME"} {
		t.Setenv(key, t.TempDir())
	}
	root := projecttest.NewTree(t, sample).Root
	host, err := tools.NewHost(project.KnownFolders, root)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(host.Close)
	server := web.New(host, root)
	t.Cleanup(server.Close)
	secretOf := func(link string) string { _, secret, _ := strings.Cut(link, "?token="); return secret }
	address := &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 7000}
	once, withdraw := server.OneTimeLink(address)
	return launch{server.Handler(), root, secretOf(server.Link(address)), secretOf(once), withdraw}
}

// send posts a body, or gets if there is none. Headers are names and values in turn.
func (l launch) send(path, body string, headers ...string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(http.MethodGet, "http://127.0.0.1:7000"+path, strings.NewReader(body))
	if body != "" {
		r.Method = http.MethodPost
	}
	for i := 0; i < len(headers); i += 2 {
		if r.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			r.Host = headers[i+1]
		}
	}
	w := httptest.NewRecorder()
	l.handler.ServeHTTP(w, r)
	return w
}

func (l launch) ask(path, body string) *httptest.ResponseRecorder {
	return l.send("/api/"+path, body, "Authorization", "Bearer "+l.token)
}

func TestEveryQuestionIsGuarded(t *testing.T) {
	l := newLaunch(t)
	cookie, _, _ := strings.Cut(l.send("/?token="+l.token, "").Header().Get("Set-Cookie"), ";")
	_, pass, _ := strings.Cut(cookie, "=")
	bearer := "Bearer " + l.token
	questions := map[string]string{"tools/locate": `{"query":"again"}`, "listing": `{"path":"retry.go"}`, "map": `{"colour":"churn"}`, "galaxy": "{}", "progress": "{}"}
	for path, body := range questions {
		for _, c := range []struct {
			headers []string
			want    int
		}{
			{[]string{"Authorization", bearer}, http.StatusOK},
			{[]string{"Authorization", bearer, "Host", "localhost:7000", "Origin", "http://localhost:7000"}, http.StatusOK},
			{nil, http.StatusUnauthorized},
			{[]string{"Authorization", "Bearer "}, http.StatusUnauthorized},
			{[]string{"Authorization", "Bearer " + l.ticket}, http.StatusUnauthorized},
			{[]string{"Authorization", "Bearer " + pass, "Cookie", cookie}, http.StatusUnauthorized},
			{[]string{"Authorization", bearer, "Host", "rebound.example:7000"}, http.StatusForbidden},
			{[]string{"Authorization", bearer, "Origin", "http://127.0.0.1:7001"}, http.StatusForbidden},
			{[]string{"Authorization", bearer, "Origin", "null"}, http.StatusForbidden},
		} {
			w := l.send("/api/"+path, body, c.headers...)
			if w.Code != c.want || !strings.HasPrefix(w.Header().Get("Content-Security-Policy"), "default-src 'none'") {
				t.Errorf("%s with %q: %d %v, want %d and the policy", path, c.headers, w.Code, w.Header(), c.want)
			}
		}
	}
}

func TestOnlyALaunchLinkGivesTheToken(t *testing.T) {
	l := newLaunch(t)
	cookie, _, _ := strings.Cut(l.send("/?token="+l.token, "").Header().Get("Set-Cookie"), ";")
	for _, c := range []struct {
		name, token, cookie string
		admitted, given     bool
	}{
		{"nothing", "", "", false, false},
		{"a wrong token", "x", "goshawk-7000=", false, false},
		{"the link", l.token, "", true, true},
		{"the cookie", "", cookie, true, false},
		{"the one-time link", l.ticket, "", true, true},
		{"the one-time link again", l.ticket, "", false, false},
	} {
		w := l.send("/?token="+url.QueryEscape(c.token), "", "Cookie", c.cookie)
		page := w.Body.String()
		if (w.Code == http.StatusOK) != c.admitted || strings.Contains(page, l.root) != c.admitted || strings.Contains(page, l.token) != c.given {
			t.Errorf("%s: %d %s", c.name, w.Code, page)
		}
	}
}

func TestAnUnusedOneTimeLinkEnds(t *testing.T) {
	l := newLaunch(t)
	if l.withdraw(); l.send("/?token="+l.ticket, "").Code != http.StatusUnauthorized {
		t.Error("it works after it was withdrawn")
	}
	synctest.Test(t, func(t *testing.T) {
		server := web.New(&tools.Host{}, "")
		link, _ := server.OneTimeLink(&net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		time.Sleep(61 * time.Second)
		w := httptest.NewRecorder()
		if server.Handler().ServeHTTP(w, httptest.NewRequest(http.MethodGet, link, nil)); w.Code != http.StatusUnauthorized {
			t.Error("it works after a minute")
		}
	})
}

func TestThePageAsksNoModel(t *testing.T) {
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("the model server was asked for %s", r.URL)
		http.NotFound(w, r)
	}))
	defer model.Close()
	t.Setenv("GOSHAWK_LM_API_BASE", model.URL)
	l := newLaunch(t)
	for _, mode := range []string{"auto", "fast", "deep"} {
		if w := l.ask("tools/locate", `{"query":"where is an upload tried again","mode":"`+mode+`"}`); !strings.Contains(w.Body.String(), `"tiers_run":[0]`) {
			t.Errorf("%s: %s", mode, w.Body)
		}
	}
}

func TestRefusals(t *testing.T) {
	l := newLaunch(t)
	outside := filepath.Join(filepath.Dir(l.root), "outside.go")
	if err := os.WriteFile(outside, []byte("package hunter2\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	quoted := func(text string) string { encoded, _ := json.Marshal(text); return string(encoded) }
	for _, c := range [][3]string{
		{"listing", `{"path":"../outside.go"}`, "not among the indexed"},
		{"listing", `{"path":` + quoted(outside) + `}`, "not among the indexed"},
		{"listing", `{"path":"ignored.go"}`, "not among the indexed"},
		{"listing", `{"path":"outside.go","project":` + quoted(filepath.Dir(outside)) + `}`, "allowed_roots"},
		{"listing", `{"path":`, "cannot be read"},
		{"map", `{"colour":"plaid"}`, "coloured by"},
		{"map", `{"colour":"churn","path":"nowhere"}`, "no folder"},
		{"tools/delete_project", `{"project":` + quoted(l.root) + `}`, "may not run"},
		{"tools/ask", `{"query":"again"}`, "may not run"},
		{"tools/locate", `{"query":"` + strings.Repeat("x", 5<<20) + `"}`, "at most"},
	} {
		if w := l.ask(c[0], c[1]); w.Code/100 != 4 || !strings.Contains(w.Body.String(), c[2]) {
			t.Errorf("%s %.80s: %d %.200s, want %q", c[0], c[1], w.Code, w.Body, c[2])
		}
	}
	if w := l.ask("listing", `{"path":".env","to":9}`); strings.Contains(w.Body.String(), "hunter2") {
		t.Errorf("a secret was listed: %s", w.Body)
	}
	for _, path := range []string{"/static/", "/static/page.html", "/static/missing.js"} {
		if w := l.send(path, ""); w.Code != http.StatusNotFound {
			t.Errorf("%s: %d", path, w.Code)
		}
	}
}
