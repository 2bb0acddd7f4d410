package index

import (
	"context"
	"errors"
	"slices"

	"goshawk/internal/link"
)

// linkBatch files in a row go to one goroutine, as neighbours share most of their targets.
const linkBatch = 16

// link links the files that are new, and those that consulted something that changed.
func (u *Update) link(ctx context.Context) error {
	tree := u.snapshot()
	files := u.filesToLink(tree)
	u.begin(Linking, len(files))
	if len(files) > tree.Len()/8 && len(tree.content) > fewSegments {
		tree.nameHolders = tree.findNameHolders()
	}
	linker := link.New(tree)
	batches := (len(files) + linkBatch - 1) / linkBatch
	workers := Workers(batches, 2)
	if u.merge != nil {
		workers = 1
	}
	return Parallel(ctx, workers, batches, func(jobs func(func(int) bool)) error {
		writer := linksWriter{snapshot: tree, numbers: map[Symbol]uint32{}}
		var owners []FileID
		flush := func() {
			if len(owners) > 0 && ctx.Err() == nil {
				u.recordLinks(openLinks(tree.store.keep(writer.finish(), u.onDisk)), owners)
				owners = owners[:0]
				writer.reset()
			}
		}
		var result link.Result
		for batch := range jobs {
			for _, file := range files[batch*linkBatch : min((batch+1)*linkBatch, len(files))] {
				u.done.Add(1)
				// A bug in the resolver costs one file its edges. Left unlinked, it is flagged and tried again.
				if err := Guard(func() error { linker.Link(file, &result); return nil }); errors.Is(err, errBug) {
					u.unlink(file)
					continue
				} else if err != nil {
					return err
				}
				writer.add(file, &result)
				owners = append(owners, file)
			}
			if writer.size() > writerShare(workers) {
				flush()
			}
		}
		flush()
		return nil
	})
}

func (u *Update) unlink(file FileID) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.plan.rows[file].links = place{}
}

func (u *Update) recordLinks(segment *links, owners []FileID) {
	u.mu.Lock()
	defer u.mu.Unlock()
	p := u.plan
	p.linked = append(p.linked, segment)
	for row, file := range owners {
		p.rows[file].links = place{slot: uint32(len(p.linked)), row: uint32(row)}
	}
}

func (u *Update) filesToLink(tree *Snapshot) []FileID {
	p := u.plan
	var changes []link.Clue
	// When much has changed, finding out what it touches costs more than linking everything.
	everything := len(p.changed) > smallUpdateFiles && 4*len(p.changed) > p.Len()
	if !everything && len(tree.links) > 0 {
		changes = link.Changes(formerTree{p.base}, tree, p.changed)
		slices.Sort(changes)
	}
	var files []FileID
	for id := range p.rows {
		place := p.rows[id].links
		if !p.rows[id].content.isSet() {
			continue
		}
		if everything || !place.isSet() || u.merge != nil && u.merge.links[place.slot-1] ||
			len(changes) > 0 && intersect(p.linked[place.slot-1].clues.at(place.row), changes) {
			files = append(files, FileID(id))
		}
	}
	return files
}

// intersect reports whether two sorted sets share a clue.
func intersect(a, b []link.Clue) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	for _, clue := range b {
		at, found := slices.BinarySearch(a, clue)
		if found {
			return true
		}
		a = a[at:]
	}
	return false
}

// formerTree is a snapshot whose text is gone.
type formerTree struct{ *Snapshot }

func (formerTree) Text(FileID) []byte { return nil }
