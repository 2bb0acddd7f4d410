//go:build linux

package team

import (
	"archive/tar"
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"goshawk/internal/settings"
	"goshawk/internal/team/server"
	"goshawk/internal/team/store"
	"goshawk/internal/team/wire"
)

func TestUntrackedFilesGoUpOnlyOnOptIn(t *testing.T) {
	onEach(t, func(t *testing.T, tm *team) {
		alice := tm.enrol("alice", "shop")
		alice.commit("Start", module("shop", 2)...)
		alice.write("draft.go", "package shop // scribble one\n", "later.go", "package shop // scribble two\n")
		want(t, alice.call("setup_workspace", nil), "untracked files are not uploaded (2 here)")
		want(t, alice.grep("scribble"), `"total":0`, "(2 here)")
		want(t, alice.call("detect_changes", nil), "!draft.go")
		want(t, tm.received(), "Step1", "!scribble", "!draft.go")
		alice.git("add", "later.go")
		want(t, alice.grep("scribble"), "scribble two", "!scribble one", "(1 here)")
		alice.call("setup_workspace", object{"include_untracked": true})
		alice.setup()
		want(t, alice.grep("scribble"), "scribble one", "!untracked")

		eachFile(filepath.Join(alice.dir, "data"), func(path string, info fs.FileInfo) {
			if info.Mode().Perm() != 0o600 {
				t.Errorf("%s has the mode %v", path, info.Mode())
			}
		})
		status, err := alice.command(alice.root, "git", "status", "--porcelain", "--ignored").Output()
		if check(t, err); string(status) != "A  later.go\n?? draft.go\n" {
			t.Errorf("the repository was written to:\n%s", status)
		}
	})
}

func TestAFolderDoesNotLeaveItsWorkspaceUnannounced(t *testing.T) {
	t.Parallel()
	alice := newTeam(t).enrol("alice", "shop")
	first := alice.setup().Workspace
	alice.write(module("store", 2)...)
	want(t, alice.call("setup_workspace", nil), `"workspaceId":"`+first, "artifact:")
	alice.commit("Start")
	want(t, alice.call("setup_workspace", nil), `!"workspaceId":"`+first, "was in the workspace "+first)
	alice.call("setup_workspace", object{"join": first})
	want(t, alice.call("setup_workspace", nil), `"workspaceId":"`+first)
}

func TestContentIsSharedOnlyWithReaders(t *testing.T) {
	onEach(t, func(t *testing.T, tm *team) {
		alice, mallory, carol := tm.enrol("alice", "shop"), tm.enrol("mallory", "shop"), tm.enrol("carol", "fork")
		alice.commit("Start", module("shop", 5)...)
		mallory.clone(alice)
		const secret = "package shop // the recipe\n"
		alice.commit("Add the recipe", "recipe.go", secret)
		alice.call("setup_workspace", nil)
		alice.call("record_memory", object{"kind": "summary", "title": "recipe", "body": "more salt"})
		hers, his := alice.setup(), mallory.setup()
		if hers.Files != 0 || his.Workspace == hers.Workspace || his.Files != 6 {
			t.Fatalf("a second set-up gave %+v, and a stranger's of the same repoId %+v", hers, his)
		}
		want(t, mallory.grep("recipe")+mallory.call("search_memory", nil), "!the recipe", "!more salt")

		hash, token, manifest := wire.Hash([]byte(secret)), tm.token("mallory"), []byte("[]")
		tm.expect(http.StatusOK, "POST", wire.API+"/workspaces/"+his.Workspace+"/packs", token, pack(t, file(manifest)))
		guess := wire.Push{Tree: wire.Tree{Name: "shop", Base: wire.Hash(manifest), Edits: wire.Manifest{{Path: "a.go", Hash: hash, Size: int64(len(secret))}}}}
		want(t, tm.expect(http.StatusOK, "PUT", wire.API+"/workspaces/"+his.Workspace+"/checkouts/x", token, guess), `"missing":["`+hash)

		tm.run("team", "add", "carol", hers.Workspace, "--role", "reader")
		carol.write(append(module("shop", 6), "recipe.go", secret)...)
		if fork := carol.setup(); fork.Files != 1 {
			t.Fatalf("a reader's fork uploaded %d files; want the one that differs", fork.Files)
		}
		tm.run("team", "delete", hers.Workspace)
		tm.sweep()
		tm.restartCold()
		want(t, carol.grep("recipe"), "the recipe")
	})
}

