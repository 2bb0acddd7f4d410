package tools

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite docs/tools.md")

const referencePage = "../../docs/tools.md"

// referenceHead has a tilde for each backquote.
const referenceHead = `# Tools

Generated from the registry by ~go test ./internal/tools -run Reference -update~.
Call a tool over [MCP](mcp.md), by its [verb](cli.md), or with ~goshawk call TOOL JSON~.

## Rules for every tool

- ~project~ is a name or a folder, and is [inferred](cli.md#which-project) if left out. Answers carry ~project~ and ~project_source~.
- Answers are compact text, or JSON with ~format: "json"~. Paths are relative to the root, with ~/~. Lines count from 1 and ranges are inclusive.
- Text stays under 8 KB and 200 lines unless ~limit~ is given above its default or above 200; ~read~ has its own cap. A cut says how much is left and how to get it.
- Lists take ~limit~ and ~offset~, and give ~total~ and ~has_more~.
- ~notes~ names the gaps that bear on the answer. ~complete~ is false while a first index is being built.
- Numbers, booleans, lists and objects may be sent as strings. An unknown argument is an error that names the nearest known one.
`

func reference() string {
	var page strings.Builder
	page.WriteString(referenceHead + "\n| Alias | Stands for |\n|---|---|\n")
	for _, alias := range Aliases {
		fmt.Fprintf(&page, "| ~%s~ | ~%s~ |\n", alias.Name, alias.For)
	}
	page.WriteString("\n## Profiles\n\n| Profile | Tools |\n|---|---|\n")
	for _, profile := range Profiles() {
		var names []string
		for _, tool := range profile.Tools() {
			names = append(names, tool.Name)
		}
		fmt.Fprintf(&page, "| ~%s~ | %s |\n", profile.Name, strings.Join(names, ", "))
	}
	text := strings.ReplaceAll(page.String(), "~", "`")
	for _, tool := range All() {
		text += toolSection(tool)
	}
	return text
}

func toolSection(tool *Tool) string {
	var section strings.Builder
	fmt.Fprintf(&section, "\n## %s\n\n%s\n", tool.Name, strings.TrimSpace(tool.Summary+" "+tool.Details))
	if tool.Verb.Usage != "" {
		fmt.Fprintf(&section, "\nVerb: `goshawk %s`\n", tool.Verb.Line())
	}
	for _, name := range tool.OtherNames {
		fmt.Fprintf(&section, "\nAlso accepted as `%s`.\n", name)
	}
	header := "\n| Argument | Type | Default | Meaning |\n|---|---|---|---|\n"
	for _, p := range tool.Params {
		if p.Name == "format" || p.Name == "project" && !p.Required {
			continue
		}
		if p.Required {
			p.Default = "required"
		}
		if p.Enum != nil {
			p.Help += ": `" + strings.Join(p.Enum, "`, `") + "`"
		}
		if p.Max > 0 {
			p.Help += fmt.Sprintf(" (%d to %d)", p.Min, p.Max)
		}
		fmt.Fprintf(&section, "%s| `%s` | %s | %s | %s |\n", header, p.Name, p.Type, p.Default, strings.NewReplacer("|", `\|`, "*", `\*`).Replace(p.Help))
		header = ""
	}
	return section.String()
}

func TestReferencePageIsCurrent(t *testing.T) {
	if *update {
		if err := os.WriteFile(referencePage, []byte(reference()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if page, err := os.ReadFile(referencePage); err != nil || string(page) != reference() {
		t.Errorf("docs/tools.md is out of date (%v): run go test ./internal/tools -run Reference -update", err)
	}
}
