package install

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const referenceHead = `# Clients

Generated from the table in ` + "`internal/install` by `go test ./internal/install -update`" + `.
These are the places that [install](install.md) uses when no variable of the client's moves them.
A variable stands for a file that must exist. ` + "`--dry-run`" + ` shows every file.

| Name | Client | Server entry | Also | With --project |
|---|---|---|---|---|
`

func TestReference(t *testing.T) {
	s := newSandbox(t)
	s.optIn()
	page := referenceHead
	for _, c := range slices.SortedFunc(slices.Values(Clients()), func(a, b Client) int { return strings.Compare(a.Name, b.Name) }) {
		var also []string
		for name, has := range map[string]bool{"instructions": c.instructions != "", "skill": c.skills != "", "agents": c.agents.dir != "", "hooks": c.hooks.file != ""} {
			if has {
				also = append(also, name)
			}
		}
		slices.Sort(also)
		page += fmt.Sprintf("| `%s` | %s | %s | %s | %s |\n", c.Name, c.Title, s.serverFiles(c), strings.Join(also, ", "), strings.ReplaceAll("`"+c.project+"`", "``", ""))
	}
	page = regexp.MustCompile(`~/([A-Z]+)\.json`).ReplaceAllString(s.abbreviated(page), "$$GOSHAWK_${1}_CONFIG_PATH")
	wantFile(t, "../../docs/clients.md", page)
}

func (s *sandbox) serverFiles(c Client) string {
	if !c.HasServer() {
		return "none: it is told of the command line"
	}
	var usual string
	var cells []string
	for _, system := range [][2]string{{"linux", ""}, {"darwin", "macOS: "}, {"windows", "Windows: "}} {
		s.OS = system[0]
		if files := strings.Join(s.within(c).paths(c.server.file), "`, `"); files != usual {
			if cells = append(cells, system[1]+"`"+files+"`"); s.OS == "linux" {
				usual = files
			}
		}
	}
	return strings.Join(cells, "<br>")
}

func wantFile(t *testing.T, path, text string) {
	t.Helper()
	if *update {
		_ = os.WriteFile(path, []byte(text), 0o644)
	}
	if want, err := os.ReadFile(path); err != nil || string(want) != text {
		t.Errorf("%s differs (-update rewrites it); got:\n%s", path, text)
	}
}
