package server

import (
	"crypto/rand"
	"database/sql"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"slices"

	"goshawk/internal/team/store"
	"goshawk/internal/team/wire"
)

func (s *Server) register(r *request) (_ any, err error) {
	var asked wire.Workspace
	if err := r.decode(&asked); err != nil {
		return nil, err
	}
	if !wire.IsName(asked.RepoID) || !wire.IsFolderName(asked.Name) {
		return nil, wire.Errorf(http.StatusBadRequest, "a workspace needs a repo_id and a folder's name")
	}
	known, err := s.store.Find(r.Context(), r.caller, asked.RepoID)
	if err != nil {
		return nil, err
	}
	if r.workspace, err = s.store.Register(r.Context(), r.caller, asked.RepoID, asked.Name, s.config.MaxWorkspaces); err != nil {
		return nil, err
	}
	r.event.Workspace = r.workspace.ID
	registered := describe(r.workspace)
	registered.New = len(known) == 0
	return registered, nil
}

func (s *Server) describe(r *request) (any, error) { return describe(r.workspace), nil }

func describe(w store.Workspace) wire.Workspace {
	return wire.Workspace{ID: w.ID, RepoID: w.RepoID, Name: w.Name, Role: w.Role.String()}
}

func (s *Server) upload(r *request) (any, error) { return struct{}{}, s.storePack(r, r.Body) }

// storePack checks a pack as it arrives, and returns once it is in the bucket and listed in the database.
func (s *Server) storePack(r *request, body io.Reader) error {
	spool, discard, err := s.node.Spool()
	if err != nil {
		return err
	}
	defer discard()
	extents, err := wire.ScanPack(io.TeeReader(body, spool))
	if _, disk := errors.AsType[*fs.PathError](err); disk {
		return err
	} else if err != nil {
		return badRequest("the archive is refused", err)
	}
	room, err := s.store.Room(r.Context(), r.workspace.ID, s.config.Quota)
	if err != nil || len(extents) == 0 {
		return err
	}
	pack, places := "packs/"+rand.Text(), make([]store.Place, len(extents))
	for i, extent := range extents {
		places[i], room = store.Place{Extent: extent, Pack: pack}, room-extent.Size
	}
	if room < 0 {
		return store.OverQuota(s.config.Quota)
	}
	if err := s.node.Put(r.Context(), pack, spool); err != nil {
		return err
	}
	return s.store.AddContents(r.Context(), r.workspace.ID, r.caller.Person, places, s.config.Quota)
}

func (s *Server) push(r *request) (any, error) {
	var push wire.Push
	if err := r.decode(&push); err != nil {
		return nil, err
	}
	if err := push.Tree.Check(); err != nil {
		return nil, badRequest("the tree is refused", err)
	}
	ctx, workspace, checkout := r.Context(), r.workspace.ID, r.PathValue("checkout")
	if !wire.IsName(checkout) {
		return nil, wire.Errorf(http.StatusBadRequest, "the checkout's ID is malformed")
	}
	missing, err := s.missing(r, push.Tree)
	if err == nil && len(missing) == 0 {
		err = s.store.Push(ctx, workspace, r.caller.Person, checkout, push, func(tx *sql.Tx) error { return s.queue.Index(ctx, tx, workspace) })
	}
	return wire.Pushed{Missing: missing}, err
}

// missing returns the contents that the caller must upload for a tree, as far as it can tell without the base's manifest.
// Once there are none, those of a new base are shared.
func (s *Server) missing(r *request, tree wire.Tree) ([]string, error) {
	claim := func(base wire.Manifest) ([]string, error) {
		// Many paths may name one content, so the work of indexing is bounded here.
		room := s.config.Quota
		for _, entry := range slices.Concat(base, tree.Edits) {
			if entry.Hash == "" {
				continue
			}
			if room -= entry.Size; room < 0 {
				return nil, store.OverQuota(s.config.Quota)
			}
		}
		return s.store.Claim(r.Context(), r.caller, r.workspace.ID, tree.Contents(base), s.config.Quota)
	}
	missing, err := claim(nil)
	if err != nil || slices.Contains(missing, tree.Base) {
		return missing, err
	}
	if whole, err := s.store.HasBase(r.Context(), r.workspace.ID, tree.Base); whole || err != nil {
		return missing, err
	}
	base, err := s.node.Manifest(r.Context(), r.workspace.ID, tree.Base)
	if errors.Is(err, wire.ErrUnavailable) {
		return nil, err
	} else if err != nil {
		return nil, badRequest("the tree is refused", err)
	}
	if missing, err = claim(base); err != nil || len(missing) > 0 {
		return missing, err
	}
	return nil, s.store.Share(r.Context(), r.workspace.ID, r.caller.Person, wire.Tree{Base: tree.Base}.Contents(base))
}

// forwardTelemetry passes a client's export to the collector, with the credential that only the server has.
func (s *Server) forwardTelemetry(r *request) (any, error) {
	signal := r.PathValue("signal")
	if s.telemetry == nil || !slices.Contains([]string{"traces", "metrics", "logs"}, signal) {
		return nil, wire.Errorf(http.StatusNotFound, "the server forwards traces, metrics and logs, and only if otlp_endpoint is set")
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, badRequest("the export was cut short", err)
	}
	if err := s.collector.Forward(r.Context(), signal, r.Header, body); err != nil {
		s.log.Warn("cannot forward telemetry", "error", err)
		return nil, wire.Errorf(http.StatusBadGateway, "the collector did not take the export")
	}
	if kind := r.Header.Get("Content-Type"); kind == "application/x-protobuf" {
		r.writer.Header().Set("Content-Type", kind)
		return written{}, nil // an empty message is success
	}
	return struct{}{}, nil
}
