package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func (s *sandbox) replace(name, old, now string) {
	s.wantText(s.read(name), old)
	s.write(name, strings.Replace(s.read(name), old, now, 1))
}

func TestAFileThatCannotBeChangedHoldsUpOnlyItsClient(t *testing.T) {
	for text, cause := range map[string]string{
		"[mcp_servers":       "not valid TOML",
		"\xff\xfea\x00=\x00": "UTF-16",
		"mcp_servers = 1\n":  "its mcp_servers is not a set of keys",
		"# locked\n":         "read-only",
	} {
		s := newSandbox(t)
		if file := s.write(".codex/config.toml", text); cause == "read-only" {
			s.must(os.Chmod(file, 0o444))
		}
		before := s.state()
		s.wantText(strings.Join(s.install("codex", "cursor").Failures, ""), "config.toml was left alone", cause)
		s.wantText(s.read(".cursor/mcp.json"), "goshawk")
		s.uninstall("cursor")
		s.wantState(before, "after the failure")
	}
}

func TestWhatTheUserWroteOrEditedStays(t *testing.T) {
	s := newSandbox(t)
	const own = `{"mcpServers": {"goshawk": {"command": "goshawk", "args": ["serve", "--tool-profile", "all"]}}}`
	s.write(".cursor/mcp.json", own)
	s.wantText(strings.Join(s.install("cursor").Notes, ""), "kept mcpServers.goshawk in")
	s.replace(".cursor/agents/goshawk.md", "inherit", "fast")
	s.install("cursor")
	s.wantText(strings.Join(s.uninstall("cursor").Notes, ""), "agents/goshawk.md")
	s.wantText(s.read(".cursor/agents/goshawk.md"), "fast")
	if s.read(".cursor/mcp.json") != own || exists(s.path(".cursor/agents/goshawk-scout.md")) {
		t.Errorf("what is left: %q", s.state())
	}
}

func TestLaterEditsSurvive(t *testing.T) {
	s := newSandbox(t)
	s.install("codex", "tabnine")
	s.write(".codex/config.toml", "model = 'x'\n"+s.read(".codex/config.toml")+"\n[mcp_servers.goshawk.env]\nA = 'b'\n\n[later]\n")
	s.write(".codex/AGENTS.md", s.read(".codex/AGENTS.md")+"Later.\n")
	s.replace(".tabnine/mcp_servers.json", `"mcpServers": {`, `"mcpServers": {"later": {},`)
	s.Program = "/new/goshawk"
	s.install("codex")
	s.wantText(s.read(".codex/config.toml"), "/new/goshawk", "A = 'b'")
	s.uninstall("codex", "tabnine")
	for name, want := range map[string]string{
		".codex/config.toml": "model = 'x'\n\n[later]\n", ".codex/AGENTS.md": "Later.\n",
		".tabnine/mcp_servers.json": "{\n  \"mcpServers\": {\"later\": {}\n  }\n}\n",
	} {
		if got := s.read(name); got != want {
			t.Errorf("%s is %q", name, got)
		}
	}
}

func TestASharedFileStaysForItsLastClient(t *testing.T) {
	s := newSandbox(t)
	s.install("zed", "openhands")
	s.uninstall("zed", "zed", "warp")
	s.wantText(s.read(".agents/skills/goshawk/SKILL.md"), "name: goshawk")
}

func TestUninstallWithoutTheRecord(t *testing.T) {
	s := newSandbox(t)
	const settings = "{\n  \"theme\": \"dark\"\n}\n"
	s.write(".claude/settings.json", settings)
	s.install("claude-code")
	s.must(os.Remove(s.recordFile()))
	s.uninstall("claude-code")
	if s.read(".claude/settings.json") != settings || exists(s.path(".claude.json")) || exists(s.path(".claude/skills/goshawk")) {
		t.Errorf("what is left: %q", s.state())
	}
}

// The record is frozen as its first version wrote it.
func TestFirstRecordStillServes(t *testing.T) {
	s := newSandbox(t)
	file := s.write("old/mcp.json", `{"s":{"a":1,"goshawk":{"command":"/old/name"}}}`)
	s.write("data/goshawk/installed.json", `{"version":1,"folders":[],"hooks":[],"files":{"`+filepath.ToSlash(file)+`":{"existed":true,"start":0,"end":0,"lost":"Cg==",
		"sum":"`+sum(`{"s":{"a":1}}`)+`","parts":[{"format":"JSON","keys":["s","goshawk"],"text":"{\"command\":\"/old/name\"}","owners":["cursor"]}]}}}`)
	if s.uninstall("cursor"); s.read("old/mcp.json") != "\n"+`{"s":{"a":1}}` {
		t.Errorf("what is left: %q", s.state())
	}
}

