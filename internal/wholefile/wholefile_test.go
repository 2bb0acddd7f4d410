package wholefile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFailedWriteLeavesTheOldFileAndNoDraft(t *testing.T) {
	path, broken := filepath.Join(t.TempDir(), "new folder", "file"), errors.New("broken")
	for _, text := range []string{"first", "second"} {
		if err := Write(path, From(strings.NewReader(text))); err != nil {
			t.Fatal(err)
		}
	}
	err := Write(path, func(w io.Writer) error {
		_, _ = io.WriteString(w, "half")
		return broken
	})
	if !errors.Is(err, broken) {
		t.Errorf("the write gives %v", err)
	}
	if err := Write(filepath.Dir(path), From(strings.NewReader("over a folder"))); err == nil {
		t.Error("a folder was replaced")
	}
	text, _ := os.ReadFile(path)
	inner, _ := os.ReadDir(filepath.Dir(path))
	outer, _ := os.ReadDir(filepath.Dir(filepath.Dir(path)))
	if string(text) != "second" || len(inner) != 1 || len(outer) != 1 {
		t.Errorf("the file holds %q, among %v and %v", text, inner, outer)
	}
}
