package source

import (
	"cmp"
	"context"
)

// Untracked returns, in order, the files of a listing that lie in a git work tree and that git does not track.
func (f *Folder) Untracked(ctx context.Context, listing *Listing) ([]string, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if err := f.ensureListed(ctx); err != nil {
		return nil, err
	}
	var untracked []string
	for _, entry := range listing.Entries {
		folder, _ := f.top.descend(entry.Path)
		if repo := cmp.Or(folder.scope.repo, f.outer); repo != nil && !repo.tracks(ctx, entry.Path, false) {
			if repo.failure != nil {
				return nil, repo.failure
			}
			untracked = append(untracked, entry.Path)
		}
	}
	return untracked, nil
}
