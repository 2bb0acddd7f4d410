package source

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// bothOpeners also runs a test in the way of older kernels and other systems.
func bothOpeners(t *testing.T, test func(*testing.T)) {
	t.Run("openat2", test)
	actual := hasOpenat2
	defer func() { hasOpenat2 = actual }()
	hasOpenat2 = func() bool { return false }
	t.Run("os.Root", test)
}

func TestBadFilesAreNamedSkips(t *testing.T) {
	bothOpeners(t, func(t *testing.T) {
		outside := newSandbox(t, "secret.txt", "outside")
		s := newSandbox(t, "ok.go", "ok", "huge", "", "a.png", "\x89PNG\x00", "id_rsa", "key", "line", strings.Repeat("x", 24<<20))
		s.must(os.Truncate(s.path("huge"), 8<<30))
		s.must(unix.Mkfifo(s.path("pipe"), 0o644))
		s.must(unix.Mkfifo(s.path(".gitignore"), 0o644))
		s.must(os.Symlink("loop", s.path("loop")))
		s.must(os.Symlink(outside.path("secret.txt"), s.path("out")))
		s.must(os.Symlink(outside.root, s.path("outdir")))
		want := map[string]Skip{
			"ok.go": NotSkipped, "line": NotSkipped, "huge": TooLarge, "a.png": Binary, "id_rsa": Secret,
			"pipe": NotRegular, ".gitignore": NotRegular, "loop": Symlink, "out": Symlink, "outdir": Symlink,
		}
		f := s.open(Options{})
		entries := s.list(f).Entries
		if len(entries) != len(want) {
			t.Errorf("listed %v", entries)
		}
		for _, e := range entries {
			text, err := f.Read(e.Path, nil)
			if err != nil || text.Skip != want[e.Path] || text.Stamp != e.Stamp || e.Skip != text.Skip && text.Skip != Binary {
				t.Errorf("%+v read as %v, %v, %v", e, text.Skip, text.Stamp, err)
			}
		}
	})
}

func TestReadStaysInsideTheRoot(t *testing.T) {
	bothOpeners(t, func(t *testing.T) {
		s := newSandbox(t, "outside/f", "outside", "root/swapped/f", "inside", "root/ignored/f", "ignored")
		f := s.in("root").open(Options{})
		s.list(f)
		s.must(os.RemoveAll(s.path("root/swapped")))
		s.must(os.Symlink("../outside", s.path("root/swapped")))
		s.must(os.Symlink("ignored", s.path("root/alias")))
		for file, want := range map[string]error{
			"swapped/f": fs.ErrNotExist, "alias/f": fs.ErrNotExist, "gone": fs.ErrNotExist,
			"../outside/f": ErrOutside, s.path("outside/f"): ErrOutside, "ignored/f\x00x": ErrOutside,
		} {
			if text, err := f.Read(file, nil); !errors.Is(err, want) {
				t.Errorf("%q gave %q, %v", file, text.Bytes, err)
			}
		}
	})
}

func TestReadDoesNotAllocate(t *testing.T) {
	if !hasOpenat2() {
		t.Skip("the kernel lacks openat2")
	}
	f, buf := newSandbox(t, "a/b.go", "package b\r\n").open(Options{}), make([]byte, 100)
	if n := testing.AllocsPerRun(10, func() { _, _ = f.Read("a/b.go", buf) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestRulesAreNotDroppedForLackOfDescriptors(t *testing.T) {
	s := newSandbox(t, ".gitignore", "private\n", "private", "")
	f := s.open(Options{})
	s.expect(f, ".gitignore")
	free, err := open(f.root, "", true)
	s.must(err)
	free.close()
	var limit unix.Rlimit
	s.must(unix.Getrlimit(unix.RLIMIT_NOFILE, &limit))
	// There is room to open the folder, but not its rules too.
	s.must(unix.Setrlimit(unix.RLIMIT_NOFILE, &unix.Rlimit{Cur: uint64(free) + 1, Max: limit.Max}))
	listing, err := f.List(t.Context())
	s.must(unix.Setrlimit(unix.RLIMIT_NOFILE, &limit))
	if err == nil && len(listing.Entries) > 1 {
		t.Errorf("listed %q", pathsOf(listing))
	}
}
