//go:build integration

// Package clients runs the real coding agents against what install writes. The suite
// .ci/suites/clients gives it a network with only loopback; each test has a home of its own.
package clients

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

type user struct {
	*testing.T
	home, repo string
	// env is all that a program gets besides HOME.
	env []string
}

func newUser(t *testing.T) *user {
	t.Parallel()
	interfaces, err := net.Interfaces()
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			t.Fatalf("%s is up; run .ci/suites/clients, which leaves only loopback", i.Name)
		}
	}
	dir := t.TempDir()
	u := &user{T: t, home: filepath.Join(dir, "home"), repo: filepath.Join(dir, "repo")}
	u.must(err)
	u.must(os.Mkdir(u.home, 0o700))
	u.write(filepath.Join(u.repo, "upload.go"), "package shop\n\nfunc RetryUpload() {}\n")
	return u
}

func (u *user) must(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

func (u *user) write(path, text string) {
	u.must(os.MkdirAll(filepath.Dir(path), 0o700))
	u.must(os.WriteFile(path, []byte(text), 0o600))
}

func (u *user) command(words ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(u.Context(), 150*time.Second)
	u.Cleanup(cancel)
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Dir, command.Env, command.WaitDelay = u.repo, append([]string{"HOME=" + u.home}, u.env...), 5*time.Second
	return command
}

func (u *user) run(words ...string) string {
	u.Helper()
	out, err := u.command(words...).CombinedOutput()
	if err != nil {
		u.Fatalf("%q: %v\n%s", words, err, out)
	}
	return string(out)
}

func (u *user) goshawk(words ...string) {
	u.run(append([]string{os.Getenv("E2E_BINARY")}, words...)...)
}

func (u *user) want(text string, patterns ...string) {
	u.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(text) {
			u.Errorf("no %s in:\n%.3000s", pattern, text)
		}
	}
}

// installed finds a program of the clients' packages. A pattern stands for the platform.
func (u *user) installed(pattern string) string {
	matches, err := filepath.Glob(filepath.Join(os.Getenv("CLIENT_PACKAGES"), pattern))
	if u.must(err); len(matches) == 0 {
		u.Fatalf("%s is not installed", pattern)
	}
	return matches[0]
}

// claude returns the program, for a user who has trusted the project's folder.
func (u *user) claude() string {
	u.write(filepath.Join(u.home, ".claude.json"), `{"projects": {`+strconv.Quote(u.repo)+`: {"hasTrustDialogAccepted": true}}}`)
	return u.installed("@anthropic-ai/claude-code-linux-*/claude")
}

// gemini is like claude.
func (u *user) gemini() string {
	u.write(filepath.Join(u.home, ".gemini/trustedFolders.json"), `{`+strconv.Quote(u.repo)+`: "TRUST_FOLDER"}`)
	return u.installed(".bin/gemini")
}

// listsOnlyWhileInstalled checks a client's list, and again after uninstalling from the settings as that client left them.
func (u *user) listsOnlyWhileInstalled(client, pattern string, program ...string) {
	list := slices.Concat(program, []string{"mcp", "list"})
	u.want(u.run(list...), pattern)
	u.goshawk("uninstall", "--client", client, "--yes")
	u.want(u.run(list...), "No MCP servers")
}

func TestClaudeCode(t *testing.T) {
	u := newUser(t)
	claude := u.claude()
	u.goshawk("install", "--hooks", "--yes")
	u.listsOnlyWhileInstalled("claude-code", `goshawk: .* Connected`, claude)
}

func TestCodex(t *testing.T) {
	u := newUser(t)
	codex := u.installed("@openai/codex/bin/codex.js")
	u.goshawk("install", "--client", "codex", "--hooks", "--yes")
	u.want(u.askCodex(codex, "mcpServerStatus/list", "hooks/list", "skills/list"), `"trace_path"`, `hook nested SubagentStart`, `skills/goshawk/SKILL.md`)
	u.listsOnlyWhileInstalled("codex", `goshawk .* serve .* enabled`, "node", codex)
}

// askCodex goes through the server for editors, which connects to MCP servers as "mcp list" does not.
func (u *user) askCodex(codex string, methods ...string) (answers string) {
	command := u.command("node", codex, "app-server")
	in, inErr := command.StdinPipe()
	out, outErr := command.StdoutPipe()
	u.must(errors.Join(inErr, outErr, command.Start()))
	fmt.Fprintln(in, `{"id":0,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}`)
	for i, method := range methods {
		fmt.Fprintf(in, `{"id":%d,"method":%q,"params":{}}`+"\n", i+1, method)
	}
	for lines, left := bufio.NewReader(out), len(methods)+1; left > 0; {
		line, err := lines.ReadString('\n')
		if u.must(err); strings.HasPrefix(line, `{"id":`) {
			answers, left = answers+line, left-1
		}
	}
	u.must(errors.Join(in.Close(), command.Wait()))
	return answers
}

func TestGeminiCLI(t *testing.T) {
	u := newUser(t)
	u.goshawk("install", "--client", "gemini-cli", "--hooks", "--yes")
	u.listsOnlyWhileInstalled("gemini-cli", `goshawk: .* Connected`, "node", u.gemini())
}

func TestOpenCode(t *testing.T) {
	u := newUser(t)
	opencode := u.installed("opencode-linux-*/bin/opencode")
	u.goshawk("install", "--client", "opencode", "--hooks", "--yes")
	u.want(u.run(opencode, "agent", "list"), `goshawk \(subagent\)`, `goshawk-scout \(subagent\)`, `goshawk-auditor \(subagent\)`)
	u.listsOnlyWhileInstalled("opencode", `goshawk \S*connected`, opencode)
}
