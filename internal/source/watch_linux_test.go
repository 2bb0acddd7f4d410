package source

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func (s sandbox) watch() *Folder {
	f := s.open(Options{Watch: true})
	if s.list(f); f.Unwatched() != nil {
		s.Skip(f.Unwatched())
	}
	return f
}

func (s sandbox) expectFresh(f *Folder, after string) {
	s.Helper()
	if got, want := s.list(f), s.list(s.open(Options{})); !reflect.DeepEqual(got, want) {
		s.Fatalf("after %s the watcher lists\n%v\nand a sweep\n%v", after, got, want)
	}
}

func TestListingIsNewExactlyWhenAFileWasTouched(t *testing.T) {
	s := newSandbox(t, ".gitignore", "*.log\n", "a/b.go", "old")
	s.commit("first")
	f := s.watch()
	first := s.list(f)
	s.touch("a/ignored.log")
	s.git("status")
	if s.list(f) != first {
		t.Error("a new listing, though no file of the project was touched")
	}
	file, err := os.OpenFile(s.path("a/b.go"), os.O_WRONLY, 0)
	s.must(err)
	s.must(file.Close())
	if second := s.list(f); second == first || !reflect.DeepEqual(second, first) {
		t.Error("a touched file with the same stamp must give an equal, new listing")
	}
	s.write("a/b.go", "new")
	s.expectFresh(f, "an edit")
	s.git("checkout", "a/b.go")
	s.expectFresh(f, "git restored it")
}

func TestWatcherEqualsSweepOnRandomEdits(t *testing.T) {
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 7))
		s, away := newSandbox(t, "first", ""), t.TempDir()
		if seed > 0 {
			s.commit("first")
		}
		f := s.watch()
		for round := range 100 {
			var done []string
			for i := range 1 + random.IntN(5) {
				done = append(done, s.randomEdit(random, fmt.Sprint(away, "/", round, "-", i), seed > 0))
			}
			s.expectFresh(f, fmt.Sprint("seed ", seed, " round ", round, done))
		}
	}
}

// randomEdit ignores failures: an edit that does not apply is one that changes nothing.
func (s sandbox) randomEdit(random *rand.Rand, away string, inGit bool) string {
	file, other := randomPath(random), randomPath(random)
	folder, otherFolder := path.Dir("a/"+file), path.Dir("b/"+other)
	put := func(file, text string) {
		_ = os.MkdirAll(path.Dir(s.path(file)), 0o755)
		_ = os.WriteFile(s.path(file), []byte(text), 0o644)
	}
	action := random.IntN(14)
	switch action {
	case 0:
		_ = os.Remove(s.path(file))
	case 1:
		_ = os.RemoveAll(s.path(folder))
	case 2:
		_ = os.Rename(s.path(file), s.path(other))
	case 3:
		_ = os.Rename(s.path(folder), s.path(otherFolder))
	case 4:
		_ = os.Rename(s.path(otherFolder), away)
		_ = os.Rename(away, s.path(folder))
	case 5:
		put(path.Join(path.Dir(file), pick(random, gitIgnoreName, ownIgnoreName)), randomRules(random))
	case 6:
		_ = os.Remove(s.path(path.Join(path.Dir(file), pick(random, gitIgnoreName, ownIgnoreName))))
	case 7:
		if put(file, "tracked"); inGit {
			s.git("add", "-f", file)
		}
	case 8:
		if inGit {
			s.git("rm", "-rfq", "--cached", "--ignore-unmatch", path.Dir(file))
			put(".git/info/exclude", pick(random, "", "", "*.go"))
		}
	default:
		put(file, strings.Repeat("x", random.IntN(9)))
	}
	return fmt.Sprintf("(%d %s %s)", action, file, other)
}

func TestWatcherSeesWhatRaisesNoEventInTheTree(t *testing.T) {
	s := newSandbox(t, "other", "old", "root/a.log", "", "root/.gitignore", "*.log\n")
	s.must(os.Link(s.path("other"), s.path("root/linked")))
	root := s.in("root")
	f := root.watch()
	s.write("other", "written under another name")
	root.expectFresh(f, "a write through a hard link")
	s.commit("an outer repository")
	root.expectFresh(f, "git init further up")
	s.must(os.Rename(root.root, s.path("moved")))
	_, err := f.List(t.Context())
	s.contains(err, "cannot read the folder")
	root.touch("reborn")
	root.expect(f, "reborn")
}

func TestWatcherSeesAWriteThroughANewLinkInTheTree(t *testing.T) {
	s := newSandbox(t, "first/a", "old", "second/other", "")
	f := s.watch()
	s.must(os.Link(s.path("first/a"), s.path("second/b")))
	s.write("second/b", "written under the new name")
	s.expectFresh(f, "a write through a new hard link")
}

func TestOverflowCostsOnlyASweep(t *testing.T) {
	limit, _ := os.ReadFile("/proc/sys/fs/inotify/max_queued_events")
	events, err := strconv.Atoi(strings.TrimSpace(string(limit)))
	if err != nil || events > 1<<17 {
		t.Skip("the queue is too long to fill")
	}
	s := newSandbox(t, "0", "", "1", "")
	f := s.watch()
	for i := range events + 1 {
		s.must(os.Chmod(s.path(strconv.Itoa(i%2)), 0o644))
	}
	s.touch("lost/a")
	s.expect(f, "0", "1", "lost/a")
	s.touch("lost/b")
	s.expect(f, "0", "1", "lost/a", "lost/b")
}

func TestOutOfWatchesFallsBackToSweeps(t *testing.T) {
	s := newSandbox(t, "a", "")
	f := s.watch()
	defer func() { addWatch = unix.InotifyAddWatch }()
	addWatch = func(int, string, uint32) (int, error) { return 0, unix.ENOSPC }
	s.touch("new/b")
	s.expect(f, "a", "new/b")
	s.touch("new/c")
	s.expect(f, "a", "new/b", "new/c")
	s.contains(f.Unwatched(), "max_user_watches")
}
