package install

import (
	"slices"

	"goshawk/internal/configedit"
)

// The shapes of a server's entry.
const (
	plainEntry = `{"command":{program},"args":[{args}]}`
	stdioEntry = `{"type":"stdio","command":{program},"args":[{args}]}`
	wordsEntry = `{"type":"local","command":[{program},{args}]}`
)

func serverAt(file, keys, entry string) server {
	return server{setting: setting{file: file, keys: keys}, entry: entry}
}

func serverList(file, keys, entry string) server {
	return server{setting: setting{file: file, keys: keys}, entry: entry, isItem: true}
}

// mcpServers is what most clients have.
func mcpServers(file string) server { return serverAt(file, "mcpServers", plainEntry) }

// Clients returns the table.
func Clients() []Client { return slices.Concat(terminalClients(), editorClients()) }

func terminalClients() []Client {
	const (
		openCodeFile = "$OPENCODE_CONFIG | ?$D/opencode.jsonc | $D/opencode.json"
		kiloFile     = "?$D/kilo.jsonc | ?$D/kilo.json | $D/kilo.jsonc"
		clawFile     = "$OPENCLAW_CONFIG_PATH | $D/openclaw.json"
		clawSpace    = "$WORKSPACE/AGENTS.md | $OPENCLAW_WORKSPACE_DIR/AGENTS.md | $D/workspace/AGENTS.md"
	)
	return []Client{{
		Name: "claude-code", Title: "Claude Code", dir: "$CLAUDE_CONFIG_DIR | ~/.claude", signs: "$D, ~/.claude.json", commands: "claude",
		server: mcpServers("$CLAUDE_CONFIG_DIR/.claude.json | ~/.claude.json"), project: ".mcp.json",
		skills: "$D/skills", agents: agents{"$D/agents", claudeAgents()},
		hooks: nestedHooks("$D/settings.json", "5", posixShell, "SessionStart", "SubagentStart", "PostToolUse=Grep|Glob|Read"),
	}, {
		Name: "codex", Title: "Codex CLI", dir: "$CODEX_HOME | ~/.codex", commands: "codex",
		server: serverAt("$D/config.toml", "mcp_servers", plainEntry), project: ".codex/config.toml",
		instructions: "?$D/AGENTS.override.md | $D/AGENTS.md", skills: "$D/skills", agents: agents{"$D/agents", codexAgents()},
		hooks: nestedHooks("$D/hooks.json", "5", "", "SessionStart", "SubagentStart"),
	}, {
		Name: "gemini-cli", Title: "Gemini CLI", dir: "$GEMINI_CLI_HOME/.gemini | ~/.gemini", signs: "$D/settings.json", commands: "gemini",
		server: mcpServers("$D/settings.json"), project: ".gemini/settings.json",
		instructions: "$D/GEMINI.md", agents: agents{"$D/agents", geminiAgents()},
		hooks: nestedHooks("$D/settings.json", "5000", powerShell, "SessionStart", "AfterTool=grep_search|read_file"),
	}, {
		// Its hooks are plugins, and with any plugin it waits a minute at each start if npm cannot be reached.
		Name: "opencode", Title: "OpenCode", dir: "$CONFIG/opencode", commands: "opencode",
		server: serverAt(openCodeFile, "mcp", wordsEntry), project: "opencode.json",
		// A new AGENTS.md would hide the user's ~/.claude/CLAUDE.md, which it reads in that one's absence.
		instructions: "$D/goshawk.md", listedIn: setting{file: openCodeFile, keys: "instructions"},
		skills: "$D/skills", agents: agents{"$D/agents", openCodeAgents()},
	}, {
		Name: "aider", Title: "Aider", signs: "~/.aider.conf.yml, ~/.aider", commands: "aider",
		instructions: "~/CONVENTIONS.md", listedIn: setting{file: "~/.aider.conf.yml", keys: "read"},
	}, {
		Name: "kilocode", Title: "KiloCode", dir: "$CONFIG/kilo", commands: "kilo",
		server:       serverAt(kiloFile, "mcp", wordsEntry),
		instructions: "$D/rules/goshawk.md", listedIn: setting{file: kiloFile, keys: "instructions"}, agents: agents{"$D/agents", openCodeAgents()},
	}, {
		Name: "augment", Title: "Augment and Auggie", dir: "~/.augment", commands: "auggie",
		server:       mcpServers("$D/settings.json"),
		instructions: "$D/rules/goshawk.md", agents: agents{"$D/agents", handOverAgents("")},
		hooks: nestedHooks("$D/settings.json", "5000", "", "SessionStart", "PostToolUse=view").throughScripts("$D/hooks"),
	}, {
		Name: "openclaw", Title: "OpenClaw", commands: "openclaw",
		dir:       "$OPENCLAW_STATE_DIR | $OPENCLAW_HOME/.openclaw-$OPENCLAW_PROFILE | $OPENCLAW_HOME/.openclaw | ~/.openclaw-$OPENCLAW_PROFILE | ~/.openclaw",
		variables: map[string]setting{"WORKSPACE": {clawFile, "agents/defaults/workspace", configedit.JSON5}},
		server:    server{setting: setting{clawFile, "mcp/servers", configedit.JSON5}, entry: plainEntry}, instructions: clawSpace,
	}, {
		Name: "kiro", Title: "Kiro", dir: "$KIRO_HOME | ~/.kiro", commands: "kiro-cli kiro",
		server: mcpServers("$D/settings/mcp.json"), project: ".kiro/settings/mcp.json",
		instructions: "$D/steering/goshawk.md", skills: "$D/skills", agents: agents{"$D/agents", kiroAgents()},
	}, {
		Name: "junie", Title: "Junie", dir: "~/.junie",
		server: mcpServers("$D/mcp/mcp.json"), project: ".junie/mcp/mcp.json",
		skills: "$D/skills", agents: agents{"$D/agents", junieAgents()},
	}, {
		Name: "hermes", Title: "Hermes", dir: "$HERMES_HOME | ~/.hermes", commands: "hermes",
		server: serverAt("$D/config.yaml", "mcp_servers", plainEntry), skills: "$D/skills",
		hooks: hooks{file: "$D/config.yaml", reply: "context", events: []string{"pre_llm_call"}, entry: `{"command":{command},"timeout":5}`},
	}, {
		Name: "openhands", Title: "OpenHands", dir: "~/.openhands", commands: "openhands",
		server: mcpServers("$D/mcp.json"), skills: "~/.agents/skills",
	}, {
		Name: "cline", Title: "Cline", dir: "~/.cline", commands: "cline",
		server:       mcpServers("$D/mcp.json, $CLINE_DATA_DIR/settings/cline_mcp_settings.json | $D/data/settings/cline_mcp_settings.json"),
		instructions: "$D/rules/goshawk.md", skills: "$D/skills",
	}, {
		Name: "warp", Title: "Warp", signs: "~/.warp, $CONFIG/warp-terminal", commands: "oz warp-cli", skills: "~/.agents/skills",
		Advice: "for the MCP tools too, add a server in Warp's settings that runs goshawk serve",
	}, {
		Name: "qwen-code", Title: "Qwen Code", dir: "$QWEN_HOME | ~/.qwen", commands: "qwen",
		server: mcpServers("$D/settings.json"), project: ".qwen/settings.json",
		instructions: "$D/QWEN.md", skills: "$D/skills", agents: agents{"$D/agents", qwenAgents()},
		hooks: nestedHooks("$D/settings.json", "5000", "", "SessionStart", "SubagentStart", "PostToolUse=ReadFile|read_file|grep_search"),
	}, {
		Name: "copilot-cli", Title: "GitHub Copilot CLI", dir: copilotDir, commands: "copilot",
		server:       serverAt("$D/mcp-config.json", "mcpServers", `{"type":"local","command":{program},"args":[{args}],"tools":["*"]}`),
		instructions: "$D/copilot-instructions.md", skills: "$D/skills", agents: agents{"$D/agents", copilotAgents()}, hooks: copilotHooks(),
	}, {
		Name: "factory-droid", Title: "Factory Droid", dir: "~/.factory", commands: "droid",
		server: serverAt("$D/mcp.json", "mcpServers", stdioEntry), project: ".factory/mcp.json",
		instructions: "$D/AGENTS.md", skills: "$D/skills", agents: agents{"$D/droids", factoryAgents()},
		hooks: nestedHooks("$D/hooks.json", "5", "", "SessionStart", "PostToolUse=Grep|Read"),
	}, {
		Name: "crush", Title: "Crush", dir: "$CRUSH_GLOBAL_CONFIG | $CONFIG/crush", commands: "crush",
		server: serverAt("$D/crush.json", "mcp", stdioEntry), project: ".crush.json",
		instructions: "$D/goshawk.md", listedIn: setting{file: "$D/crush.json", keys: "options/context_paths"},
	}, {
		Name: "goose", Title: "Goose", dir: "windows:$APPS/Block/goose/config | $CONFIG/goose", commands: "goose",
		server:       serverAt("$D/config.yaml", "extensions", `{"name":"goshawk","type":"stdio","cmd":{program},"args":[{args}],"enabled":true}`),
		instructions: "$D/.goosehints",
	}, {
		Name: "mistral-vibe", Title: "Mistral Vibe", dir: "$VIBE_HOME | ~/.vibe", commands: "vibe",
		server:       serverList("$D/config.toml", "mcp_servers", `{"name":"goshawk","transport":"stdio","command":{program},"args":[{args}]}`),
		instructions: "$D/AGENTS.md", skills: "$D/skills", agents: agents{"$D", vibeAgents()},
	}, {
		Name: "qoder", Title: "Qoder CLI", dir: "~/.qoder", commands: "qodercli",
		server: mcpServers("$D/settings.json"), skills: "$D/skills", agents: agents{"$D/agents", qoderAgents()},
		hooks: nestedHooks("$D/settings.json", "5", "", "SessionStart", "SubagentStart", "PostToolUse=Grep|Read"),
	}, {
		Name: "kimi-code", Title: "Kimi Code CLI", dir: "$KIMI_CODE_HOME | ~/.kimi-code", commands: "kimi",
		server: mcpServers("$D/mcp.json"), instructions: "$D/AGENTS.md", skills: "$D/skills",
		hooks: hooks{file: "$D/config.toml", reply: "text", events: []string{"UserPromptSubmit"}, entry: `{"event":{event},"command":{command},"timeout":5}`},
	}, {
		Name: "gitlab-duo", Title: "GitLab Duo CLI", commands: "duo",
		dir:    "$GLAB_CONFIG_DIR/duo | windows:$APPS/GitLab/duo | $XDG_CONFIG_HOME/gitlab/duo | ~/.gitlab/duo",
		server: serverAt("$D/mcp.json", "mcpServers", stdioEntry), hooks: nestedHooks("~/.gitlab/duo/hooks.json", "5", "", "SessionStart"),
	}, {
		Name: "rovo-dev", Title: "Rovo Dev CLI", dir: "~/.rovodev", commands: "rovodev",
		variables: map[string]setting{"FILE": {file: "$D/config.yml", keys: "mcp/mcpConfigPath"}},
		server: serverAt("$FILE | ?$D/mcp.json | ?$D/mcp_config.json | $D/mcp.json", "mcpServers",
			`{"command":{program},"args":[{args}],"transport":"stdio"}`),
		instructions: "$D/AGENTS.md", skills: "$D/skills",
		agents: agents{"$D/subagents", handOverAgents("tools:\n  - open_files\n  - expand_code_chunks\n  - expand_folder\n  - grep\n")},
	}, {
		Name: "amp", Title: "Amp", dir: "~/.config/amp", commands: "amp",
		server:       serverAt("~/.config/agents/skills/goshawk/mcp.json", "", plainEntry),
		instructions: "$D/AGENTS.md", skills: "~/.config/agents/skills",
	}, {
		Name: "devin", Title: "Devin CLI", dir: "windows:$APPS/devin | ~/.config/devin", commands: "devin",
		server: mcpServers("$D/config.json"), instructions: "$D/AGENTS.md", skills: "$D/skills",
		hooks: nestedHooks("$D/config.json", "5", "", "SessionStart", "PostCompaction"),
	}, {
		Name: "tabnine", Title: "Tabnine", dir: "~/.tabnine", commands: "tabnine", server: mcpServers("$D/mcp_servers.json"),
	}, {
		Name: "codebuddy", Title: "CodeBuddy Code CLI", dir: "~/.codebuddy", commands: "codebuddy",
		server:       mcpServers("?$D/.mcp.json | ?$D/mcp.json | ?~/.codebuddy.json | $D/.mcp.json"),
		instructions: "$D/CODEBUDDY.md", skills: "$D/skills", agents: agents{"$D/agents", codeBuddyAgents()},
	}, {
		Name: "bob-shell", Title: "IBM Bob Shell", dir: "~/.bob", signs: "$D/mcp_settings.json", commands: "bob",
		server: mcpServers("$D/mcp_settings.json"), instructions: "$D/rules/goshawk.md",
	}, {
		Name: "pochi", Title: "Pochi", dir: "~/.pochi", commands: "pochi",
		server:       serverAt("$D/config.jsonc", "mcp", plainEntry),
		instructions: "$D/README.pochi.md", skills: "$D/skills", agents: agents{"$D/agents", handOverAgents("tools:\n  - readFile\n")},
	}, {
		Name: "pi", Title: "Pi", dir: "$PI_CODING_AGENT_DIR | ~/.pi/agent", commands: "pi",
		// Without this exposure its model reaches the tools only through scripts.
		server: serverAt("$D/mcp.json", "mcpServers", `{"command":{program},"args":[{args}],"exposure":"direct"}`), project: ".pi/mcp.json",
		instructions: "$D/AGENTS.md", skills: "$D/skills",
	}}
}

