//go:build linux

package team

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// person is a client's machine, with one folder.
type person struct {
	machine
	root string
}

// enrol signs a person in, and gives them an empty folder.
func (tm *team) enrol(name, folder string) person {
	tm.t.Helper()
	p := newPerson(newMachine(tm.t, "remote="+tm.url), folder)
	want(tm.t, p.run("login", tm.run("team", "enrol", name)), "signed in as "+name)
	return p
}

func newPerson(m machine, folder string) person {
	p := person{m, filepath.Join(m.dir, folder)}
	check(m.t, os.Mkdir(p.root, 0o755))
	return p
}

// write takes paths and texts in turn.
func (p person) write(pairs ...string) {
	p.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		path := filepath.Join(p.root, pairs[i])
		check(p.t, os.MkdirAll(filepath.Dir(path), 0o755))
		check(p.t, os.WriteFile(path, []byte(pairs[i+1]), 0o644))
	}
}

func (p person) git(args ...string) {
	p.t.Helper()
	if out, err := p.command(p.root, "git", args...).CombinedOutput(); err != nil {
		p.t.Fatalf("git %v: %v: %s", args, err, out)
	}
}

func (p person) commit(subject string, pairs ...string) {
	p.t.Helper()
	p.write(pairs...)
	p.git("init", "--quiet", "--initial-branch=main")
	p.git("add", "--all")
	p.git("commit", "--quiet", "--allow-empty", "--message", subject)
}

// clone copies another's repository, whose origin is then the same as theirs.
func (p person) clone(from person) {
	p.git("clone", "--quiet", from.root, ".")
	p.git("remote", "remove", "origin")
}

func (p person) tryCall(tool string, arguments object) (string, error) {
	return p.try(p.root, "call", tool, encode(arguments))
}

func (p person) call(tool string, arguments object) string {
	p.t.Helper()
	out, err := p.tryCall(tool, arguments)
	check(p.t, err)
	return out
}

// refused returns the complaint about a call that must fail.
func (p person) refused(tool string, arguments object) string {
	p.t.Helper()
	out, err := p.tryCall(tool, arguments)
	if err == nil {
		p.t.Fatalf("%s was answered: %s", tool, out)
	}
	return out
}

func (p person) grep(pattern string) string {
	p.t.Helper()
	return p.call("search_code", object{"pattern": pattern})
}

type registration struct {
	Workspace string `json:"workspaceId"`
	Files     int    `json:"files_uploaded"`
}

func (p person) setup() registration {
	p.t.Helper()
	return decode[registration](p.t, p.call("setup_workspace", nil))
}

// agent is an MCP client.
type agent struct {
	machine
	session *mcp.ClientSession
}

func (m machine) connect(transport mcp.Transport) agent {
	m.t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "e2e"}, &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}})
	session, err := client.Connect(m.t.Context(), transport, nil)
	check(m.t, err)
	m.t.Cleanup(func() { _ = session.Close() })
	return agent{m, session}
}

func (p person) agent(flags ...string) agent {
	return p.connect(&mcp.CommandTransport{Command: p.command(p.root, binary, append([]string{"serve"}, flags...)...)})
}

// plainAgent knows nothing of Goshawk but an address and a token.
func (tm *team) plainAgent(token string) agent {
	return tm.connect(&mcp.StreamableClientTransport{Endpoint: tm.url + "/mcp", HTTPClient: &http.Client{Transport: bearer(token)}})
}

type bearer string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(r)
}

// ask returns a tool's text, after "error: " if it failed.
func (a agent) ask(tool string, arguments object) string {
	result, err := a.session.CallTool(a.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	switch {
	case err != nil:
		return "error: " + err.Error()
	case result.IsError:
		return "error: " + result.Content[0].(*mcp.TextContent).Text
	}
	return result.Content[0].(*mcp.TextContent).Text
}

// module returns the paths and texts of some Go files, each of which calls the one before.
func module(name string, files int) (pairs []string) {
	pairs = []string{"go.mod", "module " + name + "\n"}
	for i := range files {
		pairs = append(pairs, fmt.Sprintf("step%d.go", i),
			fmt.Sprintf("package %s\n\n// Step%d does one part of %[1]s.\nfunc Step%[2]d() { Step%[3]d() }\n", name, i, max(i-1, 0)))
	}
	return pairs
}

// eachFile visits the regular files under a folder, but for those that vanish meanwhile.
func eachFile(dir string, visit func(path string, info fs.FileInfo)) {
	_ = filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().IsRegular() {
			visit(path, info)
		}
		return nil
	})
}

// received returns all that a server has expanded of what was uploaded.
func (tm *team) received() string {
	var all strings.Builder
	eachFile(filepath.Join(tm.dir, "cache", "team", "server", "packs"), func(path string, _ fs.FileInfo) {
		content, _ := os.ReadFile(path)
		all.Write(content)
	})
	return all.String()
}
