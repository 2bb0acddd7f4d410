package client

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"goshawk/internal/source"
	"goshawk/internal/team/telemetry"
	"goshawk/internal/team/wire"
	"goshawk/internal/tools"
)

func (c *Client) linkFile(root string) string {
	return filepath.Join(c.dir, "checkouts", wire.Hash([]byte(root))[:16]+".json")
}

// checkout returns that of a root which has been set up, or nil. A watching client starts to push its edits.
func (c *Client) checkout(root string) *checkout {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, err := os.Stat(c.linkFile(root)); c.checkouts[root] == nil && err == nil {
		k := &checkout{client: c, root: root, file: c.linkFile(root), turn: make(chan struct{}, 1)}
		if c.checkouts[root] = k; c.watch && c.life.Err() == nil {
			c.workers.Go(k.keepPushing)
		}
	}
	return c.checkouts[root]
}

// Resume catches up with a root, if it has been set up, and goes on pushing its edits.
func (c *Client) Resume(root string) { c.checkout(root) }

// keepPushing lets the server index edits before they are asked about. No answer depends on it.
func (k *checkout) keepPushing() {
	const often, seldom = 2 * time.Second, 30 * time.Second
	life := k.client.life
	for behind := true; sleep(life, often); {
		last, err := k.sync(life, behind)
		if behind = err != nil; behind || last.folder.Unwatched() != nil {
			sleep(life, seldom)
			continue
		}
		// Asking the watcher costs next to nothing. Asking git for a new commit can wait.
		listing, _ := last.folder.List(life)
		for waited := time.Duration(0); listing == last.listing && waited < seldom && sleep(life, often/4); waited += often / 4 {
			listing, _ = last.folder.List(life)
		}
	}
}

func (s synced) notes() []string {
	if len(s.leftOut) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("untracked files are not uploaded (%d here); git add them, or call setup_workspace with include_untracked", len(s.leftOut))}
}

// Forward implements [tools.Team].
func (c *Client) Forward(ctx context.Context, call tools.Forwarded) (answer *tools.Rendered, err error) {
	ctx, span := c.telemetry.Start(ctx, telemetry.Internal)
	defer func() { span.End(telemetry.Outcome{Operation: call.Tool.Name, Failed: err != nil}) }()
	k, workspace, err := c.target(call)
	if err != nil {
		return nil, err
	}
	// The server answers 409 if it has another tree: it was restored, or another process has pushed since.
	for attempt := 0; attempt == 0 || statusOf(err) == http.StatusConflict && attempt < maxAttempts; attempt++ {
		body, path := wire.Call{Arguments: call.Arguments, Form: call.Form}, "/tools/"+call.Tool.Name
		if k != nil {
			linked, err := k.prepare(ctx, call, &body, attempt > 0)
			if err != nil {
				return nil, err
			}
			workspace = cmp.Or(workspace, linked)
		}
		if wire.IsPattern(workspace) {
			body.Among = workspace
		} else {
			path = "/workspaces/" + url.PathEscape(workspace) + path
		}
		err = c.do(ctx, exchange{operation: "call", method: http.MethodPost, path: path, body: body, answer: &answer, repeatable: call.Tool.Effect == tools.ReadOnly})
	}
	if statusOf(err) == http.StatusBadRequest {
		err = tools.Usagef("%w", err)
	}
	return answer, err
}

// target returns the checkout whose edits a call must see, if any, and its workspace if that is not the checkout's.
func (c *Client) target(call tools.Forwarded) (*checkout, string, error) {
	if call.Tool.Name == wire.ListTool {
		return nil, "*", nil
	}
	if wire.IsPattern(call.Project) || wire.IsWorkspaceID(call.Project) {
		here, _ := call.Root("") // there need be no project at hand
		return c.linkedTo(call.Project, here), call.Project, nil
	}
	root, err := call.Root(call.Project)
	if err != nil && call.Project != "" && !filepath.IsAbs(call.Project) {
		return nil, call.Project, nil
	} else if err != nil {
		return nil, "", err
	}
	if k := c.checkout(root); k != nil {
		return k, "", nil
	}
	return nil, "", fmt.Errorf("%s: %w", root, errNotSetUp)
}

// linkedTo returns the folder at hand if it is a checkout of a workspace, or else any that is.
func (c *Client) linkedTo(workspace, here string) *checkout {
	if wire.IsPattern(workspace) {
		return c.checkout(here)
	}
	entries, _ := os.ReadDir(filepath.Dir(c.linkFile(here)))
	files := []string{c.linkFile(here)}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".json" {
			files = append(files, filepath.Join(filepath.Dir(files[0]), entry.Name()))
		}
	}
	for _, file := range files {
		var l link
		if load(file, &l) == nil && l.Workspace == workspace {
			if _, err := os.Stat(string(l.Root)); err == nil {
				return c.checkout(string(l.Root))
			}
		}
	}
	return nil
}

// prepare pushes the checkout, adds to a call what only this machine knows, and returns the checkout's workspace.
func (k *checkout) prepare(ctx context.Context, call tools.Forwarded, body *wire.Call, force bool) (string, error) {
	state, err := k.sync(ctx, force)
	body.Arguments = relativePaths(k.root, call.Arguments)
	if statusOf(err) == http.StatusForbidden {
		body.Notes = []string{readOnly}
		return state.Workspace, nil
	} else if err != nil {
		return "", err
	}
	body.Checkouts, body.Notes = map[string]wire.Checkout{state.Workspace: state.pushed}, slices.Concat(state.listing.Notes, state.notes())
	if call.Changes != nil {
		if body.Changes, err = state.folder.Changes(ctx, *call.Changes); err != nil {
			return "", err
		}
		body.Changes.Files = slices.DeleteFunc(body.Changes.Files, func(change source.Change) bool {
			// A file that was made after the push is not in leftOut.
			_, leftOut := slices.BinarySearch(state.leftOut, change.Path)
			return leftOut || !state.Untracked && change.Stage == "untracked"
		})
	}
	return state.Workspace, nil
}

// relativePaths rewrites the paths under a root, which the server knows by no absolute name.
func relativePaths(root string, arguments map[string]json.RawMessage) map[string]json.RawMessage {
	relative := func(given string) string {
		if path, err := source.CleanPath(root, given); err == nil && (filepath.IsAbs(given) || strings.HasPrefix(given, "file:")) {
			return cmp.Or(path, ".")
		}
		return given
	}
	arguments = maps.Clone(arguments)
	for _, name := range []string{"path", "paths", "scopes", "file_pattern"} {
		var one string
		var many []string
		if json.Unmarshal(arguments[name], &one) == nil {
			arguments[name], _ = json.Marshal(relative(one))
		} else if json.Unmarshal(arguments[name], &many) == nil {
			for i := range many {
				many[i] = relative(many[i])
			}
			arguments[name], _ = json.Marshal(many)
		}
	}
	return arguments
}
