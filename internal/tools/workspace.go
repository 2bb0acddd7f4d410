package tools

import (
	"cmp"
	"fmt"
	"slices"

	"goshawk/internal/index"
	"goshawk/internal/project"
)

func (c *Call) links() project.Links { return project.Links{DataDir: c.host.Settings.DataDir} }

// linkProjects remembers the projects that are to be asked together with this one. Nil leaves them as they are.
func (c *Call) linkProjects(given []string) error {
	root, err := c.Root()
	if err != nil || given == nil {
		return err
	}
	if c.request.Hosted != nil {
		return Usagef("target_projects links folders of one machine, so a team server does not take it")
	}
	given = slices.DeleteFunc(given, func(name string) bool { return name == "" })
	targets, err := c.host.Scope.Targets(root, given, c.request.ClientRoots)
	if err != nil {
		return fmt.Errorf("target_projects: %w", err)
	}
	return c.links().Set(root, targets)
}

// memberRow is one project of a workspace.
type memberRow struct {
	Project string `json:"project"`
	// Path is what the paths of its files start with.
	Path    string `json:"path"`
	Files   int    `json:"files_indexed"`
	Symbols int    `json:"symbols_indexed"`
}

func membersOf(s *index.Snapshot) (rows []memberRow) {
	for i, m := range s.Members() {
		if totals := m.Snapshot.Totals(); i > 0 || totals.Files > 0 {
			rows = append(rows, memberRow{m.Name, cmp.Or(m.Prefix, "./"), totals.Files, totals.Symbols})
		}
	}
	return rows
}

func renderMembers(t *Text, members []memberRow) {
	for _, m := range members {
		t.Linef("%s %s %s %s", Faint("member"), Place(m.Path), Name(m.Project), Faint(fmt.Sprintf("(%d files, %d symbols)", m.Files, m.Symbols)))
	}
}