const copilotDir = "$COPILOT_HOME | ~/.copilot"

func editorClients() []Client {
	const (
		continueFile = "?$GOSHAWK_CONTINUE_CONFIG_PATH | ?~/.continue/config.yaml"
		rooFile      = "?$GOSHAWK_ROO_CONFIG_PATH | ?$APPS/Code/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json"
	)
	return []Client{{
		Name: "zed", Title: "Zed", dir: "windows:$APPS/Zed | darwin:~/.config/zed | $CONFIG/zed",
		server: serverAt("$D/settings.json", "context_servers", plainEntry), project: ".zed/settings.json",
		instructions: "$D/AGENTS.md", skills: "~/.agents/skills",
	}, {
		Name: "antigravity", Title: "Antigravity", dir: "~/.gemini", signs: "$D/config, $D/antigravity", commands: "antigravity",
		server: mcpServers("$D/config/mcp_config.json"), project: ".agents/mcp_config.json", instructions: "$D/GEMINI.md",
	}, {
		Name: "vscode", Title: "VS Code", dir: copilotDir, signs: "$APPS/Code/User",
		server: serverAt("$APPS/Code/User/mcp.json, $APPS/Code/User/profiles/*/mcp.json", "servers", stdioEntry), project: ".vscode/mcp.json",
		skills: "$D/skills", agents: agents{"$D/agents", copilotAgents()}, hooks: copilotHooks(),
	}, {
		Name: "cursor", Title: "Cursor", dir: "~/.cursor", commands: "cursor-agent",
		server: mcpServers("$D/mcp.json"), project: ".cursor/mcp.json",
		skills: "$D/skills", agents: agents{"$D/agents", handOverAgents("model: inherit\nreadonly: true\n")},
	}, {
		Name: "windsurf", Title: "Windsurf", dir: "~/.codeium/windsurf",
		server: mcpServers("$D/mcp_config.json"), instructions: "$D/memories/global_rules.md",
	}, {
		Name: "continue", Title: "Continue", signs: continueFile,
		server: serverList(continueFile, "mcpServers", `{"name":"goshawk","command":{program},"args":[{args}]}`),
	}, {
		Name: "visual-studio", Title: "Visual Studio", commands: "devenv", server: serverAt("windows:~/.mcp.json", "servers", stdioEntry),
	}, {
		Name: "trae", Title: "TRAE", signs: "$GOSHAWK_TRAE_CONFIG_PATH", server: mcpServers("?$GOSHAWK_TRAE_CONFIG_PATH"), project: ".trae/mcp.json",
	}, {
		Name: "roo-code", Title: "Roo Code", signs: rooFile, server: mcpServers(rooFile), project: ".roo/mcp.json",
	}, {
		Name: "amazon-q", Title: "Amazon Q Developer", dir: "~/.aws/amazonq",
		server: mcpServers("?$D/default.json | ?$D/agents/default.json | ?$D/mcp.json | $D/default.json"), project: ".amazonq/mcp.json",
	}, {
		Name: "bob-ide", Title: "IBM Bob IDE", dir: "~/.bob", signs: "$D/mcp.json",
		server: mcpServers("$D/mcp.json"), instructions: "$D/rules/goshawk.md", skills: "$D/skills",
	}, {
		Name: "cody", Title: "Sourcegraph Cody", signs: "$GOSHAWK_CODY_CONFIG_PATH",
		server: serverAt("?$GOSHAWK_CODY_CONFIG_PATH", "cody.mcpServers", plainEntry),
	}, {
		Name: "claude-desktop", Title: "Claude Desktop", dir: "$APPS/Claude", server: mcpServers("$D/claude_desktop_config.json"),
	}, {
		Name: "aria", Title: "Aria", signs: "$GOSHAWK_ARIA_CONFIG_PATH", server: mcpServers("?$GOSHAWK_ARIA_CONFIG_PATH"), project: ".Aria/mcp.json",
	}}
}
