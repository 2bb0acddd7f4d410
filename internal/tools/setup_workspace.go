package tools

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"goshawk/internal/index"
	"goshawk/internal/lang"
	"goshawk/internal/notes"
	"goshawk/internal/project"
	"goshawk/internal/source"
)

// Remote is the [Team] of a client.
type Remote interface {
	Setup(ctx context.Context, wish Setup) (Registration, error)
	// Login trades an enrolment token, or without one starts the device flow.
	Login(ctx context.Context, enrolment string) (SignIn, error)
	// Confirm waits for the user to finish the device flow.
	Confirm(ctx context.Context, patience time.Duration) (SignIn, error)
	// Archive returns the notes of the workspace that a call is about.
	Archive(call Forwarded) (Archive, error)
}

// Setup asks for a folder to be linked to a workspace and uploaded.
type Setup struct {
	Root     string
	Identity notes.Identity
	// Join is the workspace to use in place of the repository's own, or empty.
	Join string
	// Untracked is nil to leave the choice as it was.
	Untracked *bool
	// Patience is how long to wait for the upload. Zero waits for all of it.
	Patience time.Duration
}

// Registration answers a Setup.
type Registration struct {
	Workspace string `json:"workspaceId"`
	State     string `json:"state"`
	// Files and Bytes count what this call uploaded.
	Files int      `json:"files_uploaded"`
	Bytes int      `json:"bytes_uploaded"`
	Notes []string `json:"-"`
}

func setupWorkspaceTool() *Tool {
	return define(Tool{
		Name:    "setup_workspace",
		Summary: "Upload this repository to the team server. Safe to repeat.",
		Details: "Without a server it indexes locally. It uploads only the files that the server lacks, and none that is ignored or secret. From then on, edits are pushed as they are saved.",
		Effect:  Additive,
		Local:   true,
		Verb:    Verb{Usage: "setup [DIR]", Operands: []string{"project"}, Example: "goshawk setup --remote https://goshawk.example.com"},
	}, setupWorkspace)
}

type setupArguments struct {
	Language         string `arg:"language" help:"the main language; detected if left out. All languages are indexed"`
	BuildTool        string `arg:"buildTool" help:"the build tool; detected if left out"`
	IncludeUntracked *bool  `arg:"include_untracked" help:"also upload files that git does not track, from now on"`
	Join             string `arg:"join" help:"ID of a workspace to use in place of the one with this repository's repoId"`
}

type setupResult struct {
	Registration
	RepoID    string `json:"repoId"`
	Scheme    string `json:"repoIdScheme"`
	Language  string `json:"language"`
	BuildTool string `json:"buildTool"`
	Remote    bool   `json:"remote"`
	Envelope
}

func setupWorkspace(ctx context.Context, c *Call, a *setupArguments) (*setupResult, error) {
	open, err := c.Project()
	if err != nil {
		return nil, err
	}
	identity, err := notes.Identify(ctx, c.root.Dir, notes.Memo{})
	if err != nil {
		return nil, err
	}
	listing, err := open.Folder().List(ctx)
	if err != nil {
		return nil, err
	}
	r := &setupResult{RepoID: identity.RepoID, Scheme: identity.Scheme(),
		Language: cmp.Or(a.Language, mainLanguage(listing, open.Settings.Detector())), BuildTool: cmp.Or(a.BuildTool, buildTool(listing))}
	remote, isRemote := c.host.Team.(Remote)
	if r.Remote = isRemote; !isRemote {
		return r, c.view(ctx, project.Need{Patience: c.host.patience}, func(s *index.Snapshot) error {
			if r.Workspace, r.State = project.Name(c.root.Dir), ready; !s.Complete() {
				r.State = building
			}
			return nil
		})
	}
	r.Registration, err = remote.Setup(ctx, Setup{Root: c.root.Dir, Identity: identity, Join: a.Join, Untracked: a.IncludeUntracked, Patience: c.host.patience})
	c.notes = append(c.notes, r.Registration.Notes...)
	return r, err
}

func mainLanguage(listing *source.Listing, detector lang.Detector) string {
	bytes := map[string]int64{"": 0}
	for _, entry := range listing.Entries {
		if language := detector.Detect(entry.Path, nil); language.Category == lang.Code && source.RoleOf(entry.Path) == 0 {
			bytes[language.Name] += entry.Stamp.Size
		}
	}
	return slices.MaxFunc(slices.Sorted(maps.Keys(bytes)), func(a, b string) int { return cmp.Compare(bytes[a], bytes[b]) })
}

// buildTool goes by the first of some files that the root holds.
func buildTool(listing *source.Listing) string {
	for row := range strings.FieldsSeq(`MODULE.bazel:bazel WORKSPACE:bazel pom.xml:maven build.gradle:gradle build.gradle.kts:gradle build.sbt:sbt
		go.mod:go Cargo.toml:cargo uv.lock:uv poetry.lock:poetry pyproject.toml:pip setup.py:pip composer.json:composer Gemfile:bundler mix.exs:mix
		pnpm-lock.yaml:pnpm yarn.lock:yarn package.json:npm CMakeLists.txt:cmake meson.build:meson Makefile:make`) {
		file, tool, _ := strings.Cut(row, ":")
		if slices.ContainsFunc(listing.Entries, func(entry source.Entry) bool { return entry.Path == file }) {
			return tool
		}
	}
	return ""
}

func (r *setupResult) Render(t *Text) {
	t.Linef("workspace %s is %s %s", Name(r.Workspace), Name(r.State), Faint("("+r.RepoID+")"))
	if r.Remote {
		t.Linef("uploaded %d files, %s in all", r.Files, byteSize(r.Bytes))
	} else {
		t.Linef("it is indexed on this machine, and nothing was uploaded")
	}
}
