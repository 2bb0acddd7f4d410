package settings

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the reference in docs/settings.md")

const (
	referencePage    = "../../docs/settings.md"
	referenceHeading = "\n## Every key\n\n"
	regenerate       = "go test ./internal/settings -run Reference -update"
)

// referenceSections holds the opening of each section, by its first key.
var referenceSections = map[string]string{
	"ignore":        "A project\n\nA project's own file may set only these. See also [Adding a language](language-rows.md).",
	"max_file_size": "Indexes and servers\n\nSee [Indexes](indexes.md) and [MCP](mcp.md).",
	"lm_api_base":   "Models\n\nSee [Models](models.md).",
	"llama_server":  "Encoders\n\nSee [Ask](ask.md).",
	"remote":        "Team server\n\nSee [Team server](team.md).",
}

func reference(t *testing.T) string {
	t.Helper()
	defaults, _, err := load(t, "", "")
	if err != nil {
		t.Fatal(err)
	}
	var page strings.Builder
	fmt.Fprintf(&page, "Generated from the table of keys by `%s`.\n", regenerate)
	sections := 0
	for _, k := range keys() {
		if opening, starts := referenceSections[k.name]; starts {
			sections++
			fmt.Fprintf(&page, "\n### %s\n\n| Key | Default | Meaning |\n|---|---|---|\n", opening)
		}
		if k.inProject != (sections == 1) {
			t.Errorf("%s is misplaced: the first section holds the keys that a project may set, and no others", k.name)
		}
		shown := spellDefault(k.get(&defaults))
		if strings.HasSuffix(k.name, "_dir") {
			shown = "[by system](#folders)"
		}
		fmt.Fprintf(&page, "| `%s` | %s | %s |\n", k.name, cmp.Or(shown, "none"), strings.ToUpper(k.help[:1])+k.help[1:])
	}
	if sections != len(referenceSections) {
		t.Error("a section starts at a key that does not exist")
	}
	return page.String()
}

// spellDefault gives a value as one would write it, or "" for an empty one.
func spellDefault(value any) string {
	switch value := value.(type) {
	case int64: // a size
		if value%(1<<30) == 0 {
			return fmt.Sprintf("`%dGB`", value>>30)
		}
		return fmt.Sprintf("`%gMB`", float64(value)/(1<<20))
	case int, bool:
	default:
		if reflect.ValueOf(value).Len() == 0 {
			return ""
		}
	}
	return fmt.Sprintf("`%v`", value)
}

func TestReferenceIsCurrent(t *testing.T) {
	text, err := os.ReadFile(referencePage)
	if err != nil {
		t.Fatal(err)
	}
	prose, _, _ := strings.Cut(string(text), referenceHeading)
	want := prose + referenceHeading + reference(t)
	if *update {
		if err := os.WriteFile(referencePage, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if want != string(text) {
		t.Errorf("docs/settings.md is out of date: run %s", regenerate)
	}
}
