package e2e

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// harms are the ways in which a file is damaged.
var harms = map[string]func(*rand.Rand, []byte) []byte{
	"emptied":   func(*rand.Rand, []byte) []byte { return nil },
	"cut short": func(random *rand.Rand, data []byte) []byte { return data[:random.IntN(max(len(data), 1))] },
	"flipped": func(random *rand.Rand, data []byte) []byte {
		if len(data) == 0 {
			return []byte("noise")
		}
		// One in each stretch, so that some lie where the questions read.
		const stretch = 4 << 10
		for from := 0; from < len(data); from += stretch {
			data[from+random.IntN(min(stretch, len(data)-from))] ^= 1 << random.IntN(8)
		}
		return data
	},
}

// newWorkspaceOfTwo is a bare folder around two projects, one of them large enough to have results kept.
func newWorkspaceOfTwo(t *testing.T) sandbox {
	s := newSandbox(t)
	s.write("goshawk-workspace.toml", `members = ["app", "lib"]`)
	s.write("lib/go.mod", "module example.com/lib\n")
	s.write("lib/money.go", "package lib\n\n// Round gives whole cents.\nfunc Round() {}\n")
	s.write("app/go.mod", "module app\n\nrequire example.com/lib v1.0.0\n")
	s.write("app/main.go", "package main\n\nimport \"example.com/lib\"\n\nfunc main() { pay() }\n\nfunc pay() { lib.Round() }\n")
	for i := range 1000 {
		s.write(fmt.Sprintf("app/notes/%d.txt", i), fmt.Sprintln("note", i))
	}
	return s
}

func (s sandbox) output(args ...string) string {
	s.Helper()
	out, err := s.command(binary, args...).CombinedOutput()
	if err != nil {
		return fmt.Sprintf("%s failed: %v: %s", args[0], err, out)
	}
	return string(out)
}

// storedFiles returns the content of every file in some folders of the sandbox, by path.
func (s sandbox) storedFiles(folders ...string) map[string][]byte {
	files := map[string][]byte{}
	for _, folder := range folders {
		s.check(filepath.WalkDir(filepath.Join(s.dir, folder), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				files[path], err = os.ReadFile(path)
			}
			return err
		}))
	}
	return files
}

// forEachDamage calls check with each stored file harmed in each way, and all the others as they are now.
func (s sandbox) forEachDamage(folder string, check func(what string)) (kinds []string) {
	random, sound := rand.New(rand.NewPCG(1, 2)), s.storedFiles(folder)
	hash := regexp.MustCompile(`[0-9a-f]{16}`)
	for _, victim := range slices.Sorted(maps.Keys(sound)) {
		kinds = append(kinds, hash.ReplaceAllString(filepath.Base(victim), "*"))
		for _, harm := range slices.Sorted(maps.Keys(harms)) {
			s.check(os.RemoveAll(filepath.Join(s.dir, folder)))
			for path, data := range sound {
				if path == victim {
					data = harms[harm](random, slices.Clone(data))
				}
				s.check(os.MkdirAll(filepath.Dir(path), 0o700))
				s.check(os.WriteFile(path, data, 0o600))
			}
			check(victim[len(s.dir):] + " " + harm)
		}
	}
	return kinds
}

func (s sandbox) expectKinds(kinds []string, want ...string) {
	s.Helper()
	for _, kind := range want {
		if !slices.Contains(kinds, kind) {
			s.Errorf("no %s was among the files that were damaged: %q", kind, kinds)
		}
	}
}

func TestDamageToAnyFileOfTheCacheCostsOnlyTime(t *testing.T) {
	s := newWorkspaceOfTwo(t)
	answers := func() string {
		// The trace comes last, as a new manifest sweeps away the edges between members.
		return s.output("grep", "Round") + s.output("locate", "whole cents") + s.output("arch", "--repo", "app") +
			s.output("call", "get_graph_schema", "--repo", "app") + s.output("trace", "Round", "--direction", "inbound")
	}
	want := answers()
	if strings.Contains(want, "failed") || !strings.Contains(want, "app/main.go:7") {
		t.Fatalf("the sound answers are\n%s", want)
	}
	kinds := s.forEachDamage("cache", func(what string) {
		if listed := s.output("projects"); strings.Contains(listed, "failed") {
			t.Errorf("with %s, %s", what, listed)
		}
		if got := answers(); got != want {
			t.Fatalf("with %s, the answers are\n%s\nwant\n%s", what, got, want)
		}
	})
	s.expectKinds(kinds, "manifest", "*.seg", "lock", "root", "cross-links", "tidied")
	if !slices.ContainsFunc(kinds, func(kind string) bool { return kind != "*.seg" && strings.HasPrefix(kind, "*.") }) {
		t.Errorf("no kept result was among the files that were damaged: %q", kinds)
	}
}

func TestADamagedArtifactIsRefusedAndTheIndexStays(t *testing.T) {
	s := newSandbox(t)
	s.write("main.go", "package main\n\nfunc main() { pay() }\n\nfunc pay() {}\n")
	s.output("export")
	want := s.output("trace", "pay")
	if got := s.output("import"); !strings.HasPrefix(got, "imported 1 ") {
		t.Fatalf("the sound artifact gives %s", got)
	}
	refusal := regexp.MustCompile("^import failed: exit status 1: .*(cut short or altered|not an index that)")
	s.forEachDamage(filepath.Join("data", "exports"), func(what string) {
		if got := s.output("import"); !refusal.MatchString(got) {
			t.Errorf("with %s, import says %s", what, got)
		}
		if got := s.output("trace", "pay"); got != want {
			t.Errorf("with %s, the answer is then %s, want %s", what, got, want)
		}
	})
}

func TestADaemonStartsOverDamagedFiles(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a daemon that has just stopped may still hold its files")
	}
	s := newSandbox(t)
	s.write("a.txt", "needle\n")
	session := func() string {
		defer s.output("daemon", "stop")
		s.output("daemon", "start")
		return s.output("grep", "needle") + regexp.MustCompile(`\d+ calls?`).FindString(s.output("daemon", "status"))
	}
	want := session()
	if !strings.HasPrefix(want, "a.txt:1: needle\n1 call") {
		t.Fatalf("the sound daemon gives %s", want)
	}
	s.expectKinds(s.forEachDamage(filepath.Join("data", "run"), func(what string) {
		if got := session(); got != want {
			t.Errorf("with %s, got %s, want %s", what, got, want)
		}
	}), "*.lock", "log")
}
