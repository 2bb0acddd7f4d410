package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"goshawk/internal/notes"
	"goshawk/internal/source"
	"goshawk/internal/team/wire"
	"goshawk/internal/tools"
)

// link is what setup_workspace decided for a folder.
type link struct {
	Root      wire.Path `json:"root"`
	Workspace string    `json:"workspace"`
	// Checkout tells this folder from the same person's others, on any machine.
	Checkout  string `json:"checkout"`
	Untracked bool   `json:"untracked"`
	// Key is the repoId that it was registered under.
	Key string `json:"key"`
	// RepoID and Mark say which project the folder held.
	RepoID string `json:"repo_id"`
	Mark   string `json:"mark"`
	// Joined is set if the user named the workspace, in place of the one of the repository's ID.
	Joined bool `json:"joined"`
	// Setups counts the runs of setup_workspace, each of which finds the base anew.
	Setups int `json:"setups"`
}

// Setup implements [tools.Remote].
func (c *Client) Setup(ctx context.Context, wish tools.Setup) (tools.Registration, error) {
	workspace, former, err := c.register(ctx, wish)
	registration := tools.Registration{Workspace: workspace.ID, State: "read_only"}
	if former != "" && former != workspace.ID {
		registration.Notes = []string{"this folder was in the workspace " + former + ", which keeps its notes; to go back, pass it as join"}
	}
	if workspace.New {
		registration.Notes = append(registration.Notes, "this workspace is new; the operator adds colleagues to it, or adds you to theirs, and then you set up again")
	}
	if err != nil || workspace.Role != "writer" {
		registration.Notes = append(registration.Notes, readOnly)
		return registration, err
	}
	var result synced
	done := make(chan error, 1)
	c.workers.Go(func() {
		var err error
		result, err = c.checkout(wish.Root).sync(c.life, true)
		done <- err
	})
	var impatient <-chan time.Time
	if wish.Patience > 0 {
		impatient = time.After(wish.Patience)
	}
	select {
	case err = <-done:
		registration.State, registration.Files, registration.Bytes = "ready", result.files, result.bytes
		registration.Notes = append(registration.Notes, result.notes()...)
	case <-impatient:
		registration.State, registration.Notes = "uploading", append(registration.Notes, "the upload goes on in the background, and questions wait for it")
	case <-ctx.Done():
		err = ctx.Err()
	}
	return registration, err
}

const readOnly = "you may only read this workspace, so answers are about its shared tree and lack your own edits"

// register links a folder to its workspace, and also returns the ID of the one that it had before.
func (c *Client) register(ctx context.Context, wish tools.Setup) (workspace wire.Workspace, former string, err error) {
	file := c.linkFile(wish.Root)
	unlock, err := lock(ctx, file)
	if err != nil {
		return workspace, former, err
	}
	defer unlock()
	var now link
	if err := load(file, &now); err != nil {
		return workspace, former, err
	}
	former, mark := now.Workspace, markOf(wish.Root)
	if former == "" || !now.isFor(wish.Identity.RepoID, mark) {
		now = link{Root: wire.Path(wish.Root), Checkout: rand.Text(), Setups: now.Setups}
	}
	now.RepoID, now.Mark = wish.Identity.RepoID, mark
	if wish.Join != "" || !now.Joined {
		now.Workspace, now.Joined = wish.Join, wish.Join != ""
	}
	request := exchange{operation: "register", method: http.MethodGet, path: "/workspaces/" + url.PathEscape(now.Workspace), repeatable: true, answer: &workspace}
	if !now.Joined {
		request.method, request.path = http.MethodPost, "/workspaces"
		now.Key = now.repoKey()
		request.body = wire.Workspace{RepoID: now.Key, Name: nameOf(wish.Root)}
	}
	if err := c.do(ctx, request); err != nil {
		return workspace, former, err
	}
	if now.Workspace, now.Setups = workspace.ID, now.Setups+1; wish.Untracked != nil {
		now.Untracked = *wish.Untracked
	}
	return workspace, former, save(file, now)
}

// repoKey keeps apart the folders that share only a name, and keeps such a folder's workspace when that name changes.
func (l link) repoKey() string {
	if isGit(l.RepoID) {
		return l.RepoID
	}
	return cmp.Or(l.Key, l.RepoID+"#"+l.Checkout)
}

func isGit(repoID string) bool { return strings.HasPrefix(repoID, "git_") }

// markOf tells a clone, or a folder outside git, from a later one at its path. It is empty where the system cannot.
func markOf(root string) string {
	if clone, inGit := source.CheckoutOf(root); inGit {
		return clone.Mark
	}
	return source.FolderMark(root)
}

// isFor reports whether a folder holds the project that was set up: the same clone, or another of its repository.
func (l link) isFor(repoID, mark string) bool {
	return l.RepoID == repoID || l.Mark == mark && (mark != "" || !isGit(l.RepoID) && !isGit(repoID))
}

// recognise keeps a project that has taken another's path out of that one's workspace. Git
// is asked only if the mark has changed or, where there is none, the commit.
func (k *checkout) recognise(ctx context.Context, newCommit bool) error {
	mark := markOf(k.root)
	if mark == k.link.Mark && (mark != "" || !newCommit) {
		return nil
	}
	identity, err := notes.Identify(ctx, k.root, notes.Memo{})
	if err != nil {
		return err
	}
	if !k.link.isFor(identity.RepoID, mark) {
		return fmt.Errorf("%s was set up as %s and is now %s, so %w", k.root, k.link.RepoID, identity.RepoID, errNotSetUp)
	}
	k.link.Mark = mark
	return save(k.file, k.link)
}
