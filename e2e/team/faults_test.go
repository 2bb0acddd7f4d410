//go:build linux && integration

package team

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"goshawk/internal/team/wire"
)

// balance spreads requests over nodes in turn.
func balance(t *testing.T, nodes ...*team) string {
	var next atomic.Int64
	balancer := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		target, _ := url.Parse(nodes[next.Add(1)%int64(len(nodes))].url)
		r.SetURL(target)
	}})
	t.Cleanup(balancer.Close)
	return balancer.URL
}

// stall stands before a bucket, and never answers the first upload of an index of the workspace that doomed names.
func stall(t *testing.T, bucket string, doomed *atomic.Value, stalled *atomic.Bool) string {
	target, _ := url.Parse(bucket)
	forward := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: target.Scheme, Host: target.Host})
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if workspace, ok := doomed.Load().(string); ok && r.Method == http.MethodPut && strings.Contains(r.URL.Path, workspace) && !stalled.Swap(true) {
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
			return
		}
		forward.ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL + target.Path
}

// editor edits one checkout and records notes, and checks every answer that it gets.
type editor struct {
	person
	name    string
	agent   agent
	answers atomic.Int64
	// notes are those that were acknowledged, and edit is the last that an answer showed.
	notes []string
	edit  string
}

func (e *editor) work(round int) {
	mark := fmt.Sprintf("Mark_%s_%d_", e.name, round)
	e.write("step1.go", "package shop\n\nfunc "+mark+"() { Step0() }\n")
	if answer := e.agent.ask("search_code", object{"pattern": "Mark_"}); !strings.HasPrefix(answer, "error") {
		if e.edit = mark; !strings.Contains(answer, mark) || strings.Count(answer, "func Mark_") != 1 {
			e.t.Errorf("after the edit %s: %s", mark, answer)
		}
		e.answers.Add(1)
	}
	if answer := e.agent.ask("trace_path", object{"function_name": "Step0"}); !strings.HasPrefix(answer, "error") && !strings.Contains(answer, mark) {
		e.t.Errorf("after the edit %s: %s", mark, answer)
	}
	if round%4 == 0 && !strings.HasPrefix(e.agent.ask("record_memory", object{"kind": "signal", "title": mark, "body": "seen"}), "error") {
		e.notes = append(e.notes, mark)
	}
}

func TestNothingIsLostWhenPartsFail(t *testing.T) {
	t.Parallel()
	services.Lock()
	database := startPostgres(t)
	services.Unlock()
	settings := append(scaledOut(t, database), "team_job_timeout_s=10")
	one, two := newTeam(t, settings...), newTeam(t, settings...)
	front := &team{machine: one.machine, url: balance(t, one, two)}
	front.run("team", "add", "*", "*")

	editors := make([]*editor, 4)
	for i := range editors {
		e := &editor{name: fmt.Sprint("editor", i)}
		if e.person = front.enrol(e.name, "shop"); i == 0 {
			e.commit("Start", module("shop", 30)...)
		} else {
			e.clone(editors[0].person)
		}
		e.setup()
		e.agent, editors[i] = e.person.agent(), e
	}
	large := front.enrol("owner", "large")
	var doomed atomic.Value
	var stalled atomic.Bool
	workspace := large.setup().Workspace
	staff := &team{machine: one.machine, settings: append(slices.Clone(settings),
		"team_bucket="+stall(t, strings.TrimPrefix(settings[2], "team_bucket="), &doomed, &stalled))}

	var load sync.WaitGroup
	var resting, over atomic.Bool
	for _, e := range editors {
		load.Go(func() {
			for round := 0; !over.Load(); round++ {
				if e.work(round); resting.Load() {
					time.Sleep(time.Second)
				}
			}
		})
	}
	defer load.Wait()
	defer over.Store(true)
	answered := func() {
		for _, e := range editors {
			goal := e.answers.Load() + 10
			eventually(t, e.name+" gets answers", func() bool { return e.answers.Load() >= goal })
		}
	}

	workers := []*process{staff.worker(), staff.worker()}
	answered()
	one.waitForIndexes()
	doomed.Store(workspace)
	large.write(module("large", 300)...)
	large.setup()
	eventually(t, "a worker is in the middle of the job", stalled.Load)
	count := func(worker *process, event string) int {
		return strings.Count(worker.log(), `"job `+event+`","job":"index","workspace":"`+workspace)
	}
	if count(workers[0], "started") == count(workers[0], "done") {
		slices.Reverse(workers)
	}
	_ = workers[0].stop(syscall.SIGKILL)
	done := count(workers[1], "done")
	answered()

	database.run(t, "pg_ctl", "stop", "--pgdata=data", "--mode=immediate")
	one.expect(http.StatusServiceUnavailable, "GET", "/readyz", "", nil)
	one.expect(http.StatusOK, "GET", "/healthz", "", nil)
	one.expect(http.StatusServiceUnavailable, "GET", wire.API+"/me", "gka_unknown", nil)
	database.start(t)
	answered()
	resting.Store(true)
	eventually(t, "the other worker finishes the job", func() bool { return count(workers[1], "done") > done })
	over.Store(true)
	load.Wait()

	// A new node has only a backup of the database and the bucket, and a plain client pushes nothing.
	address := strings.TrimPrefix(settings[1], "team_database=")
	restored := database.create(t)
	database.run(t, "pg_dump", "--format=custom", "--file=team.dump", address)
	database.run(t, "pg_restore", "--dbname="+restored, "team.dump")
	fresh := newTeam(t, append(settings, "team_database="+restored)...)
	fresh.expect(http.StatusOK, "GET", "/readyz", "", nil)
	for _, e := range editors {
		plain := fresh.plainAgent(fresh.token(e.name))
		want(t, plain.ask("search_code", object{"pattern": "Mark_", "project": "shop"}), e.edit)
		want(t, plain.ask("search_memory", object{"limit": 1000, "format": "json", "project": "shop"}), e.notes...)
		t.Logf("%s: %d answers checked, %d notes kept", e.name, e.answers.Load(), len(e.notes))
	}
	want(t, fresh.plainAgent(fresh.token("owner")).ask("trace_path", object{"function_name": "Step298", "project": workspace}), "Step299")
	want(t, fresh.server.log(), `"files_reused":301,"files_read":0`)
}
