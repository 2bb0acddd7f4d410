package index

import (
	"context"
	"slices"
	"strings"

	"goshawk/internal/source"
)

// Supposing returns the snapshot that the tree would give if some paths had other texts; a nil text removes the file.
// Only what differs is read and linked, and nothing of it is stored.
func (s *Snapshot) Supposing(ctx context.Context, texts map[string][]byte) (*Snapshot, error) {
	if s.joint == nil {
		return s.supposing(ctx, texts)
	}
	members := slices.Clone(s.joint.members)
	for i, m := range members {
		own := map[string][]byte{}
		for path, text := range texts {
			if s.joint.holderOf(path) == i {
				own[strings.TrimPrefix(path, m.Prefix)] = text
			}
		}
		var err error
		if members[i].Snapshot, err = m.Snapshot.supposing(ctx, own); err != nil {
			return nil, err
		}
	}
	return new(Joiner).Join(members), nil
}

func (s *Snapshot) supposing(ctx context.Context, texts map[string][]byte) (*Snapshot, error) {
	store := NewStore("", s.store.root, supposedTree{s.store.tree, texts, s.pinned}, s.store.detector)
	contents, linked := s.opened()
	base := store.newSnapshot(manifest{paths: s.paths, rows: slices.Clone(s.rows)}, contents, linked)
	listing := &source.Listing{}
	for id := range base.rows {
		row, path := &base.rows[id], base.Path(FileID(id))
		row.recent = false // the other files are to stay as the snapshot has them
		if _, supposed := texts[path]; !supposed {
			listing.Entries = append(listing.Entries, source.Entry{Path: path, Stamp: row.stamp, Skip: row.skip})
		}
	}
	for path, text := range texts {
		if text != nil {
			listing.Entries = append(listing.Entries, source.Entry{Path: path, Stamp: source.Stamp{Size: int64(len(text))}})
		}
	}
	slices.SortFunc(listing.Entries, func(a, b source.Entry) int { return strings.Compare(a.Path, b.Path) })
	u := &Update{Base: base, Listing: listing}
	u.makePlan(base)
	if err := u.read(ctx); err != nil {
		return nil, err
	}
	if err := u.link(ctx); err != nil {
		return nil, err
	}
	return u.snapshot(), nil
}

// supposedTree reads some files from memory, and the rest from a tree.
type supposedTree struct {
	source.Tree
	texts, pinned map[string][]byte
}

func (t supposedTree) Read(path string, buf []byte) (source.Text, error) {
	text, held := t.texts[path]
	if !held {
		if text, held = t.pinned[path]; !held {
			return t.Tree.Read(path, buf)
		}
	}
	return source.Text{Bytes: append(buf[:0], text...), Stamp: source.Stamp{Size: int64(len(text))}}, nil
}
