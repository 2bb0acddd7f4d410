package project

import (
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"strings"
	"testing"
)

func TestScopeResolves(t *testing.T) {
	top := resolved(t.TempDir())
	at := func(paths ...string) []string {
		for i, path := range paths {
			paths[i] = filepath.Join(top, path)
		}
		return paths
	}
	for _, dir := range at("home/.git", "home/.ssh", "home/notes", "git/.git", "git/git", "git/sub/deep", "plain/sub", "known/app/sub", "other/app", "allowed/x", "open", "open2") {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(filepath.Join(top, "home/.ssh"), filepath.Join(top, "git/keys")); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", filepath.Join(top, "home"))
	t.Setenv("USERPROFILE", filepath.Join(top, "home"))

	for _, c := range []struct {
		access               Access
		repo, work, argument string
		client, indexed      []string
		want, source, err    string
	}{
		{work: "git/sub/deep", want: "git", source: "working_folder"},
		{work: "git/sub/deep", indexed: []string{"git/sub"}, want: "git/sub", source: "working_folder"},
		{work: "plain/sub", want: "plain/sub", source: "working_folder"},
		{work: "home/notes", want: "home/notes", source: "working_folder"},
		{work: "git", repo: "sub", client: []string{"open"}, want: "git/sub", source: "repo_flag"},
		{work: "git", repo: "sub", argument: "../plain", want: "plain", source: "argument"},
		{work: "git", client: []string{"open", "open", "home", "gone"}, want: "open", source: "client_roots"},
		{work: "git", client: []string{"open", "open2"}, err: "open2"},
		{work: "home", indexed: []string{"known/app", "gone"}, want: "known/app", source: "only_indexed"},
		{work: "home", indexed: []string{"known/app", "other/app"}, err: "several are indexed"},
		{work: "home", err: "is the home folder"},

		{work: "git", argument: "app", indexed: []string{"known/app"}, want: "known/app"},
		{work: "git", argument: "app", indexed: []string{"known/app", "other/app"}, err: "several projects"},
		{work: "git", argument: Name(filepath.Join(top, "other/app")), indexed: []string{"known/app", "other/app"}, want: "other/app"},
		{work: "git", argument: "git", want: "git/git"},
		{work: "git", argument: "git", access: KnownFolders, want: "git"},
		{work: "git", argument: "nothing", err: "neither a folder nor"},

		{work: "git", argument: "/", err: "never a project root"},
		{work: "git", argument: "..", err: "holds the home folder"},
		{work: "git", argument: "~/.ssh", err: "credentials"},
		{work: "git", argument: "keys", err: "credentials"},

		{access: KnownFolders, work: "plain", argument: "./sub", want: "plain/sub"},
		{access: KnownFolders, work: "plain", argument: "../git/sub", want: "git/sub"},
		{access: KnownFolders, work: "plain", argument: "../allowed/x", want: "allowed/x"},
		{access: KnownFolders, work: "plain", argument: "../known/app/sub", indexed: []string{"known/app"}, want: "known/app/sub"},
		{access: KnownFolders, work: "plain", argument: "../open", client: []string{"open"}, want: "open"},
		{access: KnownFolders, work: "plain", argument: "../open2", client: []string{"open"}, err: "allowed_roots"},
		{access: KnownFolders, work: "plain", argument: "~/notes", err: "allowed_roots"},

		{access: GivenFolders, work: "plain", client: []string{"open"}, want: "plain", source: "working_folder"},
		{access: GivenFolders, work: "plain", argument: "../allowed/x", want: "allowed/x"},
		{access: GivenFolders, work: "plain", argument: "../git", err: "does not serve"},
		{access: GivenFolders, work: "plain", argument: "app", indexed: []string{"known/app"}, err: "neither a folder nor"},
		{access: GivenFolders, work: "home", indexed: []string{"known/app"}, err: "no project was named"},
	} {
		name := fmt.Sprintf("%+v", c)
		indexed, client := at(c.indexed...), at(c.client...)
		scope := Scope{Access: c.access, Repo: c.repo, WorkDir: at(c.work)[0], Allowed: at("allowed"),
			Indexed: func() []string { return append([]string{}, indexed...) }}
		got, err := scope.Resolve(c.argument, func() ([]string, error) { return client, nil })
		if c.source == "" {
			c.source = "argument"
		}
		if c.err != "" && (err == nil || !strings.Contains(err.Error(), c.err)) || c.err == "" && (err != nil || got != Root{at(c.want)[0], c.source}) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestPoolClosesOnlyWhatIsIdleAndOld(t *testing.T) {
	t.Setenv("GOSHAWK_CONFIG", os.DevNull)
	var pool Pool
	defer pool.Close()
	acquire := func(root string) *Lease {
		lease, err := pool.Acquire(root)
		if err != nil {
			t.Fatal(err)
		}
		return lease
	}
	root := t.TempDir()
	held := acquire(root)
	again := acquire(root)
	if again.Release(); again != held {
		t.Error("an open project was opened again")
	}
	for range 2 * maxOpen {
		acquire(t.TempDir()).Release()
	}
	if len(pool.open) != maxOpen || held.life.Err() != nil {
		t.Errorf("%d projects are open, and the one in use has the state %v", len(pool.open), held.life.Err())
	}
	held.Release()
	<-held.life.Done()
}

// MCP clients may start a server with an empty environment.
func TestTheHomeFolderIsRefusedWithoutItsVariable(t *testing.T) {
	account, err := user.Current()
	if err != nil {
		t.Skip("this user has no account")
	}
	t.Setenv("HOME", "")
	t.Setenv("USERPROFILE", "")
	for _, dir := range []string{account.HomeDir, filepath.Join(account.HomeDir, ".kube")} {
		if newForbidden(nil).check(resolved(dir)) == nil {
			t.Errorf("%s may be a root", dir)
		}
	}
}
