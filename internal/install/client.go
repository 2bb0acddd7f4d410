// Package install wires Goshawk into coding agents, and out again. A row of the
// client table gives the parts that a client gets: entries of its settings,
// sections of its instructions and whole files. A [Plan] makes the changes in
// memory first. It touches only parts that it can tell are its own, and keeps
// a record from which removing them restores each file's bytes.
package install

import (
	"path/filepath"
	"slices"
	"strings"

	"goshawk/internal/configedit"
	"goshawk/internal/guidance"
)

const serverName = "goshawk"

// Client is a row of the table. Its places are written as [Machine.paths] reads them.
type Client struct {
	Name, Title string
	// Advice is what the user must still do by hand.
	Advice string

	// dir is $D in the other places.
	dir string
	// signs are places, and commands programs, that show that the client is there. The sign is dir unless given.
	signs, commands string
	// variables are further ones for its places, which the client's own settings define.
	variables map[string]setting

	server server
	// project is the file in a repository that takes the server's entry.
	project string
	// instructions are files to add a section to. If the client reads one only once a list names it, listedIn is that list.
	instructions string
	listedIn     setting
	skills       string
	agents       agents
	hooks        hooks
}

// setting is a key of a file. Keys are separated by "/".
type setting struct {
	file, keys string
	// format is that of the file's extension unless given.
	format configedit.Format
}

func (s setting) place(file string, more ...string) configedit.Place {
	format := s.format
	if format == "" {
		format = formatOf(file)
	}
	return configedit.Place{Format: format, Keys: append(strings.FieldsFunc(s.keys, func(r rune) bool { return r == '/' }), more...)}
}

func formatOf(file string) configedit.Format {
	switch filepath.Ext(file) {
	case ".toml":
		return configedit.TOML
	case ".yaml", ".yml":
		return configedit.YAML
	}
	return configedit.JSON
}

// server is where a client keeps its MCP servers.
type server struct {
	setting
	// entry is JSON with {program} and {args}.
	entry string
	// isItem is set if the servers are a list, in which each has a name.
	isItem bool
}

// HasServer reports whether the client is given the MCP server, rather than instructions for the command line.
func (c Client) HasServer() bool { return c.server.entry != "" }

// HasProjectFile reports whether the client can be set up for one repository.
func (c Client) HasProjectFile() bool { return c.project != "" }

// parts returns what the client gets on a machine. It is empty if the client has no place there.
func (c Client) parts(m Machine, withHooks bool) []part {
	if m.Project != "" {
		if c.project == "" {
			return nil
		}
		return []part{c.server.part(m, filepath.Join(m.Project, filepath.FromSlash(c.project)), serverName)}
	}
	m = m.within(c)
	var parts []part
	for _, file := range m.paths(c.server.file) {
		parts = append(parts, c.server.part(m, file, serverName))
		for _, agent := range guidance.Agents() {
			if c.agents.dialect.servers == inSettings && agent.Name != serverName {
				parts = append(parts, c.server.part(m, file, serverFor(agent), profileArguments(agent)...))
			}
		}
	}
	if c.HasServer() && parts == nil {
		return nil
	}
	parts = slices.Concat(parts, c.instructionParts(m), c.agents.parts(m))
	for _, dir := range m.paths(c.skills) {
		parts = append(parts, part{File: filepath.Join(dir, serverName, "SKILL.md"), Text: guidance.Skill(m.shellWord())})
	}
	if withHooks {
		parts = append(parts, c.hooks.parts(m)...)
	}
	return parts
}

func (s server) part(m Machine, file, name string, arguments ...string) part {
	p := part{File: file, Place: s.place(file, name), Text: m.launch(arguments).Replace(s.entry)}
	if s.isItem {
		p.Place = s.place(file)
		p.Mark = `"name":` + configedit.Quote(name)
	}
	return p
}

// launch fills in how a server is started.
func (m Machine) launch(arguments []string, more ...string) *strings.Replacer {
	words := []string{`"serve"`}
	for _, argument := range arguments {
		words = append(words, configedit.Quote(argument))
	}
	return strings.NewReplacer(append(more, "{program}", configedit.Quote(m.Program), "{args}", strings.Join(words, ", "))...)
}

func (c Client) instructionParts(m Machine) (parts []part) {
	text := guidance.ForTools()
	if !c.HasServer() {
		text = guidance.ForShell(m.shellWord())
	}
	for _, file := range m.paths(c.instructions) {
		parts = append(parts, part{File: file, Section: true, Text: text})
		for _, list := range m.paths(c.listedIn.file) {
			item := part{File: list, Place: c.listedIn.place(list), Text: configedit.Quote(file)}
			item.Mark, item.commonplace = item.Text, !strings.Contains(filepath.Base(file), serverName)
			parts = append(parts, item)
		}
	}
	return parts
}
