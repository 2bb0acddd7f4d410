package server

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"goshawk/internal/project"
	"goshawk/internal/team/store"
	"goshawk/internal/team/wire"
	"goshawk/internal/tools"
)

const (
	// loadPatience is how long a call waits for its workspaces to be loaded.
	loadPatience = 20 * time.Second
	// maxSearched bounds the workspaces of one question, which must all be in the node's cache at once.
	maxSearched = 1000
)

// holds keeps workspaces open for one call.
type holds struct {
	mu       sync.Mutex
	releases []func()
}

func (h *holds) release() {
	for _, release := range h.releases {
		release()
	}
}

func (s *Server) hostList(r *request, hosted *tools.Hosted) error {
	workspaces, err := s.store.Workspaces(r.Context(), r.caller)
	for _, w := range workspaces {
		row := tools.KnownProject{Name: w.ID, Label: w.Name, Root: w.RepoID, State: "ready", Files: w.Files, Symbols: w.Symbols, IndexBytes: w.IndexBytes}
		if w.Object == "" {
			row.State = "unfinished"
		}
		hosted.Projects = append(hosted.Projects, row)
	}
	return err
}

// hostOne opens the request's workspace, and any other that a path from an answer over several leads into.
func (s *Server) hostOne(r *request, call wire.Call, hosted *tools.Hosted, held *holds) error {
	ctx, cancel := context.WithTimeout(r.Context(), loadPatience)
	defer cancel()
	home, checkout, err := s.open(ctx, r.caller, r.workspace, call, held)
	if err != nil {
		return err
	}
	hosted.Workspace, hosted.Lease, hosted.Store = home.Name, home.Lease, s.notesOf(home.Name)
	if checkout.Edited && call.Checkouts[home.Name].ID != checkout.ID {
		hosted.Notes = append(hosted.Notes, "this includes your own edits, as pushed at "+checkout.Pushed.UTC().Format(time.RFC3339))
	}
	label := labelIn(call.Arguments)
	if label == "" {
		hosted.Committed = !checkout.Edited
		return nil
	}
	if err := s.enter(r, label, store.Reader); err != nil {
		return err
	}
	other, _, err := s.open(ctx, r.caller, r.workspace, call, held)
	other.Prefix = "../" + label + "/"
	hosted.Others = []project.Member{other}
	return err
}

// labelIn returns the NAME of a path argument of the form ../NAME/path, or "".
func labelIn(arguments map[string]json.RawMessage) string {
	var given string
	_ = json.Unmarshal(arguments["path"], &given) // the tool will say what is wrong with it
	if parts := strings.SplitN(given, "/", 3); len(parts) == 3 && parts[0] == ".." && parts[1] != ".." {
		return parts[1]
	}
	return ""
}

// hostAll opens the readable workspaces that match a pattern. Each has the prefix ../NAME/, but for that of the caller's own checkout.
func (s *Server) hostAll(r *request, call wire.Call, hosted *tools.Hosted, held *holds) error {
	workspaces, err := s.store.Workspaces(r.Context(), r.caller)
	if err != nil {
		return err
	}
	namesakes := map[string]int{}
	for _, w := range workspaces {
		namesakes[w.Name]++
	}
	workspaces = slices.DeleteFunc(workspaces, func(w store.Workspace) bool {
		matches, _ := path.Match(cmp.Or(call.Among, "*"), w.Name)
		return !matches
	})
	if len(workspaces) > maxSearched {
		return wire.Errorf(http.StatusBadRequest, "%d workspaces match, and one question may cover %d; narrow project, as in billing-*", len(workspaces), maxSearched)
	}
	members, notes, err := s.openAll(r, workspaces, call, held)
	if err != nil {
		return err
	}
	for i, w := range workspaces {
		if members[i].Prefix = "../" + w.Name + "/"; namesakes[w.Name] > 1 || wire.IsWorkspaceID(w.Name) {
			members[i].Prefix = "../" + w.ID + "/"
		}
	}
	members = slices.DeleteFunc(members, func(m project.Member) bool { return m.Lease == nil })
	if len(members) == 0 {
		return wire.Errorf(http.StatusNotFound, "%s", strings.Join(append(notes, "no workspace that you may read matches and is ready"), "; "))
	}
	own := slices.IndexFunc(members, func(m project.Member) bool { return call.Checkouts[m.Name].ID != "" })
	if own >= 0 {
		members[0], members[own] = members[own], members[0]
		members[0].Prefix, hosted.Store = "", s.notesOf(members[0].Name)
	}
	hosted.Workspace, hosted.Lease, hosted.Prefix, hosted.Others = members[0].Name, members[0].Lease, members[0].Prefix, members[1:]
	hosted.Notes = append(hosted.Notes, notes...)
	return nil
}

// openAll leaves a member without a lease, and gives a note, for each workspace that cannot be searched now.
func (s *Server) openAll(r *request, workspaces []store.Workspace, call wire.Call, held *holds) (members []project.Member, notes []string, err error) {
	const atOnce = 8
	ctx, cancel := context.WithTimeout(r.Context(), loadPatience)
	defer cancel()
	members, notes = make([]project.Member, len(workspaces)), make([]string, len(workspaces))
	var group errgroup.Group
	group.SetLimit(atOnce)
	for i, w := range workspaces {
		group.Go(func() (err error) {
			if members[i], _, err = s.open(ctx, r.caller, w, call, held); err == nil || call.Checkouts[w.ID].ID != "" {
				return err
			}
			notes[i] = fmt.Sprintf("%s was not searched: %v", w.Name, s.refusal(err, r.event))
			return nil
		})
	}
	err = group.Wait()
	return members, slices.DeleteFunc(notes, func(note string) bool { return note == "" }), err
}

// open takes the checkout that the call names, which is always the caller's own, or else the newest that they may see.
func (s *Server) open(ctx context.Context, caller store.Caller, w store.Workspace, call wire.Call, held *holds) (_ project.Member, checkout store.Checkout, err error) {
	var found bool
	if named := call.Checkouts[w.ID]; wire.IsName(named.ID) {
		if checkout, found, err = s.store.Checkout(ctx, w.ID, caller.Person, named.ID); err == nil && (!found || checkout.TreeID != named.Tree) {
			err = wire.Errorf(http.StatusConflict, "the server has another tree for this checkout; push it and ask again")
		}
	} else if checkout, found, err = s.store.Newest(ctx, w.ID, caller.Person); err == nil && !found {
		err = wire.Errorf(http.StatusUnprocessableEntity, "not ready: nothing has been uploaded to %s yet; run setup_workspace", w.Name)
	}
	if err != nil {
		return project.Member{}, checkout, err
	}
	lease, release, err := s.node.Open(ctx, checkout)
	if err == nil {
		held.mu.Lock()
		defer held.mu.Unlock()
		held.releases = append(held.releases, release)
	}
	return project.Member{Lease: lease, Name: w.ID}, checkout, err
}
