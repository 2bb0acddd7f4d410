package source

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// TestMain keeps the user's git configuration out of the tests.
func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "home")
	if err != nil {
		panic(err)
	}
	for name, value := range map[string]string{"HOME": home, "XDG_CONFIG_HOME": "", "GIT_CONFIG_NOSYSTEM": "1"} {
		_ = os.Setenv(name, value)
	}
	code := m.Run()
	_ = os.RemoveAll(home)
	os.Exit(code)
}

// sandbox is a folder that a test fills.
type sandbox struct {
	*testing.T
	root string
}

func newSandbox(t *testing.T, pathsAndTexts ...string) sandbox {
	s := sandbox{t, t.TempDir()}
	s.write(pathsAndTexts...)
	return s
}

func (s sandbox) path(file string) string { return filepath.Join(s.root, file) }

func (s sandbox) in(folder string) sandbox { return sandbox{s.T, s.path(folder)} }

func (s sandbox) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s sandbox) write(pathsAndTexts ...string) {
	s.Helper()
	for pair := range slices.Chunk(pathsAndTexts, 2) {
		s.must(os.MkdirAll(filepath.Dir(s.path(pair[0])), 0o755))
		s.must(os.WriteFile(s.path(pair[0]), []byte(pair[1]), 0o644))
	}
}

func (s sandbox) touch(files ...string) {
	s.Helper()
	for _, file := range files {
		s.write(file, file+"\n")
	}
}

func (s sandbox) git(args ...string) string {
	s.Helper()
	identity := []string{"-C", s.root, "-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "init.defaultBranch=main", "-c", "protocol.file.allow=always"}
	out, err := exec.Command("git", append(identity, args...)...).CombinedOutput()
	if err != nil {
		s.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return string(out)
}

// commit records every file, ignored or not.
func (s sandbox) commit(subject string) {
	s.Helper()
	s.git("init", "-q")
	s.git("add", "-Af")
	s.git("commit", "-qm", subject)
}

func (s sandbox) open(opts Options) *Folder {
	s.Helper()
	f, err := OpenFolder(s.root, opts)
	s.must(err)
	s.Cleanup(func() { _ = f.Close() })
	return f
}

func (s sandbox) list(f *Folder) *Listing {
	s.Helper()
	listing, err := f.List(s.Context())
	s.must(err)
	return listing
}

func pathsOf(listing *Listing) (paths []string) {
	for _, e := range listing.Entries {
		paths = append(paths, e.Path)
	}
	return paths
}

func (s sandbox) expect(f *Folder, want ...string) {
	s.Helper()
	if got := pathsOf(s.list(f)); !slices.Equal(got, want) {
		s.Errorf("listed %q\n  want %q", got, want)
	}
}

func (s sandbox) contains(got any, want string) {
	s.Helper()
	text, ok := got.(string)
	if err, isError := got.(error); isError {
		text, ok = err.Error(), true
	}
	if !ok || !strings.Contains(text, want) {
		s.Errorf("got %v, want it to say %q", got, want)
	}
}
