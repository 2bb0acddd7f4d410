//go:build linux

// Package team tests the team server, its workers and its clients through the built binary. Without
// the integration tag it runs the embedded set-up; with it, the same tests also run on PostgreSQL and S3.
package team

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	// The test cache must know that the results depend on the product's code.
	_ "goshawk/internal/cli"
)

var binary = os.Getenv("E2E_BINARY")

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "goshawk-team-")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if binary == "" {
		binary = filepath.Join(dir, "goshawk")
		if out, err := exec.Command("go", "build", "-pgo=off", "-o", binary, "../../cmd/goshawk").CombinedOutput(); err != nil {
			panic(fmt.Sprintf("%v: %s", err, out))
		}
	}
	defer stopServices()
	m.Run()
}

type object = map[string]any

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// want fails unless text holds each of some parts, or lacks it if it starts with "!".
func want(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if absent, negated := strings.CutPrefix(part, "!"); strings.Contains(text, absent) == negated {
			t.Fatalf("want %q in:\n%.3000s", part, text)
		}
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}

// machine is a home of its own, with some settings.
type machine struct {
	t   *testing.T
	dir string
	env []string
}

func newMachine(t *testing.T, settings ...string) machine {
	dir := t.TempDir()
	return machine{t, dir, []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + filepath.Join(dir, "home"),
		"GOSHAWK_CACHE_DIR=" + filepath.Join(dir, "cache"), "GOSHAWK_DATA_DIR=" + filepath.Join(dir, "data"), "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	}}.with(settings...)
}

// with adds settings, each as key=value.
func (m machine) with(settings ...string) machine {
	m.env = slices.Clone(m.env)
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		m.env = append(m.env, "GOSHAWK_"+strings.ToUpper(key)+"="+value)
	}
	return m
}

func (m machine) command(dir, program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir, command.Env = dir, m.env
	return command
}

// try runs the binary, and returns its output with its complaints after it if it fails.
func (m machine) try(dir string, args ...string) (string, error) {
	var complaints strings.Builder
	command := m.command(dir, binary, args...)
	command.Stderr = &complaints
	out, err := command.Output()
	if err != nil {
		return string(out) + complaints.String(), fmt.Errorf("goshawk %v: %w: %s", args, err, &complaints)
	}
	return strings.TrimSpace(string(out)), nil
}

func (m machine) run(args ...string) string {
	m.t.Helper()
	out, err := m.try(m.dir, args...)
	check(m.t, err)
	return out
}

// process is one that a test has started, and ends with the test.
type process struct {
	*exec.Cmd
	logFile string
	out     *bufio.Reader
}

func start(t *testing.T, command *exec.Cmd) *process {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	check(t, err)
	defer log.Close()
	out, err := command.StdoutPipe()
	check(t, err)
	command.Stderr = log
	check(t, command.Start())
	p := &process{command, log.Name(), bufio.NewReader(out)}
	t.Cleanup(func() {
		_ = p.stop(syscall.SIGKILL)
		if log := p.log(); t.Failed() {
			t.Logf("%v said:\n%s", command.Args, log[max(0, len(log)-3000):])
		}
	})
	return p
}

func (p *process) log() string {
	content, _ := os.ReadFile(p.logFile)
	return string(content)
}

func (p *process) stop(signal os.Signal) error {
	_ = p.Process.Signal(signal)
	return p.Wait()
}

// team is a running server, as its operator has it.
type team struct {
	machine
	settings []string
	server   *process
	url      string
}

// onEach runs a test on every set-up.
func onEach(t *testing.T, test func(*testing.T, *team), settings ...string) {
	t.Parallel()
	t.Run("embedded", func(t *testing.T) {
		t.Parallel()
		test(t, newTeam(t, settings...))
	})
	onScaledOut(t, test, settings)
}

func newTeam(t *testing.T, settings ...string) *team {
	settings = append([]string{"team_rate=10000"}, settings...)
	tm := &team{machine: newMachine(t, settings...), settings: settings}
	tm.serve("0")
	return tm
}

func (tm *team) serve(port string) {
	tm.t.Helper()
	tm.server = start(tm.t, tm.command(tm.dir, binary, "serve", "--http", "--team", "--tool-profile", "all", "--port", port))
	line, err := tm.server.out.ReadString('\n')
	check(tm.t, err)
	tm.url = strings.TrimSuffix(line, "/mcp\n")
}

func (tm *team) port() string { return tm.url[strings.LastIndex(tm.url, ":")+1:] }

func (tm *team) token(name string, flags ...string) string {
	tm.t.Helper()
	return tm.run(append([]string{"team", "token", name}, flags...)...)
}

func (tm *team) waitForIndexes() {
	tm.t.Helper()
	eventually(tm.t, "every workspace has a stored index", func() bool { return !strings.Contains(tm.run("team", "workspaces", "--json"), `"indexed":false`) })
}

// request sends bytes as they are, and anything else as JSON.
func (tm *team) request(method, path, token string, body any) (*http.Response, string) {
	tm.t.Helper()
	content, raw := body.([]byte)
	if !raw {
		content = []byte(encode(body))
	}
	request, err := http.NewRequest(method, tm.url+path, bytes.NewReader(content))
	check(tm.t, err)
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := http.DefaultClient.Do(request)
	check(tm.t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	check(tm.t, err)
	return response, string(answer)
}

// expect returns the answer to a request, which must have a status.
func (tm *team) expect(status int, method, path, token string, body any) string {
	tm.t.Helper()
	response, answer := tm.request(method, path, token, body) //nolint:bodyclose // It has been read and closed.
	if response.StatusCode != status {
		tm.t.Fatalf("%s %s: got %s, want %d: %s", method, path, response.Status, status, answer)
	}
	return answer
}

func encode(value any) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v: %s", err, text)
	}
	return value
}
