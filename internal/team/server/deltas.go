package server

import (
	"bytes"
	"net/http"
	"slices"

	"goshawk/internal/team/wire"
)

// applyDeltas stores the contents that some deltas give, as if they had come whole. Only contents in the caller's reach serve as bases.
func (s *Server) applyDeltas(r *request) (any, error) {
	const mostDeltas = 10_000
	var deltas []wire.Delta
	if err := r.decode(&deltas); err != nil {
		return nil, err
	}
	if len(deltas) > mostDeltas {
		return nil, wire.Errorf(http.StatusBadRequest, "a request may have at most %d deltas", mostDeltas)
	}
	bases := make([]string, len(deltas))
	for i, delta := range deltas {
		if bases[i] = delta.Base; !wire.IsHash(delta.Base) {
			return nil, wire.Errorf(http.StatusBadRequest, "a delta's base must be a SHA-256")
		}
	}
	outOfReach, err := s.store.Claim(r.Context(), r.caller, r.workspace.ID, bases, s.config.Quota)
	if err != nil {
		return nil, err
	}
	var pack wire.PackWriter
	var answer wire.Pushed
	room := int64(wire.MaxDeltaBytes)
	for _, delta := range deltas {
		places, err := s.store.Places(r.Context(), r.workspace.ID, delta.Base)
		if err != nil {
			return nil, err
		}
		if slices.Contains(outOfReach, delta.Base) || len(places) == 0 || places[0].Size > room {
			answer.Missing = append(answer.Missing, delta.Hash)
			continue
		}
		room -= places[0].Size
		base, err := s.node.Content(r.Context(), r.workspace.ID, delta.Base)
		if err != nil {
			return nil, err
		}
		content, err := delta.Apply(base)
		if err != nil {
			return nil, badRequest("a delta is refused", err)
		}
		if err := pack.Add(delta.Hash, content); err != nil {
			return nil, err
		}
	}
	if pack.Contents == 0 {
		return answer, nil
	}
	packed, err := pack.Finish()
	if err != nil {
		return nil, err
	}
	return answer, s.storePack(r, bytes.NewReader(packed))
}
