package overlay

import (
	"os"
	"testing"

	"goshawk/internal/index"
	"goshawk/internal/link"
	"goshawk/internal/project/projecttest"
)

func TestReuseEndsWhenWhatWasReadChanges(t *testing.T) {
	tree := projecttest.NewTree(t, `
-- read.py --
def target(): pass
-- other.py --
def other(): pass
`)
	p, builds := tree.Open(t.TempDir(), false), 0
	build := func(w *Witness) int {
		file, _ := w.Find("read.py")
		w.Text(file)
		w.Declared(nil, "sought")
		w.Sites(index.Symbol{File: file, Decl: 1}, index.In, 1<<link.Calls)
		w.Nominate(index.Filter{Literal: "marker"})
		builds++
		return builds
	}
	for _, step := range []struct {
		why, file, text string
		want            int
	}{
		{"the first use", "other.py", "def other(): pass\n", 1},
		{"an edit that bears on nothing", "other.py", "def another(): return 1\n", 1},
		{"an edit of a file that was read", "read.py", "def target(): return 2\n", 2},
		{"a new declaration of a name that was sought", "other.py", "def sought(): pass\n", 3},
		{"its removal", "other.py", "def other(): pass\n", 4},
		{"a new caller", "other.py", "from read import target\ndef other(): target()\n", 5},
		{"a new file with a text that was sought", "other.py", "from read import target\ndef other(): target() # marker\n", 6},
		{"a new file", "new.py", "x = 1\n", 7},
		{"an edit of that file", "new.py", "x = 22\n", 7},
		{"a removed file", "new.py", "", 8},
	} {
		if tree.Write(step.file, step.text); step.text == "" {
			if err := os.Remove(tree.Path(step.file)); err != nil {
				t.Fatal(err)
			}
		}
		projecttest.View(t, p, func(s *index.Snapshot) {
			if got := Reuse(s, "builds", build); got != step.want {
				t.Errorf("after %s the value is that of build %d, want %d", step.why, got, step.want)
			}
		})
	}
}

func TestWatchReportsTheLatestTask(t *testing.T) {
	s := projecttest.Snapshot(t, "-- a.txt --\na\n")
	defer Begin(s, "outer", 0).End()
	inner := Begin(s, "inner", 3)
	inner.Advance()
	var heard []string
	enough := make(chan struct{})
	stop := Watch(s, func(status string) {
		switch heard = append(heard, status); len(heard) {
		case 1:
			inner.End()
		case 2:
			close(enough)
		}
	})
	<-enough
	if stop(); heard[0] != "inner: 1 of 3 files" || heard[1] != "outer" {
		t.Errorf("heard %q", heard)
	}
}
