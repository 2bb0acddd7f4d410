package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"goshawk/internal/project"
)

func listProjectsTool() *Tool {
	return define(Tool{
		Name:    "list_projects",
		Summary: "List the indexed projects, with their folders and sizes.",
		Verb:    Verb{Usage: "projects"},
	}, listProjects)
}

type listProjectsArguments struct {
	Limit  int `arg:"limit,more" default:"50" min:"1" max:"10000" short:"n" help:"most rows to give"`
	Offset int `arg:"offset" help:"rows to pass over"`
}

// KnownProject is a row of list_projects. On a team server its name is a workspace's ID, and its root the repoId.
type KnownProject struct {
	Name string `json:"name"`
	// Label is a workspace's own name.
	Label      string    `json:"label,omitempty"`
	Root       string    `json:"root"`
	State      string    `json:"state"`
	Files      int       `json:"files_indexed"`
	Symbols    int       `json:"symbols_indexed"`
	IndexBytes int       `json:"index_bytes"`
	Updated    time.Time `json:"updated_at,omitzero"`
}

type listProjectsResult struct {
	Projects []KnownProject `json:"projects"`
	Page
	Envelope
}

func listProjects(_ context.Context, c *Call, a *listProjectsArguments) (*listProjectsResult, error) {
	if hosted := c.request.Hosted; hosted != nil {
		rows, page := paged(hosted.Projects, a.Offset, a.Limit)
		return &listProjectsResult{Projects: rows, Page: page}, nil
	}
	scope := c.host.Scope
	roots, page := paged(slices.DeleteFunc(scope.Indexed(), func(root string) bool { return !scope.Shows(root) }), a.Offset, a.Limit)
	r := &listProjectsResult{Projects: make([]KnownProject, len(roots)), Page: page}
	for i, root := range roots {
		stored, ok := project.Stored(c.host.Settings.CacheDir, root)
		r.Projects[i] = KnownProject{project.Name(root), "", root, ready, stored.Files, stored.Symbols, stored.Bytes, stored.Updated}
		if !ok {
			r.Projects[i].State = "unfinished"
		}
	}
	return r, nil
}

func (r *listProjectsResult) Render(t *Text) {
	if r.Total == 0 {
		t.Empty("no project is indexed yet")
	}
	t.List(r.Page, len(r.Projects), func(i int) {
		p := r.Projects[i]
		t.Linef("%s %s %s", Name(strings.TrimSpace(p.Name+" "+p.Label)), Place(p.Root),
			Faint(fmt.Sprintf("(%s, %d files, %d symbols, %s)", p.State, p.Files, p.Symbols, byteSize(p.IndexBytes))))
	})
}

func deleteProjectTool() *Tool {
	tool := define(Tool{
		Name:    "delete_project",
		Summary: "Drop a project's index from the cache. Its source and notes are untouched.",
		Effect:  Destructive,
		Local:   true,
		Verb:    Verb{Usage: "delete PROJECT", Operands: []string{"project"}},
	}, deleteProject)
	which := tool.Param("project")
	which.Required, which.Help = true, "name or folder of the project"
	return tool
}

type deleteProjectResult struct {
	Deleted bool   `json:"deleted"`
	Root    string `json:"root"`
	Envelope
}

func deleteProject(_ context.Context, c *Call, _ *struct{}) (*deleteProjectResult, error) {
	if c.arguments.common.Project == "" {
		return nil, Usagef("name the project to delete")
	}
	root, err := c.Root()
	if err != nil {
		return nil, err
	}
	if !slices.Contains(c.host.Scope.Indexed(), root) {
		return nil, fmt.Errorf("%s has no index; list_projects shows the projects that do", root)
	}
	c.host.pool.Drop(root)
	return &deleteProjectResult{Deleted: true, Root: root}, project.Delete(c.host.Settings.CacheDir, root)
}

func (r *deleteProjectResult) Render(t *Text) { t.Linef("deleted the index of %s", Place(r.Root)) }
