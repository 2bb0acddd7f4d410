package install

import (
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"goshawk/internal/configedit"
	"goshawk/internal/guidance"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// abbreviated names the prose, which is the same for all clients.
func (s *sandbox) abbreviated(text string) string {
	pairs := []string{s.Home, "~", guidance.Skill(s.shellWord()), "SKILL\n", guidance.ForTools(), "INSTRUCTIONS FOR TOOLS\n"}
	for _, handOver := range []bool{true, false} {
		for _, agent := range guidance.Agents() {
			label := strings.ToUpper(agent.Title)
			if handOver {
				label += " HAND-OVER"
			}
			pairs = append(pairs, agent.Brief(handOver), label+" BRIEF\n", configedit.Quote(agent.Brief(handOver)), `"`+label+` BRIEF"`,
				agent.Description(handOver), label+" DESCRIPTION")
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// checkParses reads a file, or its front matter, as its client would.
func (s *sandbox) checkParses(file, text string) {
	place := configedit.Place{Format: formatOf(file), Keys: []string{"description"}}
	if header, _, found := strings.Cut(text, "\n---\n"); found {
		text, place.Format = header, configedit.YAML
	} else if place.Format == configedit.JSON && !strings.HasPrefix(filepath.Ext(file), ".json") {
		return
	}
	if _, _, err := place.Get(text); err != nil {
		s.Errorf("%s: %v", file, err)
	}
}

// TestGolden holds each client's files on Linux, and how they differ elsewhere.
func TestGolden(t *testing.T) {
	if len(Clients()) != 45 {
		t.Errorf("there are %d clients, and the docs say 45", len(Clients()))
	}
	for _, client := range Clients() {
		t.Run(client.Name, func(t *testing.T) {
			t.Parallel()
			var got strings.Builder
			shown := map[string]bool{}
			for _, system := range []string{"linux", "darwin", "windows", "project"} {
				s := newSandbox(t)
				s.optIn()
				if s.OS = system; system == "project" {
					s.OS, s.Program, s.Project = "linux", "goshawk", filepath.Dir(s.write("repo/README", ""))
				}
				fmt.Fprintf(&got, "==== %s\n%s", system, s.roundTrip(client, shown))
			}
			wantFile(t, filepath.Join("testdata", client.Name+".txt"), got.String())
		})
	}
}

// roundTrip installs and uninstalls a client, and describes its files.
func (s *sandbox) roundTrip(client Client, shown map[string]bool) (description string) {
	before, found := s.state(), s.othersFound(client)
	plan := s.install(client.Name)
	for _, change := range plan.Changes() {
		s.checkParses(change.Path, change.after.text)
		text := s.abbreviated(change.after.text)
		if description += "-- " + s.abbreviated(change.Path) + "\n"; !shown[text] {
			description, shown[text] = description+text, true
		}
	}
	if now := s.othersFound(client); now != found {
		s.Errorf("installing %s changes the clients that seem present from %q to %q", client.Name, found, now)
	}
	installed := s.state()
	s.install(client.Name)
	s.wantState(installed, "after a second install")
	s.uninstall(client.Name)
	s.wantState(before, "after uninstalling")
	return description + s.abbreviated(strings.Join(append(plan.Failures, ""), "\n"))
}

func (s *sandbox) othersFound(client Client) (names string) {
	plan, err := NewPlan(s.Machine)
	s.must(err)
	for _, other := range Clients() {
		if other.Name != client.Name && plan.Found(other) {
			names += other.Name + " "
		}
	}
	return names
}
