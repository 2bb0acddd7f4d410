package e2e

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"
)

// editAtRandom checks after every change, with no pause, that a running server knows of it.
func editAtRandom(s sandbox, steps int, search func(pattern string) string) {
	random := rand.New(rand.NewPCG(1, 2))
	functions := map[string]string{} // by path
	anyPath := func() string { return fmt.Sprintf("d%d/e%d/f%d.go", random.IntN(3), random.IntN(2), random.IntN(3)) }
	for step := range steps {
		switch path, choice := anyPath(), random.IntN(10); {
		case functions[path] != "" && choice < 2:
			s.check(os.Remove(filepath.Join(s.root, path)))
			delete(functions, path)
		case functions[path] != "" && choice < 4:
			to, moved := anyPath(), functions[path]
			s.check(os.MkdirAll(filepath.Dir(filepath.Join(s.root, to)), 0o755))
			s.check(os.Rename(filepath.Join(s.root, path), filepath.Join(s.root, to)))
			delete(functions, path)
			functions[to] = moved
		case choice == 4:
			s.check(os.RemoveAll(filepath.Join(s.root, path[:2])))
			maps.DeleteFunc(functions, func(other, _ string) bool { return other[:2] == path[:2] })
		default:
			// Every version has the same size, so that only its content tells it apart.
			functions[path] = fmt.Sprintf("func Probe%04d() {}", step)
			s.write(path, "package p\n"+functions[path]+"\n")
		}
		var want strings.Builder
		for _, path := range slices.Sorted(maps.Keys(functions)) {
			fmt.Fprintf(&want, "%s:2:%s\n", path, functions[path])
		}
		if got := search("func Probe"); got != want.String() {
			s.Fatalf("after step %d the answer is\n%swant\n%s", step, got, &want)
		}
	}
}

func TestARunningServerIsNeverStale(t *testing.T) {
	for _, watch := range []string{"true", "false"} {
		t.Run("watch="+watch, func(t *testing.T) {
			s := newSandbox(t)
			server := s.command(binary, "serve")
			server.Env = append(server.Env, "GOSHAWK_WATCH="+watch)
			session := s.connect(server)
			editAtRandom(s, 150, func(pattern string) string { return s.search(session, pattern) })
		})
	}
}

func TestARunningServerFollowsRulesAndSettings(t *testing.T) {
	s := newSandbox(t)
	s.write("a.txt", "needle\n")
	s.write("b.txt", "needle\n")
	session := s.serve()
	for _, step := range []struct{ file, text, want string }{
		{".gitignore", "", "a.txt:1:needle\nb.txt:1:needle\n"},
		{".gitignore", "a.txt\n", "b.txt:1:needle\n"},
		{"goshawk.toml", `ignore = ["b.txt"]`, ""},
		{".gitignore", "", "a.txt:1:needle\n"},
	} {
		s.write(step.file, step.text)
		if got := s.search(session, "needle"); got != step.want {
			t.Errorf("with %s as %q, found %q, want %q", step.file, step.text, got, step.want)
		}
	}
}

func TestManyProcessesShareOneIndex(t *testing.T) {
	s := newSandbox(t)
	for i := range 200 {
		s.write(fmt.Sprintf("p%d/f%d.go", i%7, i), fmt.Sprintf("package p\nfunc Shared%d() {}\n", i))
	}
	first, second := s.serve(), s.serve()
	var group errgroup.Group
	for process := range 8 {
		group.Go(func() error {
			for round := range 3 {
				path := fmt.Sprintf("own%d.go", process)
				line := fmt.Sprintf("func Own%dRound%d() {}", process, round)
				if err := os.WriteFile(filepath.Join(s.root, path), []byte("package p\n"+line+"\n"), 0o644); err != nil {
					return err
				}
				out, err := s.command(binary, "grep", "--json", fmt.Sprintf("Own%dRound", process)).CombinedOutput()
				if got, _ := matchLines(out); err != nil || got != path+":2:"+line+"\n" {
					return fmt.Errorf("process %d, round %d: error %v, output %s", process, round, err, out) //nolint:errorlint // It may be nil.
				}
			}
			return nil
		})
	}
	for range 10 {
		if a, b := s.search(first, "Shared"), s.search(second, "Shared"); a != b || strings.Count(a, "\n") != 200 {
			t.Errorf("the servers found %d and %d lines, want 200", strings.Count(a, "\n"), strings.Count(b, "\n"))
		}
	}
	s.check(group.Wait())
	if got := s.search(first, "Round2"); strings.Count(got, "\n") != 8 {
		t.Errorf("the last edits are not all there:\n%s", got)
	}
}

// filesHolding returns the files under dir that hold some text.
func filesHolding(s sandbox, dir, text string) (found []string) {
	s.check(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		if strings.Contains(strings.ToLower(string(content)), text) {
			found = append(found, path)
		}
		return err
	}))
	return found
}

func TestNothingLeavesTheMachineOrComesFromOutsideTheRoot(t *testing.T) {
	s := newSandbox(t)
	const secret = "zanzibarcanary"
	var requests atomic.Int32
	proxy := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer proxy.Close()

	s.write("../outside/private.go", "package outside\nfunc Private() {} // "+secret+"\n")
	s.write("inside/public.go", "package inside\nfunc Public() {}\n")
	s.write(".env", "PASSWORD="+secret+"\n")
	s.write(".gitignore", "ignored.go\n")
	s.write("ignored.go", "package p // "+secret+"\n")
	s.write("id_rsa", "-----BEGIN OPENSSH PRIVATE KEY-----\n"+secret+"\n-----END OPENSSH PRIVATE KEY-----\n")
	s.check(os.Symlink("../outside", filepath.Join(s.root, "door")))
	s.check(os.Symlink("../../outside/private.go", filepath.Join(s.root, "inside", "private.go")))

	server := s.command(binary, "serve", "--tool-profile", "all")
	server.Env = append(server.Env, "HTTP_PROXY="+proxy.URL, "HTTPS_PROXY="+proxy.URL)
	session := s.connect(server)
	ask := func(tool string, arguments object) {
		if text, _ := s.call(session, tool, arguments); strings.Contains(text, secret) {
			t.Errorf("%s %v gave away:\n%s", tool, arguments, text)
		}
	}
	if text, ok := s.call(session, "read", object{"path": "inside/public.go"}); !ok {
		t.Fatal(text)
	}
	ask("search_code", object{"pattern": secret[:8], "mode": "full"})
	ask("locate", object{"query": "private password " + secret[:8], "mode": "deep", "include_source": true})
	ask("search_code", object{"pattern": secret[:8], "project": "../outside"})
	ask("search_code", object{"pattern": secret[:8], "project": "door"})

	random := rand.New(rand.NewPCG(5, 5))
	starts := []string{"", "./", s.root + "/", "file://" + s.root + "/", s.dir + "/"}
	steps := []string{"..", ".", "inside", "door", "outside", "project", ""}
	ends := []string{"private.go", "outside/private.go", ".env", "ignored.go", "id_rsa"}
	for range 400 {
		path := starts[random.IntN(len(starts))]
		for range random.IntN(4) {
			path += steps[random.IntN(len(steps))] + []string{"/", "/", `\`}[random.IntN(3)]
		}
		ask("read", object{"path": path + ends[random.IntN(len(ends))]})
	}
	if found := filesHolding(s, filepath.Join(s.dir, "cache"), secret); found != nil {
		t.Errorf("the secret is in the index: %v", found)
	}
	if n := requests.Load(); n > 0 {
		t.Errorf("the server made %d requests", n)
	}
}
