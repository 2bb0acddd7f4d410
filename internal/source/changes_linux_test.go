package source

import (
	"os"
	"os/exec"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestASlowGitDoesNotHoldUpListing(t *testing.T) {
	s, bin := newSandbox(t, "a", "text"), newSandbox(t)
	s.commit("first")
	s.write("a", "edited")
	git, err := exec.LookPath("git")
	s.must(err)
	// "git status" waits until the gate has been opened and closed.
	s.must(unix.Mkfifo(bin.path("gate"), 0o600))
	bin.write("git", "#!/bin/sh\ncase \"$*\" in *--porcelain*) cat '"+bin.path("gate")+"';; esac\nexec '"+git+"' \"$@\"\n")
	s.must(os.Chmod(bin.path("git"), 0o755))
	t.Setenv("PATH", bin.root+":"+os.Getenv("PATH"))

	f, compared, listed := s.open(Options{}), make(chan error), make(chan error, 1)
	go func() {
		_, err := f.Changes(t.Context(), Base{})
		compared <- err
	}()
	gate, err := os.OpenFile(bin.path("gate"), os.O_WRONLY, 0)
	s.must(err)
	go func() {
		_, err := f.List(t.Context())
		listed <- err
	}()
	select {
	case err = <-listed:
	case <-time.After(gitTimeout / 2):
		t.Error("List waits for git")
	}
	s.must(gate.Close())
	s.must(<-compared)
	s.must(err)
}
