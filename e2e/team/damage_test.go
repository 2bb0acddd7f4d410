//go:build linux

package team

import (
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"goshawk/internal/damagetest"
	"goshawk/internal/team/store"
	"goshawk/internal/team/wire"
)

// shopWithEdits returns a person who has pushed a commit and an edit, and the answer that shows both.
func shopWithEdits(tm *team) (alice person, clean string) {
	alice = tm.enrol("alice", "shop")
	alice.commit("Start", module("shop", 3)...)
	alice.setup()
	alice.write("step1.go", "package shop\n\nfunc Step1Edited() {}\n")
	clean = alice.grep("Step")
	want(tm.t, clean, "Step1Edited", "Step2")
	tm.waitForIndexes()
	return alice, clean
}

func filesIn(t *testing.T, dir string, wanted func(path string) bool) (files []string) {
	eachFile(dir, func(path string, info fs.FileInfo) {
		if info.Size() > 0 && wanted(filepath.ToSlash(path)) {
			files = append(files, path)
		}
	})
	if files == nil {
		t.Fatalf("%s has nothing to damage", dir)
	}
	return files
}

func anyFile(string) bool { return true }

func TestDamageToAClientsFiles(t *testing.T) {
	t.Parallel()
	alice, clean := shopWithEdits(newTeam(t))
	for _, file := range filesIn(t, filepath.Join(alice.dir, "data", "remotes"), anyFile) {
		damagetest.Each(t, file, 12, func(what string, damaged []byte) {
			answer, err := alice.tryCall("search_code", object{"pattern": "Step"})
			if err != nil && filepath.Ext(file) != ".cache" {
				want(t, answer, file, "delete it")
				damagetest.Untouched(t, what, file, damaged)
			} else if answer != clean {
				t.Errorf("%s gives %s", what, answer)
			}
		})
	}
}

func TestDamageToANodesCacheCostsOnlyTime(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	alice, clean := shopWithEdits(tm)
	for round := range 6 {
		_ = tm.server.stop(syscall.SIGKILL)
		for _, file := range filesIn(t, filepath.Join(tm.dir, "cache"), anyFile) {
			whole, err := os.ReadFile(file)
			check(t, err)
			for _, damaged := range damagetest.Copies(whole, round+1) {
				check(t, os.WriteFile(file, damaged, 0o600))
			}
		}
		if tm.serve(tm.port()); alice.grep("Step") != clean {
			t.Errorf("round %d gives %s", round, alice.grep("Step"))
		}
	}
}

func TestDamageToTheBucket(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	alice, clean := shopWithEdits(tm)
	token := tm.token("alice")
	for _, file := range filesIn(t, filepath.Join(tm.dir, "data", "team", "objects"), anyFile) {
		damagetest.Each(t, file, 3, func(what string, damaged []byte) {
			tm.restartCold()
			// The client would try again for some seconds.
			response, answer := tm.request("POST", wire.API+"/workspaces/shop/tools/search_code", token, object{"arguments": object{"pattern": "Step"}}) //nolint:bodyclose // It has been read and closed.
			if response.StatusCode != http.StatusOK {
				want(t, answer, "storage")
				want(t, tm.server.log(), filepath.Base(file), "from a backup")
			} else if answer := alice.grep("Step"); answer != clean {
				t.Errorf("%s gives %s", what, answer)
			}
			damagetest.Untouched(t, what, file, damaged)
		})
	}
	if alice.grep("Step") != clean {
		t.Error("the restored bucket does not give the answer")
	}
}

func TestDamageToTheDatabase(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	alice, _ := shopWithEdits(tm)
	workspace := alice.setup().Workspace
	alice.call("record_memory", object{"kind": "signal", "title": "Slow", "body": "It is slow."})
	check(t, tm.server.stop(syscall.SIGTERM))
	file := filepath.Join(tm.dir, "data", "team", "team.db")
	// What decides answers has a checksum or an index to agree with. Names, times and the audit log do not.
	ask := func() (string, error) {
		database, err := store.Open(t.Context(), file)
		if err != nil {
			return "", err
		}
		defer database.Close()
		trees, treesErr := database.Trees(t.Context(), workspace)
		contents, notesErr := database.Notes.Store(workspace).Export(t.Context())
		_, membersErr := database.Workspaces(t.Context(), store.Caller{Person: "alice"})
		return encode([]any{trees, contents}), database.Explain(errors.Join(treesErr, notesErr, membersErr))
	}
	clean, err := ask()
	check(t, err)
	damagetest.Each(t, file, 300, func(what string, damaged []byte) {
		answer, err := ask()
		if err == nil && answer != clean || err != nil && !strings.Contains(err.Error(), file) {
			t.Errorf("%s gives %s, %v", what, answer, err)
		}
		if err != nil {
			damagetest.Untouched(t, what, file, damaged)
		}
	})
}
