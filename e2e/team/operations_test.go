//go:build linux

package team

import (
	"bytes"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httptrace"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"

	"goshawk/internal/team/wire"
)

func TestNodesAreStatelessAndKeepTheirBudget(t *testing.T) {
	const budget = 300 << 10
	onEach(t, func(t *testing.T, tm *team) {
		alice := tm.enrol("alice", "home")
		var projects []person
		for i := range 6 {
			p := newPerson(alice.machine, fmt.Sprint("project", i))
			p.write(append(module(fmt.Sprint("project", i), 20), "data.txt", noise(20<<10))...)
			p.setup()
			projects = append(projects, p)
		}
		tm.waitForIndexes()
		tm.restartCold()
		askAll := func() {
			for i, p := range projects {
				want(t, p.grep("Step7 does"), fmt.Sprint("one part of project", i))
			}
		}
		askAll()
		want(t, tm.server.log(), `"files_reused":22,"files_read":0`)
		cache := filepath.Join(tm.dir, "cache")
		eventually(t, "the cache is within its budget", func() bool {
			var total int64
			eachFile(cache, func(_ string, info fs.FileInfo) { total += info.Size() })
			return total <= budget
		})
		askAll()
		eachFile(cache, func(path string, _ fs.FileInfo) {
			if file, err := os.OpenFile(path, os.O_RDWR, 0); err == nil {
				content, _ := io.ReadAll(file)
				_, _ = file.WriteAt(bytes.ReplaceAll(content, []byte("roject"), []byte("ROJECT")), 0)
				_ = file.Close()
			}
		})
		askAll()
	}, fmt.Sprint("cache_size=", budget), "team_open_indexes=2")
}

func TestShutdownFinishesRequests(t *testing.T) {
	onEach(t, func(t *testing.T, tm *team) {
		alice := tm.enrol("alice", "shop")
		workspace := alice.setup().Workspace
		body, sender := io.Pipe()
		begun := make(chan struct{})
		request, err := http.NewRequestWithContext(httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{Got100Continue: func() { close(begun) }}),
			http.MethodPost, tm.url+wire.API+"/workspaces/"+workspace+"/packs", body)
		check(t, err)
		request.Header.Set("Expect", "100-continue")
		client, status := &http.Client{Transport: bearer(tm.token("alice"))}, make(chan string, 1)
		go func() {
			response, err := client.Do(request)
			if err != nil {
				status <- err.Error()
				return
			}
			defer response.Body.Close()
			status <- response.Status
		}()
		<-begun
		check(t, tm.server.Process.Signal(syscall.SIGTERM))
		eventually(t, "the server stops listening", func() bool {
			connection, err := net.Dial("tcp", strings.TrimPrefix(tm.url, "http://"))
			return err != nil || connection.Close() != nil
		})
		_, err = sender.Write(pack(t, file([]byte("late"))))
		check(t, err)
		check(t, sender.Close())
		want(t, <-status, "200 OK")
		check(t, tm.server.Wait())
		want(t, tm.run("team", "audit", "-n", "1"), "alice", "upload", workspace)
	})
}

func TestTLS(t *testing.T) {
	t.Parallel()
	donor := httptest.NewTLSServer(nil) // it has a certificate for 127.0.0.1
	donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	check(t, err)
	certFile, keyFile := filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	check(t, os.WriteFile(certFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw}), 0o600))
	check(t, os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
	tm := newTeam(t, "team_tls_cert="+certFile, "team_tls_key="+keyFile)
	want(t, tm.url, "https://")

	alice := newPerson(newMachine(t, "remote="+tm.url, "remote_token="+tm.token("alice")), "shop")
	alice.write(module("shop", 2)...)
	alice.env = append(alice.env, "SSL_CERT_FILE="+certFile)
	alice.setup()
	want(t, alice.grep("Step1"), "func Step1")
	alice.env = alice.env[:len(alice.env)-1]
	want(t, alice.refused("search_code", object{"pattern": "Step1"}), "certificate")

	// Both are refused before any address is looked up or listened on.
	out, _ := tm.try(tm.dir, "serve", "--http", "--team", "--host", "goshawk.invalid")
	want(t, out, "set team_url")
	out, _ = alice.try(alice.root, "setup", "--remote", "http://goshawk.invalid")
	want(t, out, "plain http is only for this machine")
}

