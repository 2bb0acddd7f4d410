package notes

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestNormalURL(t *testing.T) {
	for want, remotes := range map[string][]string{
		"example.com/org/repo": {
			"https://example.com/org/repo", "https://user:p/a@ss@Example.com:8443/Org/Repo.git/", "git@example.com:org/repo.git",
			"ssh://git@example.com:2222/org/repo.git", "example.com:/org/repo", "git://example.com/org/repo?token=secret",
		},
		"github.com/org/repo":          {"ssh://git@ssh.github.com:443/org/repo.git"},
		"git.example.com/project/repo": {"https://git.example.com/scm/project/repo.git", "ssh://git@git.example.com:7999/project/repo.git"},
		"dev.azure.com/org/project/_git/repo": {
			"https://org@dev.azure.com/org/project/_git/repo", "git@ssh.dev.azure.com:v3/org/project/repo",
			"https://org.visualstudio.com/DefaultCollection/project/_git/repo", "org@vs-ssh.visualstudio.com:v3/org/project/repo",
		},
		"": {"", "/srv/git/repo.git", "../repo", "file:///srv/repo", `C:\git\repo`, "./a:b", "https://example.com/"},
	} {
		for _, remote := range remotes {
			if got := normalURL(remote); got != want {
				t.Errorf("%q gives %q, want %q", remote, got, want)
			}
		}
	}
}

func TestLaterFormatIsRefusedUntouched(t *testing.T) {
	dir := t.TempDir()
	db, err := OpenFolder(t.Context(), dir)
	must(t, err)
	_, err = db.sql.ExecContext(t.Context(), "INSERT INTO notes_schema (version_id, is_applied) VALUES (1000, 1)")
	must(t, err)
	must(t, db.Close())
	before, err := os.ReadFile(filepath.Join(dir, FileName))
	must(t, err)
	if _, err := OpenFolder(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("got %v", err)
	}
	if after, _ := os.ReadFile(filepath.Join(dir, FileName)); !bytes.Equal(before, after) {
		t.Error("the file has changed")
	}
}

const oneLine = `{"type":"record","id":"1","kind":"signal","title":"Café","body":"b","author":"","written_at":"2026-01-31T09:00:00Z"}` + "\n"

func TestExportsAsEditorsSaveThem(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(oneLine)
	must(t, err)
	for _, saved := range []string{"\uFEFF" + oneLine, "\r\n" + strings.ReplaceAll(oneLine, "\n", "\r\n"), strings.TrimSpace(oneLine), wide} {
		contents, err := ReadContents(strings.NewReader(saved))
		must(t, err)
		var again strings.Builder
		if must(t, contents.Write(&again)); again.String() != oneLine {
			t.Errorf("%q gives %q", saved, again.String())
		}
	}
	for _, bad := range []string{strings.Replace(oneLine, "é", "\xe9", 1), strings.Replace(oneLine, `"author"`, `"writer"`, 1), oneLine[:len(oneLine)-1] + oneLine} {
		if _, err := ReadContents(strings.NewReader(bad)); err == nil {
			t.Errorf("%q was taken", bad)
		}
	}
}

func FuzzReadContents(f *testing.F) {
	f.Add(oneLine)
	f.Add(`{"type":"trace","id":"1","written_at":"2026-01-31T09:00:00Z","frames":[{"name":"a"}],"calls":[{"count":1}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		contents, _ := ReadContents(strings.NewReader(text))
		var written bytes.Buffer
		must(t, contents.Write(&written))
		again, err := ReadContents(&written)
		if err != nil || len(again.Records) != len(contents.Records) || len(again.Traces) != len(contents.Traces) {
			t.Errorf("what was read cannot be read again: %v", err)
		}
	})
}
