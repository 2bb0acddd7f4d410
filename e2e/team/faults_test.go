//go:build linux && integration

package team

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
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
	settings := append(scaledOut(t, database), "team_job_timeout_s=15")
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
	large.write(module("large", 3000)...)

	var load sync.WaitGroup
	var resting, done atomic.Bool
	for _, e := range editors {
		load.Go(func() {
			for round := 0; !done.Load(); round++ {
				if e.work(round); resting.Load() {
					time.Sleep(time.Second)
				}
			}
		})
	}
	defer load.Wait()
	defer done.Store(true)
	answered := func() {
		for _, e := range editors {
			goal := e.answers.Load() + 10
			eventually(t, e.name+" gets answers", func() bool { return e.answers.Load() >= goal })
		}
	}

	workers := []*process{one.worker(), one.worker()}
	answered()
	workspace := large.setup().Workspace
	started, finished := `"job started","job":"index","workspace":"`+workspace, `"job done","job":"index","workspace":"`+workspace
	eventually(t, "a worker takes the job", func() bool {
		workers[0], workers[1] = workers[1], workers[0]
		return strings.Contains(workers[0].log(), started)
	})
	_ = workers[0].stop(syscall.SIGKILL)
	want(t, workers[0].log(), "!"+finished)
	answered()

	database.run(t, "pg_ctl", "stop", "--pgdata=data", "--mode=immediate")
	one.expect(http.StatusServiceUnavailable, "GET", "/readyz", "", nil)
	one.expect(http.StatusOK, "GET", "/healthz", "", nil)
	one.expect(http.StatusServiceUnavailable, "GET", wire.API+"/me", "gka_unknown", nil)
	database.start(t)
	answered()
	resting.Store(true)
	eventually(t, "the other worker finishes the job", func() bool { return strings.Contains(workers[1].log(), finished) })
	done.Store(true)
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
	want(t, fresh.plainAgent(fresh.token("owner")).ask("trace_path", object{"function_name": "Step2998", "project": workspace}), "Step2999")
	want(t, fresh.server.log(), `"files_reused":3001,"files_read":0`)
}