func TestTelemetry(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	exports := map[string][]string{}
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if given := r.Header.Get("Authorization"); given != "Bearer of-the-server" {
			t.Errorf("the collector was shown %q", given)
		}
		mu.Lock()
		defer mu.Unlock()
		key := regexp.MustCompile(`goshawk-\w+`).FindString(string(body)) + r.URL.Path
		exports[key] = append(exports[key], string(body))
	}))
	defer collector.Close()
	tm := newTeam(t, "otlp_endpoint="+collector.URL, "otlp_headers=Authorization=Bearer of-the-server")
	alice := tm.enrol("alice", "zanzibar")
	alice.commit("Start zanzibar", module("zanzibar", 2)...)
	alice.setup()
	alice.call("locate", object{"query": "zanzibar"})
	want(t, alice.refused("read", object{"path": "zanzibar/missing.go"}), "zanzibar")
	want(t, alice.refused("locate", object{"query": "Step", "project": "ws_zanzibarzanzibar"}), "you may read no workspace")
	check(t, tm.server.stop(syscall.SIGTERM))

	audited := regexp.MustCompile(`"action":"locate"[^}]*"trace_id":"(\w+)"`).FindStringSubmatch(tm.run("team", "audit", "--json"))
	for _, service := range []string{"goshawk-client", "goshawk-server"} {
		for signal, parts := range map[string][]string{
			"traces":  {"resourceSpans", `"name":"locate"`, `"traceId":"` + audited[1]},
			"metrics": {"resourceMetrics", "goshawk.operation.duration", "bucketCounts"},
			"logs":    {"resourceLogs", "read failed"},
		} {
			want(t, strings.Join(exports[service+"/v1/"+signal], "\n"), append(parts, "!zanzibar", "!alice", "!Step")...)
		}
	}

	quiet := newTeam(t)
	quiet.expect(http.StatusNotFound, "POST", wire.API+"/otel/traces", quiet.token("alice"), object{})
}

func TestBackupAndRestore(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	alice := tm.enrol("alice", "shop")
	alice.commit("Start", module("shop", 2)...)
	alice.setup()
	alice.call("record_memory", object{"kind": "decision", "title": "Keep it", "body": "It is backed up."})
	tm.waitForIndexes()
	backup, data := filepath.Join(t.TempDir(), "new"), filepath.Join(tm.dir, "data", "team")
	tm.run("team", "backup", filepath.Join(backup, "team.db"))
	check(t, os.CopyFS(filepath.Join(backup, "objects", "packs"), os.DirFS(filepath.Join(data, "objects", "packs"))))
	alice.commit("Go on", "step1.go", "package shop\n\nfunc AfterTheBackup() {}\n")
	alice.grep("func")

	check(t, tm.server.stop(syscall.SIGTERM))
	check(t, os.RemoveAll(data))
	check(t, os.CopyFS(data, os.DirFS(backup)))
	tm.restartCold()
	tm.run("team", "reindex")
	eventually(t, "the index is stored again", func() bool {
		indexes, _ := filepath.Glob(filepath.Join(data, "objects", "indexes", "ws_*"))
		return len(indexes) == 1
	})
	want(t, alice.grep("func")+alice.call("search_memory", nil), "AfterTheBackup", "It is backed up.")
}

// The first release wrote testdata/first. It is never written again.
func TestFirstVersionOpens(t *testing.T) {
	t.Parallel()
	tm := &team{machine: newMachine(t, "team_jobs=false")} // a sweep would drop the old checkout
	check(t, os.CopyFS(filepath.Join(tm.dir, "data", "team"), os.DirFS("testdata/first")))
	tm.serve("0")
	alice, carol := tm.plainAgent(tm.token("alice")), tm.plainAgent(tm.token("carol"))
	want(t, alice.ask("search_code", object{"pattern": "func"}), "func Step0", "EditOfAlice", "!func Step1")
	want(t, carol.ask("search_code", object{"pattern": "func"}), "func Step1", "!EditOfAlice")
	want(t, carol.ask("check_index_coverage", nil), "logo.png", "binary", "id_rsa", "credentials", "symbolic link")
	want(t, carol.ask("query_graph", object{"query": "MATCH (a)-[:FILE_CHANGES_WITH]-(b) RETURN a.name"}), "step1.go")
	want(t, carol.ask("search_memory", nil), "Steps are pure")
	want(t, carol.ask("record_memory", object{"kind": "signal", "title": "t", "body": "b"}), "needs the writer role")
	want(t, tm.run("team", "audit"), "record_memory", "team add carol")
	tm.expect(http.StatusUnauthorized, "GET", wire.API+"/me", tm.token("mallory"), nil)
}
