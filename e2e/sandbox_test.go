package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// sandbox is a project, with a home and a cache of its own.
type sandbox struct {
	*testing.T
	dir, root string
}

func newSandbox(t *testing.T) sandbox {
	t.Parallel()
	dir := t.TempDir()
	s := sandbox{t, dir, filepath.Join(dir, "project")}
	s.check(os.Mkdir(s.root, 0o755))
	return s
}

func (s sandbox) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s sandbox) write(path, text string) {
	s.Helper()
	path = filepath.Join(s.root, path)
	s.check(os.MkdirAll(filepath.Dir(path), 0o755))
	s.check(os.WriteFile(path, []byte(text), 0o644))
}

func (s sandbox) command(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(s.Context(), program, args...)
	command.Dir, command.Env = s.root, environment(s.dir)
	return command
}

// connect starts a server on standard input and output, until the test ends.
func (s sandbox) connect(server *exec.Cmd) *mcp.ClientSession {
	s.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "e2e"}, &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}})
	server.Cancel = nil // closing the session ends it
	session, err := client.Connect(s.Context(), &mcp.CommandTransport{Command: server}, nil)
	s.check(err)
	s.Cleanup(func() { s.check(session.Close()) })
	return session
}

func (s sandbox) serve() *mcp.ClientSession {
	return s.connect(s.command(binary, "serve", "--tool-profile", "all"))
}

type object = map[string]any

// call returns a tool's text, and whether it is an answer and not an error.
func (s sandbox) call(session *mcp.ClientSession, tool string, arguments object) (string, bool) {
	s.Helper()
	result, err := session.CallTool(s.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	s.check(err)
	return result.Content[0].(*mcp.TextContent).Text, !result.IsError
}

// search returns a server's matches as lines of "path:line:text".
func (s sandbox) search(session *mcp.ClientSession, pattern string) string {
	s.Helper()
	text, _ := s.call(session, "search_code", object{"pattern": pattern, "limit": 5000, "format": "json"})
	lines, err := matchLines([]byte(text))
	s.check(err)
	return lines
}

func matchLines(answer []byte) (string, error) {
	var result struct {
		Matches []struct {
			Path, Text string
			Line       int
		}
	}
	if err := json.Unmarshal(answer, &result); err != nil {
		return "", fmt.Errorf("%w: %s", err, answer)
	}
	var lines strings.Builder
	for _, match := range result.Matches {
		fmt.Fprintf(&lines, "%s:%d:%s\n", match.Path, match.Line, match.Text)
	}
	return lines.String(), nil
}
