package notes

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func newDB(t *testing.T) *DB {
	t.Helper()
	db, err := OpenFolder(t.Context(), t.TempDir())
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	return db
}

// note records a title under an identity, and returns all the titles that it then has.
func note(t *testing.T, db *DB, id Identity, title string) string {
	t.Helper()
	store, err := db.Find(t.Context(), id, true)
	must(t, err)
	_, err = store.Add(t.Context(), Record{Kind: "signal", Title: title, Body: "b"})
	must(t, err)
	records, err := store.Records(t.Context())
	must(t, err)
	var titles []string
	for _, r := range records {
		titles = append(titles, r.Title)
	}
	slices.Sort(titles)
	return strings.Join(titles, "")
}

func TestWhichNotesAnIdentityHas(t *testing.T) {
	type step struct{ keys, former, want string } // each step writes the last letter of want
	for name, steps := range map[string][]step{
		"every identity of joined stores leads to both": {{"url:1", "", "a"}, {"url:2", "", "b"}, {"url:3", "", "c"},
			{"url:1 url:2", "", "abd"}, {"url:2 url:3", "", "abcde"}, {"url:1", "", "abcdef"}, {"url:3", "", "abcdefg"}},
		"a folder keeps its notes through git init and its undoing": {{"path:p folder:f", "", "a"},
			{"url:1", "path:p folder:f", "ab"}, {"path:p folder:f", "", "abc"}},
		"a moved folder frees its path": {{"path:p folder:f", "", "a"}, {"path:q folder:f", "", "ab"}, {"path:p folder:g", "", "c"}},
	} {
		db := newDB(t)
		for i, s := range steps {
			if got := note(t, db, Identity{Keys: strings.Fields(s.keys), Former: strings.Fields(s.former)}, s.want[len(s.want)-1:]); got != s.want {
				t.Errorf("%s: step %d has %q, want %q", name, i+1, got, s.want)
			}
		}
	}
}

func TestFolderWithoutBirthTimeGainsAManifest(t *testing.T) {
	db, root := newDB(t), t.TempDir()
	identify := func() Identity {
		id, err := Identify(t.Context(), root, Memo{})
		must(t, err)
		id.Keys = slices.DeleteFunc(id.Keys, func(key string) bool { return strings.HasPrefix(key, folderScheme) })
		return id
	}
	note(t, db, identify(), "a")
	must(t, os.WriteFile(filepath.Join(root, "package.json"), []byte(`{"author": {"name": "someone"}, "name": "shop"}`), 0o600))
	if id := identify(); id.RepoID != "artifact:npm:shop" || note(t, db, id, "b") != "ab" {
		t.Errorf("%+v has lost its notes", id)
	}
}

// Keys are stored, so their spelling is part of the format.
func TestKeysKeepTheirSpelling(t *testing.T) {
	if got, want := pathKey("artifact:go:x/y", "/srv/my app"), "path:artifact:go:x%2Fy:/srv/my%20app"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	var past history
	past.Remote, past.RootCommit, past.Mark, past.Below = "example.com/org/repo", "abc", "1@2", "lib"
	if got, want := past.keys(), []string{"git_url:example.com/org/repo//lib", "git_commit:abc//lib", "clone:1@2//lib"}; !slices.Equal(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestImportAndExportLoseNothingToAnID(t *testing.T) {
	const trace = `{"type":"trace","id":"1","written_at":"2026-01-31T09:00:00Z","frames":[{"name":"a"}],"calls":[{"count":1}]}` + "\n"
	read := func(text string) Contents {
		contents, err := ReadContents(strings.NewReader(text))
		must(t, err)
		return contents
	}
	superseding := func(id, earlier string) string {
		return strings.Replace(oneLine, `"id":"1"`, `"id":"`+id+`","supersedes":"`+earlier+`"`, 1)
	}
	store, stored := newDB(t).Store("s"), read(oneLine+superseding("2", "3")+trace)
	_, _, err := store.Import(t.Context(), stored)
	must(t, err)
	for _, other := range []string{strings.Replace(oneLine, "Café", "Tea", 1), strings.Replace(trace, `"a"`, `"b"`, 1),
		strings.Replace(trace, `"count":1`, `"count":2`, 1), superseding("3", "2")} {
		if _, _, err := store.Import(t.Context(), read(other)); !errors.As(err, &InvalidError{}) {
			t.Errorf("importing %s gives %v", other, err)
		}
		if stored.Includes(read(other)) {
			t.Errorf("an export would replace %s", other)
		}
	}
	// Someone else ingested the same file, at another commit.
	theirs := strings.Replace(trace, `"frames":[{"name":"a"`, `"author":"x","frames":[{"name":"a","anchor":{"symbol":"a.go::a"}`, 1)
	if records, traces, err := store.Import(t.Context(), read(oneLine+theirs)); records+traces > 0 || err != nil {
		t.Errorf("added %d and %d: %v", records, traces, err)
	}
}
