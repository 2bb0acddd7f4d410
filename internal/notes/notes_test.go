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
		"": {"", "/srv/git/repo.git", "../repo", "file:///srv/repo", `C:\git\repo`, "./a:b", "https://example.com/"},
	} {
		for _, remote := range remotes {
			if got := NormalURL(remote); got != want {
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
		if again, err := ReadContents(&written); err != nil || !again.Includes(contents) {
			t.Errorf("what was read cannot be read again: %v", err)
		}
	})
}
