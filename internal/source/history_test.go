package source

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

func (s sandbox) expectChanges(base Base, want ...string) {
	s.Helper()
	set, err := s.open(Options{}).Changes(s.Context(), base)
	s.must(err)
	var got []string
	for _, c := range set.Files {
		got = append(got, fmt.Sprintf("%s %s %s>%s %q>%q", c.Stage, c.Kind, c.OldPath, c.Path, c.Old, c.New))
	}
	if !slices.Equal(got, want) {
		s.Errorf("against %s:\n%s\nwant\n%s", set.Base, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestChangesOfEveryKind(t *testing.T) {
	s := newSandbox(t, "a", "a", "b", "b", "c", "c", "d", "d", "e", "e", "f é", "f", "same", "s\n", ".env", "K=1", "hidden", "", ".goshawkignore", "hidden")
	s.commit("first")
	s.git("checkout", "-qb", "work")
	s.write("a", "A")
	s.commit("second")
	s.write("b", "B")
	s.git("add", "b")
	s.git("mv", "e", "e2")
	s.write("c", "C", "new", "N", "same", "s\r\n", ".env", "K=2", "hidden", "H")
	s.must(os.Remove(s.path("d")))
	s.must(os.Rename(s.path("f é"), s.path("g é")))
	uncommitted := []string{
		`staged modified b>b "b">"B"`, `unstaged modified c>c "c">"C"`, `unstaged deleted d>d "d">""`,
		`staged renamed e>e2 "e">"e"`, `untracked renamed f é>g é "f">"f"`, `untracked added >new "">"N"`,
	}
	const env = `unstaged modified .env>.env "K=***">"K=***"`
	all := append([]string{env, `committed modified a>a "a">"A"`}, uncommitted...)
	for _, base := range []Base{{}, {Branch: "main"}, {Since: "HEAD~1"}} {
		s.expectChanges(base, all...)
	}
	s.expectChanges(Base{Since: "HEAD"}, append([]string{env}, uncommitted...)...)
}

func TestBinaryFileChangesOnlyIfItsBytesDo(t *testing.T) {
	s := newSandbox(t, "same", "\x00a", "other", "\x00a")
	s.commit("first")
	s.git("rm", "-q", "--cached", "same")
	s.write("other", "\x00b")
	s.expectChanges(Base{}, `unstaged modified other>other "">""`)
}

func TestChangesBelowTheGitRootAndInSubmodules(t *testing.T) {
	library := newSandbox(t, "l", "l")
	library.commit("library")
	s := newSandbox(t, "top", "t")
	s.git("init", "-q")
	s.expectChanges(Base{}, `untracked added >top "">"t"`)
	s.write("sub/a", "a")
	s.git("submodule", "add", "-q", library.root, "sub/lib")
	s.commit("first")
	s.write("top", "T", "sub/a", "A", "sub/lib/l", "L")
	s.in("sub/lib").commit("inner")
	s.in("sub").expectChanges(Base{}, `unstaged modified a>a "a">"A"`, `committed modified lib/l>lib/l "l">"L"`)
}

func TestBadBasesAreClearErrors(t *testing.T) {
	s := newSandbox(t, "a", "a")
	if _, err := s.open(Options{}).Changes(t.Context(), Base{}); !errors.Is(err, ErrNoHistory) {
		t.Errorf("outside git: %v", err)
	}
	s.commit("first")
	for base, want := range map[Base]string{
		{Branch: "mian"}: `did you mean "main"`, {Since: "HEAD~9"}: "unknown git revision", {Since: "no such thing"}: "unknown git revision",
		{Branch: "--output=x"}: "not a git revision", {Since: "-p"}: "not a git revision",
	} {
		_, err := s.open(Options{}).Changes(t.Context(), base)
		s.contains(err, want)
	}
	s.expectChanges(Base{Since: "2001-01-01"}, `committed added >a "">"a"`)
}

func TestLog(t *testing.T) {
	s := newSandbox(t, "sub/first", "")
	f := s.in("sub").open(Options{})
	if _, err := f.Log(t.Context(), 5); !errors.Is(err, ErrNoHistory) {
		t.Errorf("outside git: %v", err)
	}
	s.git("init", "-q")
	if commits, err := f.Log(t.Context(), 5); len(commits) > 0 || err != nil {
		t.Errorf("before the first commit: %v, %v", commits, err)
	}
	s.commit("Start")
	for _, files := range [][]string{{"sub/old"}, {"sub/a b", "sub/é"}, {"elsewhere"}, {"sub/c", "also"}} {
		s.touch(files...)
		s.commit("Add " + files[0])
	}
	commits, err := f.Log(t.Context(), 3)
	s.must(err)
	head, err := f.Head(t.Context())
	s.must(err)
	if len(commits) != 2 || commits[0].ID != head || commits[1].Subject != "Add sub/a b" ||
		!slices.Equal(commits[0].Files, []string{"c"}) || !slices.Equal(commits[1].Files, []string{"a b", "é"}) {
		t.Errorf("log: %+v", commits)
	}
}

func TestTheLogsKeyChangesWhenAShallowCloneDeepens(t *testing.T) {
	s := newSandbox(t, "a", "a")
	s.commit("first")
	f := s.open(Options{})
	head, err := f.Head(t.Context())
	s.must(err)
	s.write(".git/shallow", head+"\n")
	shallow, err := f.LogKey(t.Context())
	s.must(err)
	s.must(os.Remove(s.path(".git/shallow")))
	if whole, err := f.LogKey(t.Context()); err != nil || whole == "" || whole == shallow {
		t.Errorf("the key went from %q to %q, %v", shallow, whole, err)
	}
}

func TestGitRunsNoProgramOfTheRepository(t *testing.T) {
	s := newSandbox(t, ".gitattributes", "* filter=x diff=x\n", ".gitignore", "*.log\n", "a", "a", "a.log", "")
	s.commit("first")
	s.write("a", "b")
	s.commit("second")
	marker, script := s.path(".git/ran"), s.path(".git/hooks/post-index-change")
	s.write(".git/hooks/post-index-change", "#!/bin/sh\necho \"$@\" >> "+marker+"\n")
	s.must(os.Chmod(script, 0o755))
	for _, key := range []string{"core.fsmonitor", "core.pager", "filter.x.clean", "filter.x.smudge", "diff.x.textconv", "diff.x.command", "diff.external"} {
		s.git("config", key, script+" "+key)
	}
	s.git("config", "filter.x.required", "true")
	s.write("a", "c")
	s.expectChanges(Base{Since: "HEAD~1"}, `unstaged modified a>a "a">"c"`)
	_, err := s.open(Options{}).Log(t.Context(), 5)
	s.must(err)
	if ran, err := os.ReadFile(marker); err == nil {
		t.Fatalf("git ran: %s", ran)
	}
	s.git("status")
	if _, err := os.Stat(marker); err != nil {
		t.Error("plain git ran none of the programs either, so this test shows nothing")
	}
}

func TestADeletedFileOfAnIgnoredFolderIsNoChange(t *testing.T) {
	s := newSandbox(t, "made/deep/a", "a", "b", "b", ".goshawkignore", "made/")
	s.commit("first")
	s.must(errors.Join(os.Remove(s.path("made/deep/a")), os.Remove(s.path("b"))))
	s.expectChanges(Base{}, `unstaged deleted b>b "b">""`)
}

func TestChangesOfAWatchedFolderFollowFilesIndexAndHead(t *testing.T) {
	s := newSandbox(t, "a", "a")
	s.commit("first")
	first := strings.TrimSpace(s.git("rev-parse", "HEAD"))
	f := s.open(Options{Watch: true})
	for _, step := range []struct {
		do   func()
		want string
	}{
		{func() {}, ""},
		{func() { s.write("a", "A") }, "unstaged"},
		{func() { s.git("add", "a") }, "staged"},
		{func() { s.git("commit", "-qm", "second") }, "committed"},
		{func() { s.git("update-ref", "HEAD", first) }, "staged"},
	} {
		step.do()
		for range 2 {
			set, err := f.Changes(s.Context(), Base{Since: first})
			s.must(err)
			got := ""
			for _, change := range set.Files {
				got += change.Stage
			}
			if got != step.want {
				t.Errorf("the change is %q, want %q", got, step.want)
			}
		}
	}
}

func TestAChangeToAHiddenValueIsListed(t *testing.T) {
	const secret = "kind: Secret\ndata:\n  a: "
	s := newSandbox(t, "s.yaml", secret+"old")
	s.commit("first")
	s.write("s.yaml", secret+"new")
	s.expectChanges(Base{}, fmt.Sprintf("unstaged modified s.yaml>s.yaml %q>%[1]q", secret+hiddenValue))
}

func TestOnlyFilesWithOtherStampsThanGitsAreSuspect(t *testing.T) {
	s := newSandbox(t)
	kept := []string{"a", "a b", "a.c", "gone", "sub/edited", "sub/same"}
	s.touch(kept...)
	past := time.Now().Add(-time.Hour)
	for _, file := range kept {
		s.must(os.Chtimes(s.path(file), past, past))
	}
	s.commit("first")
	s.must(os.Remove(s.path("gone")))
	s.write("a-new", "", "sub/edited", "sub/EDITED\n", "z", "")
	for folder, want := range map[string][]string{"": {"a-new", "gone", "sub/edited", "z"}, "sub": {"edited"}} {
		f := s.in(folder).open(Options{})
		listing := s.list(f)
		got, err := f.outer.suspects(t.Context(), f.outer.git, listing, noteInput(s.path(".git/index")).stamp)
		if !slices.Equal(got, want) || err != nil {
			t.Errorf("in %q: %q, %v; want %q", folder, got, err, want)
		}
	}
}
