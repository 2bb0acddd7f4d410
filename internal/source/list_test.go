package source

import (
	"context"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestIgnoreRulesNestAndNegate(t *testing.T) {
	s := newSandbox(t, ".gitignore", "\uFEFF*.log\r\nbuild/\r\n", "a/.gitignore", "!keep.log\n!build/\n", ".goshawkignore", "*.snap\n")
	s.touch("a.go", "a-b.go", "a/keep.log", "a/x.log", "a/build/in.go", "build/out.go", "x.snap", "gen/g.go", "é ü.go")
	s.expect(s.open(Options{Ignore: []string{"/gen/"}}),
		".gitignore", ".goshawkignore", "a-b.go", "a.go", "a/.gitignore", "a/build/in.go", "a/keep.log", "é ü.go")
}

func TestTrackedFilesOutrankGitsRulesButNotOurs(t *testing.T) {
	s := newSandbox(t, ".gitignore", "build/\n*.gen\n", ".goshawkignore", "hidden.go\n")
	s.touch("build/deep/tracked.go", "target/t.rs", "node_modules/m/i.js", "x.gen", "hidden.go", "gone.go", "z/.hg/fixture")
	s.commit("all")
	s.touch("build/deep/new.go", "y.gen", "new.go", "local.txt", "global.txt")
	s.write(".git/info/exclude", "local.txt\n", ".git/mine", "global.txt\n")
	s.git("config", "core.excludesFile", s.path(".git/mine"))
	s.must(os.Remove(s.path("gone.go")))
	s.expect(s.open(Options{}), ".gitignore", ".goshawkignore", "build/deep/tracked.go", "new.go", "node_modules/m/i.js", "target/t.rs", "x.gen", "z/.hg/fixture")
}

func TestDependenciesAreLeftOutWithoutGit(t *testing.T) {
	s := newSandbox(t, "b/.goshawkignore", "!node_modules/\n")
	s.touch("a/node_modules/x.js", "b/node_modules/x.js", "env/pyvenv.cfg", "env/lib/x.py", "target/CACHEDIR.TAG", ".svn/entries", "build/b.c")
	s.expect(s.open(Options{}), "b/.goshawkignore", "b/node_modules/x.js", "build/b.c")
}

func TestRootBelowTheGitRoot(t *testing.T) {
	s := newSandbox(t, ".gitignore", "*.log\n/svc/api/out/\n/scratch/\n/all/*\n")
	s.touch("svc/api/tracked.log", "svc/api/main.go")
	s.commit("all")
	s.touch("svc/api/new.log", "svc/api/out/o.go", "scratch/p/a.go", "scratch/p/node_modules/m.js", "all/b.go")
	s.expect(s.in("svc/api").open(Options{}), "main.go", "tracked.log")
	s.expect(s.in("scratch/p").open(Options{}), "a.go")
	s.expect(s.in("all").open(Options{}), "b.go")
}

func TestSubmodulesAreInAndWorktreesOut(t *testing.T) {
	library := newSandbox(t, ".gitignore", "*.o\n", "lib.log", "", "kept.o", "")
	library.commit("library")
	s := newSandbox(t, ".gitignore", "*.log\n", "kept.log", "")
	s.commit("first")
	s.git("worktree", "add", "-q", "trees/other")
	s.git("submodule", "add", "-q", library.root, "lib")
	s.touch("lib/new.o", "trees/other/new.log")
	f := s.open(Options{})
	s.expect(f, ".gitignore", ".gitmodules", "kept.log", "lib/.gitignore", "lib/kept.o", "lib/lib.log")
	s.contains(f.Explain("trees/other/kept.log").Reason, "another git worktree")
	s.expect(s.in("trees/other").open(Options{}), ".gitignore", "kept.log")
}

func TestListingSaysWhenGitCannotHelp(t *testing.T) {
	for cause, variable := range map[string][2]string{
		"git is not installed": {"PATH", ""},
		"safe.directory":       {"GIT_TEST_ASSUME_DIFFERENT_OWNER", "1"},
	} {
		t.Run(cause, func(t *testing.T) {
			s := newSandbox(t, ".gitignore", "*.log\n", "a.go", "", "a.log", "", "node_modules/m.js", "")
			s.commit("all")
			t.Setenv(variable[0], variable[1])
			f := s.open(Options{})
			s.expect(f, ".gitignore", "a.go")
			s.contains(strings.Join(s.list(f).Notes, "\n"), cause)
		})
	}
}

func TestCancelledListLeavesNoTrace(t *testing.T) {
	s := newSandbox(t, "a/b.go", "")
	f := s.open(Options{Watch: true})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := f.List(ctx)
	s.contains(err, "canceled")
	s.expect(f, "a/b.go")
}

func pick(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }

func randomPath(random *rand.Rand) string {
	var file string
	for range random.IntN(4) {
		file += pick(random, "a/", "b/", "a.b/", "build/")
	}
	return file + pick(random, "x.go", "y.go", "x.log", "ab", "a b", "B.c", ".x", "#x", "x.o.d")
}

func randomRules(random *rand.Rand) string {
	var rules string
	for range random.IntN(5) {
		rules += pick(random, "", "", "", "!") + pick(random, "", "", "", "/", "**/", "a/", "*/", "[ab]/", "a/**/") +
			pick(random, "a", "b", "build", "*", "**", "*.go", "x.*", "?.go", "[xy].go", "*.[a-c]", "a*", ".*", `\#x`, `a\ b`, "*.o.*", "[!x]*", "b.c") +
			pick(random, "", "", "", "/", "/*", "/**", " ") + "\n"
	}
	return rules
}

func TestListingEqualsGitsOnRandomRules(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	s := newSandbox(t)
	for range 8 {
		s.touch(randomPath(random))
	}
	s.commit("some")
	for range 120 {
		s.touch(randomPath(random))
	}
	lone := rand.New(rand.NewPCG(3, 4))
	for round := range 150 {
		files := []string{".git/info/exclude", "", ".gitignore", "", "a/.gitignore", "", "a/b/.gitignore", "", "build/.gitignore", ""}
		for i := 1; i < len(files); i += 2 {
			files[i] = randomRules(random)
		}
		s.write(files...)
		if round == 120 {
			s.git("config", "core.ignoreCase", "true")
		}
		want := strings.Split(strings.TrimSuffix(s.git("ls-files", "-z", "--cached", "--others", "--exclude-standard"), "\x00"), "\x00")
		slices.Sort(want)
		file := randomPath(lone)
		if _, listed := slices.BinarySearch(want, file); s.open(Options{}).ListsAlone(t.Context(), file) != listed {
			t.Errorf("alone, %s is not judged as git judges it", file)
		}
		if s.expect(s.open(Options{}), want...); t.Failed() {
			t.Fatalf("round %d, rules %q", round, files)
		}
	}
}

func TestExplainNamesTheRule(t *testing.T) {
	s := newSandbox(t, ".gitignore", "# output\nout/\n", ".goshawkignore", "*.snap\n")
	s.touch("src/Main.go", "out/deep/x.go", "src/a.snap", "node_modules/m.js", "gen.go")
	s.must(os.Symlink("src", s.path("link")))
	f := s.open(Options{Ignore: []string{"gen.go"}})
	for file, want := range map[string]Explanation{
		"src/Main.go":       {},
		"src":               {IsFolder: true},
		"out/deep/x.go":     {Standing: Excluded, Reason: `"out/" (.gitignore:2)`},
		"src/a.snap":        {Standing: Excluded, Reason: `"*.snap" (.goshawkignore:1)`},
		"gen.go":            {Standing: Excluded, Reason: "the ignore setting"},
		"node_modules/m.js": {Standing: Excluded, Reason: "dependency folder"},
		"link/Main.go":      {Standing: Excluded, Reason: "symbolic link"},
		"../x":              {Standing: Excluded, Reason: "outside"},
		"src/mian.go":       {Standing: Missing, Reason: "did you mean src/Main.go?"},
		"scr/Main.go":       {Standing: Missing, Reason: "did you mean src/Main.go?"},
	} {
		got := f.Explain(file)
		if got.Standing != want.Standing || got.IsFolder != want.IsFolder || !strings.Contains(got.Reason, want.Reason) {
			t.Errorf("%s: got %+v, want %+v", file, got, want)
		}
	}
}

func TestCleanPath(t *testing.T) {
	s := newSandbox(t, "real/a/b.go", "")
	s.must(os.Symlink("real", s.path("alias")))
	root := s.path("real")
	for given, want := range map[string]string{
		"a/b.go": "a/b.go", "./a//b.go": "a/b.go", `a\b.go`: "a/b.go", "a/../c/": "c", ".": "", "": "", root: "",
		root + "/a/b.go": "a/b.go", s.path("alias/a/b.go"): "a/b.go", "file://" + root + "/a%20b.go": "a b.go",
	} {
		if got, err := CleanPath(root, given); got != want || err != nil {
			t.Errorf("%q gave %q, %v; want %q", given, got, err, want)
		}
	}
	for _, given := range []string{"..", "a/../../x", `..\x`, s.path("other"), root + "2/x", root + "/../x", `C:\x`} {
		_, err := CleanPath(root, given)
		s.contains(err, "outside the project")
	}
}

func TestRoleOf(t *testing.T) {
	for file, want := range map[string]Role{
		"net/http/server.go": 0, "src/latest.py": 0, "src/Contest.java": 0, "src/main/java/com/example/docs/App.java": 0,
		"a_test.go": Test, "tests/util.py": Test, "web/a.spec.ts": Test, "src/test/java/A.java": Test, "App.Tests/A.cs": Test,
		"lib/ATest.php": Test, "t/basic.t": Test, "vendor/x/a_test.go": Vendored | Test,
		"web/kit-v4.7.9.js": Vendored, "web/step-2.js": 0,
		"api/a.pb.go": Generated, "yarn.lock": Generated, "README.md": Docs, "docs/conf.py": Docs, "examples/a.rs": Example,
	} {
		if got := RoleOf(file); got != want {
			t.Errorf("%s has roles %05b, want %05b", file, got, want)
		}
	}
}

// BenchmarkSweep lists the folder that SOURCE_BENCH_ROOT names.
func BenchmarkSweep(b *testing.B) {
	f := openBenchRoot(b, false)
	for b.Loop() {
		if _, err := f.List(b.Context()); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkWatchedList(b *testing.B) {
	f := openBenchRoot(b, true)
	listing, err := f.List(b.Context())
	if err != nil {
		b.Fatal(err)
	}
	b.Run("untouched", func(b *testing.B) {
		for b.Loop() {
			_, _ = f.List(b.Context())
		}
	})
	b.Run("touched", func(b *testing.B) {
		for b.Loop() {
			// Closing a file that was open for writing is an event, and changes nothing.
			if file, err := os.OpenFile(f.absolute(listing.Entries[len(listing.Entries)/2].Path), os.O_WRONLY, 0); err == nil {
				_ = file.Close()
			}
			_, _ = f.List(b.Context())
		}
	})
	b.Run("read", func(b *testing.B) {
		buf := make([]byte, DefaultMaxFileSize)
		for i := 0; b.Loop(); i++ {
			_, _ = f.Read(listing.Entries[i*37%len(listing.Entries)].Path, buf)
		}
	})
}

func openBenchRoot(b *testing.B, watch bool) *Folder {
	root := os.Getenv("SOURCE_BENCH_ROOT")
	if root == "" {
		b.Skip("SOURCE_BENCH_ROOT is not set")
	}
	f, err := OpenFolder(root, Options{Watch: watch})
	if err != nil {
		b.Fatal(err)
	}
	return f
}

func TestOneQuestionListsOnce(t *testing.T) {
	s := newSandbox(t, "a", "a")
	f := s.open(Options{})
	asked := AskedAt(s.Context(), time.Now().Add(-time.Second))
	first, err := f.List(asked)
	s.must(err)
	s.touch("b")
	if again, err := f.List(asked); again != first || err != nil {
		t.Errorf("the question listed the files again: %v", err)
	}
	s.expect(f, "a", "b")
}

func TestAFolderThatIsTakenBackKeepsItsFiles(t *testing.T) {
	s := newSandbox(t, ".gitignore", "out/\n*.log\n!keep.log\n/*.txt", "a/.gitignore", "!out/")
	s.touch("a/out/x.log", "a/out/keep.log", "a/out/y.txt", "b/out/y.txt")
	s.expect(s.open(Options{}), ".gitignore", "a/.gitignore", "a/out/keep.log", "a/out/y.txt")
}
