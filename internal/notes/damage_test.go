package notes

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"goshawk/internal/damagetest"
	"goshawk/internal/notes/anchor"
)

var someProject = Identity{Keys: []string{"git_url:example.com/shop", "clone:1@2"}}

// fill gives a new database some of everything, on several pages.
func fill(t *testing.T, dir string) {
	db, err := OpenFolder(t.Context(), dir)
	must(t, err)
	note(t, db, Identity{Keys: []string{"git_url:example.com/other"}}, "other")
	store, err := db.Find(t.Context(), someProject, true)
	must(t, err)
	for i := range 12 {
		r := Record{ID: fmt.Sprint("r", i), Kind: kinds[i%len(kinds)], Title: fmt.Sprint("title ", i), Body: strings.Repeat("b", 1+i*i*i*4), Tags: []string{"t"},
			Author: "a", Anchor: &anchor.Anchor{Symbol: "a.go::f", Sketch: []byte{1, 2, 3, 4}}}
		_, err := store.Add(t.Context(), r)
		must(t, err)
		_, err = store.AddTrace(t.Context(), &Trace{ID: r.ID, Frames: []Frame{{Name: "f"}, {Name: "g"}}, Calls: []Call{{Callee: 1, Count: 7}}})
		must(t, err)
	}
	must(t, store.Saw(t.Context(), map[string]*anchor.Anchor{"r1": {Symbol: "b.go::f"}}))
	must(t, db.Close())
}

// answers asks each question by itself, as one that fails must not excuse another that is wrong.
func answers(t *testing.T, dir string) (texts [3]string, errs [3]error) {
	db, err := OpenFolder(t.Context(), dir)
	if err != nil {
		return texts, [...]error{err, err, err}
	}
	defer db.Close()
	store, err := db.Find(t.Context(), someProject, false)
	if store == nil {
		return texts, [...]error{err, err, err}
	}
	var found [3]any
	found[0], errs[0] = store.Records(t.Context())
	found[1], errs[1] = store.Versions(t.Context())
	found[2], errs[2] = store.Traces(t.Context())
	for i := range found {
		texts[i] = column(found[i]).String
	}
	return texts, errs
}

func wantCleanOrNamed(t *testing.T, what, dir string, clean [3]string) {
	t.Helper()
	texts, errs := answers(t, dir)
	for i, err := range errs {
		if err == nil && texts[i] != clean[i] {
			t.Errorf("%s gives a wrong answer to question %d", what, i)
		} else if err != nil && (!strings.Contains(err.Error(), filepath.Join(dir, FileName)) ||
			!strings.Contains(err.Error(), "backup") && !strings.Contains(err.Error(), "upgrade")) {
			t.Errorf("%s gives no file or no remedy: %v", what, err)
		}
	}
}

func TestADamagedDatabaseGivesNoWrongAnswer(t *testing.T) {
	dir := t.TempDir()
	fill(t, dir)
	clean, errs := answers(t, dir)
	must(t, errors.Join(errs[:]...))
	file := filepath.Join(dir, FileName)
	damagetest.Each(t, file, 1000, func(what string, damaged []byte) {
		wantCleanOrNamed(t, what, dir, clean)
		damagetest.Untouched(t, what, file, damaged)
	})
}

// A writer that is killed leaves a journal, from which the next process undoes its half of a write.
func TestADamagedJournalGivesNoWrongAnswer(t *testing.T) {
	dir, crashed := t.TempDir(), t.TempDir()
	fill(t, dir)
	clean, _ := answers(t, dir)
	db, err := OpenFolder(t.Context(), dir)
	must(t, err)
	defer db.Close()
	var halfWritten, journal []byte
	undone := errors.New("undone")
	err = db.transact(t.Context(), func(tx *sql.Tx) error {
		_, err := tx.ExecContext(t.Context(), "PRAGMA cache_size = 1; UPDATE notes_records SET body = body || zeroblob(20000)")
		must(t, err)
		halfWritten, _ = os.ReadFile(db.file)
		journal, _ = os.ReadFile(db.file + "-journal")
		return undone
	})
	if whole, _ := os.ReadFile(db.file); !errors.Is(err, undone) || bytes.Equal(whole, halfWritten) {
		t.Fatalf("nothing was half written: %v", err)
	}
	for what, damaged := range damagetest.Copies(journal, 60) {
		must(t, os.WriteFile(filepath.Join(crashed, FileName), halfWritten, 0o600))
		must(t, os.WriteFile(filepath.Join(crashed, FileName+"-journal"), damaged, 0o600))
		wantCleanOrNamed(t, "the journal "+what, crashed, clean)
	}
}

// An export is plain text that people edit, so a change may give another valid one. It must never give part of itself.
func TestADamagedExportIsReadWholeOrNotAtAll(t *testing.T) {
	export := oneLine + strings.Replace(oneLine, `"id":"1"`, `"id":"22"`, 1) +
		`{"type":"trace","id":"1","written_at":"2026-01-31T09:00:00Z","frames":[{"name":"a"}],"calls":[{"caller":0,"callee":0,"count":1}]}` + "\n"
	for what, damaged := range damagetest.Copies([]byte(export), 1000) {
		contents, err := ReadContents(bytes.NewReader(damaged))
		read, lines := len(contents.Records)+len(contents.Traces), len(slices.Collect(bytes.Lines(damaged)))
		if err == nil && read != lines || err != nil && (read > 0 || !strings.HasPrefix(err.Error(), "line ")) {
			t.Errorf("an export %s gives %d of %d lines: %v", what, read, lines, err)
		}
	}
}

// Sums are stored, so their recipe is part of the format.
func TestSumsKeepTheirRecipe(t *testing.T) {
	if got := sumOf("a", int64(12), sql.NullString{}, column([]string{"é"})); got != "984fefe3" {
		t.Errorf("got %s", got)
	}
}