// sweep does what a worker would over the coming week.
func (tm *team) sweep() {
	config := settings.Settings{DataDir: filepath.Join(tm.dir, "data"), CacheDir: tm.t.TempDir(), CacheSize: 1 << 30}
	for _, setting := range tm.settings {
		key, value, _ := strings.Cut(setting, "=")
		if field := map[string]*string{"team_database": &config.Team.Database, "team_bucket": &config.Team.Bucket,
			"team_bucket_key": &config.Team.BucketKey, "team_bucket_secret": &config.Team.BucketSecret}[key]; field != nil {
			*field = value
		}
	}
	backend, err := server.Open(context.Background(), config, "worker", "test")
	check(tm.t, err)
	defer backend.Close()
	now := time.Now()
	for range 3 {
		now = now.Add(2 * store.Grace)
		check(tm.t, backend.Worker().Sweep(context.Background(), now))
	}
}

// restartCold kills the server, and starts it again with no cache.
func (tm *team) restartCold() {
	_ = tm.server.stop(syscall.SIGKILL)
	check(tm.t, os.RemoveAll(filepath.Join(tm.dir, "cache")))
	tm.serve(tm.port())
}

func noise(bytes int) string {
	var text strings.Builder
	for text.Len() < bytes {
		text.WriteString(rand.Text() + "\n")
	}
	return text.String()
}

func TestQuotaAndSweeping(t *testing.T) {
	onEach(t, func(t *testing.T, tm *team) {
		alice := tm.enrol("alice", "shop")
		alice.commit("Start", append(module("shop", 2), "data.txt", "")...)
		alice.setup()
		for range 2 {
			alice.write("data.txt", noise(40<<10))
			alice.grep("Step")
		}
		alice.write("data.txt", noise(40<<10)+"the last\n")
		want(t, alice.refused("search_code", object{"pattern": "Step"}), "team_quota")
		tm.sweep()
		want(t, alice.grep("the last"), `"total":1`)
		tm.sweep()
		tm.restartCold()
		want(t, alice.grep("the last")+alice.grep("Step1"), `"text":"the last"`, "func Step1")

		note := object{"kind": "signal", "title": "Large", "body": noise(60 << 10)}
		alice.call("record_memory", note)
		want(t, alice.refused("record_memory", note), "team_quota")
		want(t, alice.call("search_memory", nil), `"total":1`)

		other := newPerson(alice.machine, "other")
		want(t, other.refused("setup_workspace", nil), "team_max_workspaces")
	}, "team_quota=100KB", "team_max_workspaces=1")
}

func TestSetupResumesAndCatchesUp(t *testing.T) {
	onEach(t, func(t *testing.T, tm *team) {
		// Behind this proxy, the line fails after the manifest and the first pack of files.
		var packs, broken atomic.Int32
		target, _ := url.Parse(tm.url)
		forward := httputil.NewSingleHostReverseProxy(target)
		proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, "/packs") && packs.Add(1) == 3 || broken.Load() > 0 {
				broken.Store(1)
				http.Error(w, "the line is down", http.StatusInternalServerError)
				return
			}
			forward.ServeHTTP(w, r)
		}))
		t.Cleanup(proxy.Close)
		alice := newPerson(newMachine(t, "remote="+proxy.URL, "remote_token="+tm.run("team", "enrol", "alice")), "shop")
		const large = 3
		for i := range large {
			alice.write(fmt.Sprintf("data%d.txt", i), fmt.Sprint(i, strings.Repeat(" ", 4<<20)))
		}
		alice.commit("Start", module("shop", 2)...)
		alice.refused("setup_workspace", nil)
		broken.Store(0)
		if resumed := alice.setup(); resumed.Files != large+3-2 {
			t.Fatalf("resuming uploaded %d files; want all but the two of the first pack", resumed.Files)
		}

		agent := alice.agent()
		want(t, agent.ask("search_code", object{"pattern": "Step1"}), "func Step1")
		broken.Store(1)
		alice.commit("Work offline", "step1.go", "package shop\n\nfunc Offline() {}\n")
		want(t, agent.ask("search_code", object{"pattern": "Step1"}), "error", "!func Step1")
		broken.Store(0)
		want(t, agent.ask("search_code", object{"pattern": "func"}), "Offline", "!func Step1")

		// No question prompts this push.
		alice.write("step0.go", "package shop\n\nfunc Unasked() {}\n")
		plain := tm.plainAgent(tm.token("alice"))
		eventually(t, "the edit is pushed", func() bool { return strings.Contains(plain.ask("search_code", object{"pattern": "func"}), "Unasked") })
	})
}