func TestHardLinksStayJoined(t *testing.T) {
	s := newSandbox(t)
	s.must(os.Link(s.write(".cursor/mcp.json", "{}"), s.path("twin")))
	before := s.state()
	s.install("cursor")
	s.wantText(s.read("twin"), "goshawk")
	s.uninstall("cursor")
	s.wantState(before, "after uninstalling")
}

func TestAFailedWriteInPlaceLeavesTheDraft(t *testing.T) {
	if !exists("/dev/full") {
		t.Skip("this system has no device that is always full")
	}
	s := newSandbox(t)
	draft := s.write("draft", "{}")
	if err := overwrite("/dev/full", "{}", draft); err == nil || !strings.Contains(err.Error(), draft) || !exists(draft) {
		t.Errorf("%v; what is left: %q", err, s.state())
	}
}

func TestAProjectsLinkCannotLeadOutside(t *testing.T) {
	s := newSandbox(t)
	s.Project = filepath.Dir(s.write("repo/README", ""))
	s.must(os.Symlink("../elsewhere", s.path("repo/.cursor")))
	before := s.state()
	s.wantText(strings.Join(s.install("cursor").Failures, ""), "outside")
	s.wantState(before, "after the refusal")
}

func TestPlacesFollowTheClientsSettings(t *testing.T) {
	s := newSandbox(t)
	s.env["CLAUDE_CONFIG_DIR"], s.env["XDG_CONFIG_HOME"] = s.path("c $HOME, | *"), s.path("xdg")
	s.write("xdg/Code/User/profiles/work/settings.json", "{}")
	s.write("xdg/opencode/opencode.jsonc", "// mine\n")
	s.write(".openclaw/openclaw.json", "{agents: {defaults: {workspace: '~/claw'}}}")
	s.install("claude-code", "vscode", "opencode", "openclaw")
	for _, name := range []string{"c $HOME, | */.claude.json", "xdg/Code/User/profiles/work/mcp.json", "xdg/opencode/opencode.jsonc", "claw/AGENTS.md"} {
		s.wantText(s.read(name), "goshawk")
	}
	clear(s.env)
	if s.uninstall("claude-code"); exists(s.path("c $HOME, | *")) {
		t.Error("uninstalling needs the variable that was set for installing")
	}
}

func TestDiffsHideTheUsersValues(t *testing.T) {
	for _, c := range []struct{ client, file, text string }{
		{"gemini-cli", ".gemini/settings.json", "{\n  \"apiKey\": \"hunter2\"\n}\n"},
		{"gemini-cli", ".gemini/settings.json", `{"hooks":{},"a":"\" hunter2","mcpServers":{"a":{"args":["--key=hunter2"]}}} // it's hunter2`},
		{"codex", ".codex/config.toml", "mcp_servers = {a = {key='hunter2'}}"},
		{"codex", ".codex/config.toml", "mcp_servers = {a = {args = ['postgres://me:hunter2@host/goshawk']}}"},
		{"goose", ".config/goose/config.yaml", "extensions: {a: {url: https://me:hunter2@host, key: hunter2==}}\n"},
	} {
		s := newSandbox(t)
		file := s.write(c.file, c.text)
		for _, plan := range []*Plan{s.install(c.client), s.uninstall(c.client)} {
			diff := plan.changes[file].Diff()
			if s.wantText(diff, "--- "+file, `"/opt/my tools/goshawk"`, `["serve"]`, "…"); strings.Contains(diff, "hunter2") {
				t.Errorf("a key is in:\n%s", diff)
			}
		}
	}
}

func TestTheUsersOwnConventionsStayListed(t *testing.T) {
	s := newSandbox(t)
	s.write(".aider.conf.yml", "read: ['"+s.write("CONVENTIONS.md", "Use tabs.\n")+"']\n")
	before := s.state()
	s.uninstall("aider")
	s.wantState(before, "after uninstalling what was never installed")
	s.install("aider")
	s.uninstall("aider")
	s.wantState(before, "after uninstalling")
}

func TestSwitchesAndNumbersSurviveAReinstallAndGoWithTheEntry(t *testing.T) {
	s := newSandbox(t)
	before := s.state()
	s.install("goose", "claude-code")
	s.replace(".config/goose/config.yaml", "enabled: true", "enabled: false")
	s.replace(".claude/settings.json", `"timeout": 5`, `"timeout": 9`)
	s.Program = "/new/goshawk"
	s.install("goose", "claude-code")
	s.wantText(s.read(".config/goose/config.yaml"), "enabled: false", "/new/goshawk")
	s.wantText(s.read(".claude/settings.json"), `"timeout": 9`, "/new/goshawk hook nested SessionStart")
	s.uninstall("goose", "claude-code")
	s.wantState(before, "after uninstalling")
}
