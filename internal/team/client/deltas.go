package client

import (
	"context"
	"net/http"
	"slices"

	"goshawk/internal/team/wire"
)

// sendDeltas sends those missing contents that are small edits to files of the base, and returns the rest.
func (k *checkout) sendDeltas(ctx context.Context, missing []string, result *synced) (rest []string, err error) {
	lacks := make(map[string]bool, len(missing))
	for _, hash := range missing {
		lacks[hash] = true
	}
	paths := k.editedPaths(lacks)
	if len(paths) == 0 {
		return missing, nil
	}
	olds, _ := k.folder.ReadCommitted(ctx, k.memory.Base.Fork.Commit, paths) // without them, the files go whole
	var deltas []wire.Delta
	for i, old := range olds {
		text, err := k.folder.Read(paths[i], nil)
		if delta, size := wire.NewDelta(old, text.Bytes); err == nil && size > 0 && lacks[delta.Hash] {
			deltas, lacks[delta.Hash] = append(deltas, delta), false
			result.bytes += size
		}
	}
	if len(deltas) == 0 {
		return missing, nil
	}
	var answer wire.Pushed
	err = k.client.do(ctx, exchange{operation: "upload", method: http.MethodPost, repeatable: true,
		path: "/workspaces/" + k.link.Workspace + "/deltas", body: deltas, answer: &answer})
	for _, hash := range answer.Missing {
		lacks[hash] = true
	}
	result.files += len(deltas) - len(answer.Missing)
	return slices.DeleteFunc(missing, func(hash string) bool { return !lacks[hash] }), err
}

// editedPaths returns the files of which the server lacks the present version, and perhaps not the base's.
func (k *checkout) editedPaths(lacks map[string]bool) (paths []string) {
	const worthAskingGit = 2 << 10
	room := int64(wire.MaxDeltaBytes)
	for _, edit := range k.tree.Edits {
		old, _ := k.memory.Base.Files.Find(string(edit.Path))
		if size := max(old.Size, edit.Size); lacks[edit.Hash] && old.Hash != "" && !lacks[old.Hash] && edit.Size >= worthAskingGit && size <= room {
			paths, room = append(paths, string(edit.Path)), room-size
		}
	}
	return paths
}