type member struct {
	tar.Header
	content []byte
}

func file(content []byte) member {
	return member{tar.Header{Name: wire.Hash(content), Size: int64(len(content))}, content}
}

func pack(t *testing.T, members ...member) []byte {
	var packed bytes.Buffer
	compressor, err := zstd.NewWriter(&packed, zstd.WithEncoderLevel(zstd.SpeedFastest))
	check(t, err)
	archive := tar.NewWriter(compressor)
	for _, m := range members {
		check(t, archive.WriteHeader(&m.Header))
		_, err := archive.Write(m.content)
		check(t, err)
	}
	_ = archive.Close() // one of them claims more than it has
	check(t, compressor.Close())
	return packed.Bytes()
}

func TestBadArchivesAndTreesAreRefused(t *testing.T) {
	onEach(t, func(t *testing.T, tm *team) {
		alice := tm.enrol("alice", "shop")
		alice.commit("Start", module("shop", 2)...)
		in, token := wire.API+"/workspaces/"+alice.setup().Workspace, tm.token("alice")
		tm.waitForIndexes()
		before, hash := tm.run("team", "workspaces"), wire.Hash(nil)
		padding := pack(t, file(make([]byte, 4<<20)))
		for _, bad := range []struct {
			complaint string
			archive   []byte
		}{
			{"is not named by its SHA-256", pack(t, member{Header: tar.Header{Name: "../../escape"}})},
			{"is not named by its SHA-256", pack(t, member{Header: tar.Header{Name: "/absolute"}})},
			{"is not a plain file", pack(t, member{Header: tar.Header{Name: hash, Typeflag: tar.TypeSymlink, Linkname: "../escape"}})},
			{"is not a plain file", pack(t, member{Header: tar.Header{Name: hash, Typeflag: tar.TypeLink, Linkname: "../escape"}})},
			{"does not have that hash", pack(t, file([]byte("sound")), member{tar.Header{Name: hash, Size: 1}, []byte("x")})},
			{"expands to more than", pack(t, member{Header: tar.Header{Name: hash, Size: 4 << 30}})},
			{"expands to more than", bytes.Repeat(padding, 2500)}, // 10 GB, after a sound beginning
			{"unexpected EOF", padding[:len(padding)/2]},
			{"the archive is refused", []byte("PK\x03\x04 a zip file")},
		} {
			want(t, tm.expect(http.StatusBadRequest, "POST", in+"/packs", token, bad.archive), bad.complaint)
		}
		if after := tm.run("team", "workspaces"); after != before {
			t.Errorf("refused archives changed the workspace:\n%s\n%s", before, after)
		}
		flood := []byte(`{"tree":{"edits":[` + strings.Repeat("0,", 5<<20) + `0]}}`)
		want(t, tm.expect(http.StatusBadRequest, "PUT", in+"/checkouts/x", token, flood), "more than 4000000 values")
		unknownSkip := wire.Tree{Name: "shop", Base: hash, Edits: wire.Manifest{{Path: "a", Skip: 200}}}
		tm.expect(http.StatusBadRequest, "PUT", in+"/checkouts/x", token, wire.Push{Tree: unknownSkip})
		for _, path := range []wire.Path{"../escape", "a/../../escape", "/absolute", "", "a//b", "."} {
			files := wire.Manifest{{Path: path, Hash: hash}}
			manifest := file([]byte(encode(files)))
			tm.expect(http.StatusBadRequest, "POST", wire.API+"/workspaces", token, wire.Workspace{RepoID: "dir:x", Name: string(path)})
			tm.expect(http.StatusOK, "POST", in+"/packs", token, pack(t, manifest))
			for _, tree := range []wire.Tree{{Name: "shop", Base: manifest.Name}, {Name: "shop", Base: hash, Edits: files}, {Name: string(path), Base: hash}} {
				tm.expect(http.StatusBadRequest, "PUT", in+"/checkouts/x", token, wire.Push{Tree: tree})
			}
		}
		want(t, alice.grep("Step1"), "func Step1")
	})
}
