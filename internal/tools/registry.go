package tools

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"goshawk/internal/nearest"
	"goshawk/internal/terms"
)

// All returns every tool, in the order of the reference page.
var All = sync.OnceValue(func() []*Tool {
	return []*Tool{
		locateTool(),
		contextSearchTool(),
		askTool(),
		readTool(),
		getCodeSnippetTool(),
		searchCodeTool(),
		searchGraphTool(),
		tracePathTool(),
		queryGraphTool(),
		getGraphSchemaTool(),
		getArchitectureTool(),
		detectChangesTool(),

		recordMemoryTool(),
		searchMemoryTool(),
		manageADRTool(),
		ingestTracesTool(),

		checkIndexCoverageTool(),
		indexRepositoryTool(),
		indexStatusTool(),
		listProjectsTool(),
		deleteProjectTool(),

		setupWorkspaceTool(),
		loginTool(),
		confirmLoginTool(),
	}
})

// Verbs returns the tools that have a verb on the command line. The last of them
// read or write files that the user names, or run for long, so no server offers them.
var Verbs = sync.OnceValue(func() []*Tool {
	verbs := slices.DeleteFunc(slices.Clone(All()), func(t *Tool) bool { return t.Verb.Usage == "" })
	onFiles := []*Tool{exportTool(), importTool(), fetchModelTool(), embedTool()}
	for _, tool := range onFiles {
		tool.Local = true
	}
	return slices.Concat(verbs, onFiles, notesVerbs(), workspaceVerbs())
})

// Profile is an allow-list over the registry.
type Profile struct {
	Name string
	// Terse lists tools by their summaries alone, to spare the agent's context.
	Terse bool
	// listedAs gives the name under which the profile lists a tool, or "" if it does not.
	listedAs func(*Tool) string
	// unlisted are arguments that it accepts and does not show.
	unlisted func(*Tool, Param) bool
}

// Profiles returns the profiles. The first is the default.
func Profiles() []Profile {
	return []Profile{
		{Name: "core", Terse: true, listedAs: only("locate", "read", "search_code", "search_graph", "trace_path", "query_graph",
			"get_architecture", "detect_changes", "check_index_coverage", "record_memory", "search_memory")},
		{Name: "scout", listedAs: only("locate", "read", "search_graph", "trace_path", "get_architecture",
			"index_status", "check_index_coverage")},
		{Name: "analysis", listedAs: where(func(t *Tool) bool { return t.Effect == ReadOnly })},
		{Name: "all", listedAs: where(func(*Tool) bool { return true })},
		{Name: "harpyja", listedAs: func(t *Tool) string {
			return map[string]string{"locate": "harpyja_locate", "read": "harpyja_read", "index_repository": "harpyja_index"}[t.Name]
		}},
	}
}

func only(names ...string) func(*Tool) string {
	return where(func(t *Tool) bool { return slices.Contains(names, t.Name) })
}

func where(allowed func(*Tool) bool) func(*Tool) string {
	return func(t *Tool) string {
		if allowed(t) {
			return t.Name
		}
		return ""
	}
}

// WithRemote returns the profile as a client of a team server has it.
func (p Profile) WithRemote() Profile {
	if own, added := p.listedAs, only("context_search", "setup_workspace", "login", "confirm_login"); p.Name == "core" {
		p.listedAs = func(t *Tool) string { return cmp.Or(own(t), added(t)) }
		// This makes room for the four. The server's instructions name project and format.
		p.unlisted = func(t *Tool, param Param) bool {
			return param.Name == "project" && t.Name != "locate" ||
				slices.Contains([]string{"format", "csv", "risk_labels", "include_evidence", "include_connected", "include_superseded",
					"exclude_entry_points", "qn_pattern", "semantic_query", "join"}, param.Name)
		}
	}
	return p
}

// WithoutLocal returns the profile as a team server has it.
func (p Profile) WithoutLocal() Profile {
	own := p.listedAs
	p.listedAs = func(t *Tool) string {
		if t.Local {
			return ""
		}
		return own(t)
	}
	return p
}

// ProfileNames returns the names of the profiles.
func ProfileNames() []string {
	var names []string
	for _, p := range Profiles() {
		names = append(names, p.Name)
	}
	return names
}

// ProfileNamed returns a profile.
func ProfileNamed(name string) (Profile, error) {
	i := slices.Index(ProfileNames(), name)
	if i < 0 {
		return Profile{}, Usagef("there is no tool profile %q; choose from %s", name, strings.Join(ProfileNames(), ", "))
	}
	return Profiles()[i], nil
}

// Tools returns the profile's tools, under the names that it lists them by.
func (p Profile) Tools() []*Tool {
	var listed []*Tool
	for _, tool := range All() {
		if name := p.listedAs(tool); name != "" {
			renamed := *tool
			if renamed.Name = name; p.unlisted != nil {
				renamed.Params = slices.DeleteFunc(slices.Clone(tool.Params), func(param Param) bool { return p.unlisted(tool, param) })
			}
			listed = append(listed, &renamed)
		}
	}
	return listed
}

// Admit returns the name under which the profile lists a tool. One outside it is refused.
func (p Profile) Admit(name string) (string, error) {
	tool, err := Find(name)
	if err != nil {
		return "", err
	}
	listed := p.listedAs(tool)
	if listed != name && (listed == "" || !slices.Contains(tool.OtherNames, name)) {
		return "", Usagef("the tool %s is not in the %s profile; start the server with another --tool-profile, such as all", name, p.Name)
	}
	return listed, nil
}

// Find returns a tool by any name that it has in any profile.
func Find(name string) (*Tool, error) {
	var names []string
	for _, tool := range All() {
		if tool.Name == name || slices.Contains(tool.OtherNames, name) {
			return tool, nil
		}
		names = append(names, tool.Name)
	}
	for _, tool := range All() {
		if name != "" && slices.ContainsFunc(Profiles(), func(p Profile) bool { return p.listedAs(tool) == name }) {
			return tool, nil
		}
	}
	best, _ := nearest.Name(name, names)
	return nil, Usagef("there is no tool %q; the nearest is %q", terms.Clip(name, 80), best)
}
