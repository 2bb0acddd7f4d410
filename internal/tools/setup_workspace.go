package tools

import (
	"cmp"
	"context"
	"time"

	"goshawk/internal/index"
	"goshawk/internal/notes"
	"goshawk/internal/project"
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
	Language         string `arg:"language" help:"a name to report in place of the detected one. All languages are indexed"`
	BuildTool        string `arg:"buildTool" help:"a name to report in place of the detected one"`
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
	identity, err := notes.Identify(ctx, c.root.Dir, memoOf(open, writing))
	if err != nil {
		return nil, err
	}
	remote, isRemote := c.host.Team.(Remote)
	r := &setupResult{RepoID: identity.RepoID, Scheme: identity.Scheme(), Remote: isRemote}
	var found makeup
	if isRemote {
		listing, err := open.Folder().List(ctx)
		if err != nil {
			return nil, err
		}
		found = makeupOf(open.Settings.Detector(), len(listing.Entries), func(i int) (string, int64) {
			return listing.Entries[i].Path, listing.Entries[i].Stamp.Size
		})
		wish := Setup{Root: c.root.Dir, Identity: identity, Join: a.Join, Untracked: a.IncludeUntracked, Patience: c.host.patience}
		if r.Registration, err = remote.Setup(ctx, wish); err != nil {
			return nil, err
		}
		c.notes = append(c.notes, r.Registration.Notes...)
	} else {
		if a.Join != "" || a.IncludeUntracked != nil {
			c.Notef("join and include_untracked apply only with a team server, and none is named")
		}
		found, err = r.indexHere(ctx, c)
	}
	r.Language, r.BuildTool = cmp.Or(a.Language, found.language), cmp.Or(a.BuildTool, found.buildTool)
	return r, err
}

func (r *setupResult) indexHere(ctx context.Context, c *Call) (found makeup, err error) {
	err = c.view(ctx, project.Need{Patience: c.host.patience}, func(s *index.Snapshot) error {
		if r.Workspace, r.State = project.Name(c.root.Dir), ready; !s.Complete() {
			r.State = building
		}
		type key struct{}
		found = index.Memo(s, key{}, func() makeup {
			return makeupOf(c.lease.Settings.Detector(), s.Len(), func(i int) (string, int64) {
				info := s.File(index.FileID(i))
				return info.Path, info.Size
			})
		})
		return nil
	})
	return found, err
}

func (r *setupResult) Render(t *Text) {
	t.Linef("workspace %s is %s %s", Name(r.Workspace), Name(r.State), Faint("("+r.RepoID+")"))
	if r.Remote {
		t.Linef("uploaded %d files, %s in all", r.Files, byteSize(r.Bytes))
	} else {
		t.Linef("it is indexed on this machine, and nothing was uploaded")
	}
}
