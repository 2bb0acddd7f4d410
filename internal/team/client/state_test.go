package client

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestFilesOfTheFirstReleaseOpen(t *testing.T) {
	opens(t, `{"access_token":"gka_A","refresh_token":"gkr_R","renew":"2027-01-03T01:54:33.212606688Z"}`,
		credentials{Access: "gka_A", Refresh: "gkr_R", Renew: time.Date(2027, 1, 3, 1, 54, 33, 212606688, time.UTC)})
	opens(t, `{"root":"/srv/shop","workspace":"ws_a","checkout":"6N","untracked":true,"key":"git_commit:c6","repo_id":"git_commit:c7","mark":"1@2","joined":true,"setups":1}`,
		link{Root: "/srv/shop", Workspace: "ws_a", Checkout: "6N", Untracked: true, Key: "git_commit:c6", RepoID: "git_commit:c7", Mark: "1@2", Joined: true, Setups: 1})
}

func opens[T comparable](t *testing.T, text string, want T) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "state.json")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	var got T
	if err := load(file, &got); err != nil || got != want {
		t.Errorf("%s gives %+v, %v", text, got, err)
	}
}
