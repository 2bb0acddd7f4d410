//go:build integration

package models

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// user has nothing but the binary and llama-server.
type user struct {
	*testing.T
	home, root string
}

func (u user) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(u.Context(), os.Getenv("E2E_BINARY"), args...)
	command.Dir, command.Stderr = u.root, u.Output()
	command.Env = []string{"HOME=" + u.home, "PATH=" + filepath.Dir(os.Getenv("E2E_LLAMA_SERVER")),
		"GOSHAWK_EMBED_THREADS=1", "MKL_NUM_THREADS=1", "OMP_NUM_THREADS=1", "GOSHAWK_LM_HTTP_TIMEOUT_S=600"}
	for _, name := range []string{"HF_ENDPOINT", "HTTPS_PROXY", "SSL_CERT_FILE"} {
		command.Env = append(command.Env, name+"="+os.Getenv(name))
	}
	return command
}

func (u user) run(args ...string) []byte {
	u.Helper()
	out, err := u.command(args...).Output()
	check(u.T, err)
	return out
}

func (u user) write(name, text string) {
	check(u.T, os.WriteFile(filepath.Join(u.root, name), []byte(text), 0o600))
}

// ask returns the lane and the first citation's symbol.
func (u user) ask(question string) string {
	u.Helper()
	var got struct {
		Lane, Remedy string
		Citations    []struct{ Symbol string }
	}
	check(u.T, json.Unmarshal(u.run("ask", "--json", question), &got))
	if u.Log(got); len(got.Citations) == 0 {
		return got.Lane
	}
	return got.Lane + " " + got.Citations[0].Symbol
}

// encoders returns the processes that were given this user's weights: a keeper and its server.
func (u user) encoders() (pids []int) {
	commands, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range commands {
		if command, _ := os.ReadFile(path); strings.Contains(string(command), "--model\x00"+u.home) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			pids = append(pids, pid)
		}
	}
	return pids
}

func (u user) wantNoEncoders() {
	u.Helper()
	for deadline := time.Now().Add(time.Minute); len(u.encoders()) > 0; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			u.Fatalf("the processes %v were left behind", u.encoders())
		}
	}
}

func TestFetchEmbedAsk(t *testing.T) {
	t.Parallel()
	u := user{t, t.TempDir(), t.TempDir()}
	u.write("a.py", "def f1(a, b):\n    while b:\n        a, b = b, a % b\n    return a\n")
	u.write("b.py", "def f2(s):\n    return s == s[::-1]\n")
	u.write("c.py", "def f3(u):\n    return urllib.request.urlopen(u).read()\n")
	if got := u.ask("greatest common divisor"); !strings.HasPrefix(got, "built-in") || strings.HasSuffix(got, "f1") {
		t.Errorf("with no encoder, got %q", got)
	}

	var fetched struct{ Path string }
	check(t, json.Unmarshal(u.run("fetch-model", "--json"), &fetched))
	// A machine with no network takes the file that this one fetched.
	u.home = t.TempDir()
	u.run("fetch-model", "--from", filepath.Dir(fetched.Path))
	if out := u.run("embed"); !strings.HasPrefix(string(out), "3 passages") {
		t.Errorf("embed printed %s", out)
	}
	// No question shares a word with its answer, and the last answer is an edit.
	u.write("d.py", "def f4(c):\n    return c * 9 / 5 + 32\n")
	for question, want := range map[string]string{"greatest common divisor": "f1", "download a web page": "f3", "celsius to fahrenheit": "f4"} {
		if got := u.ask(question); got != "local "+want {
			t.Errorf("%q gave %q, want %s", question, got, want)
		}
	}
	if left := u.encoders(); len(left) > 0 {
		t.Errorf("the commands left %v", left)
	}

	for _, keeperToo := range []bool{false, true} {
		server := u.command("serve", "--tool-profile", "all")
		session, err := mcp.NewClient(&mcp.Implementation{Name: "e2e"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: server}, nil)
		check(t, err)
		_, err = session.CallTool(t.Context(), &mcp.CallToolParams{Name: "ask", Arguments: map[string]any{"query": "palindrome"}})
		check(t, err)
		running := u.encoders()
		if len(running) != 2 {
			t.Fatalf("a server keeps the processes %v", running)
		}
		for _, pid := range running {
			if status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)); keeperToo && strings.Contains(string(status), fmt.Sprintf("PPid:\t%d\n", server.Process.Pid)) {
				check(t, syscall.Kill(pid, syscall.SIGKILL))
			}
		}
		check(t, server.Process.Kill())
		u.wantNoEncoders()
		_ = session.Close() // it reports the kill
	}
}
