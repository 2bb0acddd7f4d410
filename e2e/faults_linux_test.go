package e2e

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestAServerOutOfWatchesIsNeverStale(t *testing.T) {
	s := newSandbox(t)
	// The limit belongs to a user namespace of this one process.
	limited := []string{"--user", "--map-root-user", "sh", "-c", `echo 2 >/proc/sys/user/max_inotify_watches && exec "$@"`, "sh"}
	if out, err := s.command("unshare", append(limited, "true")...).CombinedOutput(); err != nil {
		t.Skipf("no user namespaces here: %v: %s", err, out)
	}
	session := s.connect(s.command("unshare", append(limited, binary, "serve", "--tool-profile", "all")...))
	editAtRandom(s, 60, func(pattern string) string { return s.search(session, pattern) })
	if text, _ := s.call(session, "index_status", nil); !strings.Contains(text, "watches") {
		t.Errorf("the status does not name the cause:\n%s", text)
	}
}

// statFields returns those of /proc/PID/stat after the command's name: state, parent, ...
func statFields(pid int) []string {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
}

// busyChild returns a child of the process that has run for a while, or zero.
func busyChild(parent int) int {
	const userTicks = 11
	dirs, _ := filepath.Glob("/proc/[0-9]*")
	for _, dir := range dirs {
		pid, _ := strconv.Atoi(filepath.Base(dir))
		if fields := statFields(pid); len(fields) > userTicks && fields[1] == strconv.Itoa(parent) {
			if ticks, _ := strconv.Atoi(fields[userTicks]); ticks >= 3 {
				return pid
			}
		}
	}
	return 0
}

func TestAParserKilledMidFileLosesNothing(t *testing.T) {
	s := newSandbox(t)
	const files = 24
	for i := range files {
		s.write(fmt.Sprintf("m%d.rb", i), fmt.Sprintf("def marker_%d()\n", i)+strings.Repeat("    total = add(total, [1, 2, 3])\n", 6000)+"end\n")
	}
	index := s.command(binary, "index")
	s.check(index.Start())
	ended := make(chan error, 1)
	go func() { ended <- index.Wait() }()
	parser := 0
	for ; parser == 0 && len(ended) == 0; time.Sleep(time.Millisecond) {
		parser = busyChild(index.Process.Pid)
	}
	if parser == 0 {
		t.Fatalf("indexing ended (%v) and no parser process was seen", <-ended)
	}
	s.check(syscall.Kill(parser, syscall.SIGKILL))
	s.check(<-ended)
	if got := s.search(s.serve(), "def marker_"); strings.Count(got, "\n") != files {
		t.Errorf("want a match in each of %d files, got:\n%s", files, got)
	}
}

func TestTheServerEndsWithItsParent(t *testing.T) {
	s := newSandbox(t)
	input, keepOpen, err := os.Pipe()
	s.check(err)
	defer keepOpen.Close()
	output, serverOutput, err := os.Pipe()
	s.check(err)
	parent := s.command("sh", "-c", `exec 3<&0; goshawk serve <&3 & wait`)
	parent.Stdin, parent.Stdout = input, serverOutput
	s.check(parent.Start())
	s.check(serverOutput.Close())
	s.check(output.SetReadDeadline(time.Now().Add(time.Minute)))

	fmt.Fprintln(keepOpen, `{"jsonrpc":"2.0","id":1,"method":"ping"}`)
	answers := bufio.NewReader(output)
	_, err = answers.ReadString('\n')
	s.check(err)
	s.check(parent.Process.Kill())
	_ = parent.Wait()
	if _, err := io.ReadAll(answers); err != nil {
		t.Errorf("the server's output stayed open: %v", err)
	}
}

// Otherwise it would write its facts, in its format, into the index of the build that replaced it.
func TestAnIdleServerKeepsToItsOwnIndexAfterAnUpgrade(t *testing.T) {
	s := newSandbox(t)
	s.write("a.txt", "text\n")
	installed := filepath.Join(s.dir, "goshawk")
	s.check(os.Link(binary, installed))
	server := s.connect(s.command(installed, "serve"))
	s.check(os.Remove(installed))
	s.check(os.WriteFile(installed, []byte("another build"), 0o755))
	s.search(server, "text")
	s.search(s.serve(), "text")
	if manifests, _ := filepath.Glob(filepath.Join(s.dir, "cache/indexes/*/*/manifest")); len(manifests) != 1 {
		t.Errorf("one build made these indexes: %q", manifests)
	}
}
