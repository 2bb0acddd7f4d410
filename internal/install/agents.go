package install

import (
	"path/filepath"
	"slices"
	"strings"

	"goshawk/internal/configedit"
	"goshawk/internal/guidance"
)

// agents is the folder of a client's sub-agents, and how it wants them written.
type agents struct {
	dir     string
	dialect dialect
}

type dialect struct {
	// files are templates, by path below the folder.
	files map[string]string
	// tool is the template of each of {tools}, and separator goes between them.
	tool, separator string
	servers         agentServers
}

// agentServers says which server a sub-agent talks to.
type agentServers uint8

const (
	// shared is the client's one server, so the agent can have only tools of the default profile.
	shared agentServers = iota
	// inDefinition is one with the agent's profile, which its own file starts.
	inDefinition
	// inSettings is one with the agent's profile, beside the client's own.
	inSettings
	// handOver is none: the calling agent passes on the results.
	handOver
)

const defaultProfile = "core"

func serverFor(agent guidance.Agent) string {
	if agent.Profile == defaultProfile {
		return serverName
	}
	return serverName + "-" + agent.Profile
}

func profileArguments(agent guidance.Agent) []string {
	return []string{"--tool-profile", agent.Profile}
}

func (a agents) parts(m Machine) (parts []part) {
	for _, dir := range m.paths(a.dir) {
		for _, agent := range guidance.Agents() {
			fill := a.dialect.replacer(m, agent)
			for file, text := range a.dialect.files {
				parts = append(parts, part{File: filepath.Join(dir, fill.Replace(file)), Text: fill.Replace(text)})
			}
		}
	}
	return parts
}

func (d dialect) replacer(m Machine, agent guidance.Agent) *strings.Replacer {
	server := serverFor(agent)
	if d.servers == shared {
		server = serverName
	}
	var tools []string
	for _, tool := range m.Tools[agent.Profile] {
		if d.servers != shared || slices.Contains(m.Tools[defaultProfile], tool) {
			tools = append(tools, strings.NewReplacer("{server}", server, "{tool}", tool).Replace(d.tool))
		}
	}
	brief := agent.Brief(d.servers == handOver)
	return m.launch(profileArguments(agent),
		"{name}", agent.Name, "{title}", agent.Title, "{server}", server, "{tools}", strings.Join(tools, d.separator),
		"{description}", configedit.Quote(agent.Description(d.servers == handOver)), "{brief}", brief, "{quoted brief}", configedit.Quote(brief))
}

// markdown is a dialect whose files have these fields in their front matter, besides a name and a description.
func markdown(fields, tool, separator string, servers agentServers) dialect {
	return dialect{map[string]string{"{name}.md": "---\nname: {name}\ndescription: {description}\n" + fields + "---\n\n{brief}"}, tool, separator, servers}
}

const (
	claudeTool = "mcp__{server}__{tool}"
	listItem   = "\n  - "
)

func handOverAgents(fields string) dialect { return markdown(fields, "", "", handOver) }

func claudeAgents() dialect {
	return markdown(`tools: Read, Grep, Glob, {tools}
mcpServers:
  - {server}:
      type: stdio
      command: {program}
      args: [{args}]
permissionMode: plan
skills:
  - goshawk
`, claudeTool, ", ", inDefinition)
}

func geminiAgents() dialect {
	return markdown("kind: local\ntools:\n  - read_file\n  - grep_search\n  - {tools}\n", "mcp_{server}_{tool}", listItem, shared)
}

func qwenAgents() dialect {
	return markdown("model: inherit\napprovalMode: plan\ntools:\n  - read_file\n  - grep_search\n  - glob\n  - list_directory\n  - {tools}\n",
		claudeTool, listItem, shared)
}

func junieAgents() dialect {
	return markdown(`tools: ["Read", "Grep", "Glob"]`+"\n"+`mcpServers: ["{server}"]`+"\n", "", "", inSettings)
}

func qoderAgents() dialect {
	return markdown("tools: Read, Grep, Glob, {tools}\nmcpServers:\n  - {server}\n", claudeTool, ", ", shared)
}

func codeBuddyAgents() dialect {
	return markdown("tools: Read, Grep, Glob, {tools}\nmodel: inherit\npermissionMode: plan\nskills: goshawk\n", claudeTool, ", ", shared)
}

// factoryAgents names no mcpServers, which would expose every tool.
func factoryAgents() dialect {
	return markdown("model: inherit\n"+`tools: ["Read", "LS", "Grep", "Glob", {tools}]`+"\n", `"`+claudeTool+`"`, ", ", shared)
}

func copilotAgents() dialect {
	d := markdown("tools:\n  - read\n  - search\n  - {tools}\n", "{server}/{tool}", listItem, shared)
	d.files = map[string]string{"{name}.agent.md": d.files["{name}.md"]}
	return d
}

func openCodeAgents() dialect {
	return dialect{map[string]string{"{name}.md": `---
description: {description}
mode: subagent
permission:
  "*": deny
  read: allow
  grep: allow
  glob: allow
  {tools}
---

{brief}`}, "{server}_{tool}: allow", "\n  ", shared}
}

func codexAgents() dialect {
	return dialect{map[string]string{"{name}.toml": `name = "{name}"
description = {description}
sandbox_mode = "read-only"
developer_instructions = """
{brief}"""

[mcp_servers.goshawk]
command = {program}
args = [{args}]
enabled_tools = [{tools}]
`}, `"{tool}"`, ", ", inDefinition}
}

func kiroAgents() dialect {
	return dialect{map[string]string{"{name}.json": `{
  "name": "{name}",
  "description": {description},
  "prompt": {quoted brief},
  "tools": ["read", "grep", "glob", {tools}],
  "includeMcpJson": false,
  "mcpServers": {"goshawk": {"command": {program}, "args": [{args}]}}
}
`}, `"@goshawk/{tool}"`, ", ", inDefinition}
}

func vibeAgents() dialect {
	return dialect{map[string]string{"prompts/{name}.md": "{brief}", "agents/{name}.toml": `agent_type = "subagent"
display_name = "{title}"
description = {description}
safety = "safe"
system_prompt_id = "{name}"
enabled_tools = ["read_file", "grep", {tools}]
`}, `"{server}_{tool}"`, ", ", shared}
}
