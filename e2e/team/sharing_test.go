//go:build linux

package team

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"goshawk/internal/team/wire"
)

func TestOnlyPushedCommitsAreShared(t *testing.T) {
	onEach(t, func(t *testing.T, tm *team) {
		alice, origin := tm.enrol("alice", "shop"), t.TempDir()
		alice.commit("Start", module("shop", 2)...)
		alice.git("init", "--quiet", "--bare", origin)
		alice.git("remote", "add", "origin", origin)
		alice.git("push", "--quiet", "origin", "main")
		alice.commit("Draft", "step1.go", "package shop\n\nfunc Draft() {}\n")
		want(t, alice.call("setup_workspace", nil), "this workspace is new")
		want(t, alice.call("setup_workspace", nil), "!this workspace is new")
		tm.run("team", "add", "carol", "shop", "--role", "reader")
		carol := tm.plainAgent(tm.token("carol"))
		shared := func() string { return carol.ask("search_code", object{"pattern": "func"}) }
		want(t, alice.grep("func"), "Draft")
		want(t, shared(), "func Step1", "!Draft")

		alice.git("push", "--quiet", "origin", "main")
		want(t, alice.grep("func"), "Draft")
		want(t, shared(), "Draft")

		alice.git("checkout", "--quiet", "--orphan", "pages")
		alice.commit("Start a site", "step1.go", "package shop\n\nfunc Site() {}\n")
		want(t, alice.grep("func"), "Site", "!Draft")
		want(t, shared(), "Draft", "!Site")
	})
}

func TestEditsGoAsHunks(t *testing.T) {
	onEach(t, func(t *testing.T, tm *team) {
		alice, text := tm.enrol("alice", "shop"), strings.ReplaceAll(noise(40_000), "A", "\r\n")+"\r\n"
		alice.commit("Start", "docs/long.txt", text)
		alice.write("docs/long.txt", text+"first café\r\n") // the server does not have its base yet
		workspace := alice.setup().Workspace
		want(t, alice.grep("café"), "first")
		alice.write("docs/long.txt", "second café\r\n"+text)
		if sent := decode[struct {
			Bytes int `json:"bytes_uploaded"`
		}](t, alice.call("setup_workspace", nil)); sent.Bytes == 0 || sent.Bytes > 400 {
			t.Fatalf("a new line took %d bytes", sent.Bytes)
		}
		tm.restartCold()
		want(t, alice.grep("café"), "second", "!first")

		// Hunks must give what they claim, and another workspace's content is no base.
		known := wire.Hash([]byte("second café\r\n" + text))
		bob := tm.enrol("bob", "blog")
		bob.commit("Start the blog", module("blog", 1)...)
		want(t, tm.expect(http.StatusOK, "POST", wire.API+"/workspaces/"+bob.setup().Workspace+"/deltas", tm.token("bob"),
			[]wire.Delta{{Hash: known, Base: known}}), `"missing":["`+known)
		alice.write("plain.txt", "plain\n")
		alice.call("setup_workspace", object{"include_untracked": true})
		for _, hunk := range []udiff.Edit{{End: 1, New: "x"}, {Start: -1}, {End: 99}} {
			tm.expect(http.StatusBadRequest, "POST", wire.API+"/workspaces/"+workspace+"/deltas", tm.token("alice"),
				[]wire.Delta{{Hash: known, Base: wire.Hash([]byte("plain\n")), Hunks: []udiff.Edit{hunk}}})
		}
	})
}

func TestNotesMoveToAndFromTheServer(t *testing.T) {
	onEach(t, func(t *testing.T, tm *team) {
		alice := tm.enrol("alice", "shop")
		alice.commit("Start", module("shop", 2)...)
		alone := person{newMachine(t), alice.root}
		notes := func(p person, args ...string) string {
			t.Helper()
			out, err := p.try(p.root, append([]string{"notes"}, args...)...)
			check(t, err)
			return out
		}
		before, after := filepath.Join(alice.dir, "before.jsonl"), filepath.Join(alice.dir, "after.jsonl")
		notes(alone, "add", "--kind", "decision", "--anchor", "Step0", "From before", "Written alone.")
		notes(alone, "export", before)
		alice.setup()
		notes(alice, "add", "--kind", "decision", "From the team", "Written together.")
		want(t, notes(alice, "import", before), "added 1 records")
		want(t, notes(alice, "import", before), "added 0 records")
		want(t, notes(alice), "From before", "(imported by alice)", "step0.go")

		spans := `{"resourceSpans":[{"scopeSpans":[{"spans":[{"traceId":"01","spanId":"01","name":"Step1"},{"traceId":"01","spanId":"02","parentSpanId":"01","name":"Step0"}]}]}]}`
		alice.write("spans.json", spans)
		trace := decode[struct{ ID string }](t, notes(alice, "ingest", "spans.json", "--json")).ID
		want(t, notes(alice, "traces"), trace, "alice")
		want(t, notes(alice, "export", after), "2 records and 1 traces")
		want(t, notes(alice, "import", after), "3 were there already")
		notes(alice, "forget", trace)
		want(t, notes(alice, "export", "--repo", "shop"), "Written alone.", "Written together.", "!"+trace)
	})
}
