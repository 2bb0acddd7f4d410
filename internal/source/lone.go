package source

import (
	"context"
	"strings"
)

// ListsAlone reports whether a listing would hold a file, from only the folders on the way to it.
// For a watched folder it reports false, as List is quicker there.
func (f *Folder) ListsAlone(ctx context.Context, file string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.watcher != nil || len(f.repos) > 0 || f.top != nil || !isInside(file) { // rules that were read earlier may be out of date
		return false
	}
	n, _ := f.newTop(ctx)
	var scratch scanBuffer
	for name := range strings.SplitSeq(file, "/") {
		if f.readFolder(ctx, n, name, &scratch) != nil || len(n.folders) == 0 {
			break
		}
		n = n.folders[0]
	}
	_, listed := n.findFile(file)
	return listed
}
