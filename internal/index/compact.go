package index

import (
	"cmp"
	"context"
	"slices"

	"goshawk/internal/source"
)

// Each edit adds small segments and leaves dead rows behind. Compacting is an
// update that reads and links again the files of the segments to be merged.

const (
	// maxSmallSegments of one kind may pile up before the smallest are merged.
	maxSmallSegments = 12
	// fullSegmentBytes of live rows make a segment one that merging cannot improve.
	fullSegmentBytes = 8 << 20
	// tinySegmentBytes of live rows are always worth taking into a merge.
	tinySegmentBytes = 64 << 10
)

// Fragmented reports whether Compact has anything to do.
func (s *Snapshot) Fragmented() bool {
	return !s.partial && (slices.Contains(s.contentToMerge(), true) || slices.Contains(s.linksToMerge(), true))
}

// Compact stores a snapshot of the same files in fewer segments, for later updates to start from.
func (s *Snapshot) Compact(ctx context.Context) error {
	_, err := s.merge(ctx, &merge{content: s.contentToMerge(), links: s.linksToMerge()})
	return err
}

// withoutDeadRows returns a snapshot whose segments hold nothing of files that it does not have.
func (s *Snapshot) withoutDeadRows(ctx context.Context) (*Snapshot, error) {
	var m merge
	for i := range s.content {
		m.content = append(m.content, slices.Contains(s.content[i].files, noFile))
	}
	for i := range s.links {
		m.links = append(m.links, slices.Contains(s.links[i].files, noFile))
	}
	if !slices.Contains(m.content, true) && !slices.Contains(m.links, true) {
		return s, nil
	}
	return s.merge(ctx, &m)
}

// merge says which of a snapshot's segments are to go.
type merge struct{ content, links []bool }

func (s *Snapshot) merge(ctx context.Context, m *merge) (*Snapshot, error) {
	listing := &source.Listing{Entries: make([]source.Entry, s.Len())}
	for id := range s.rows {
		listing.Entries[id] = source.Entry{Path: s.Path(FileID(id)), Stamp: s.rows[id].stamp, Skip: s.rows[id].skip}
	}
	merged, err := (&Update{Base: s, Listing: listing, merge: m}).Run(ctx)
	s.store.compacted.Store(merged)
	return merged, err
}

func (s *Snapshot) contentToMerge() []bool {
	usages := make([]usage, len(s.content))
	for i := range s.content {
		c := &s.content[i]
		usages[i] = usageOf(i, len(c.data), c.files, c.facts.starts.all())
	}
	return chooseToMerge(usages)
}

func (s *Snapshot) linksToMerge() []bool {
	usages := make([]usage, len(s.links))
	for i := range s.links {
		l := &s.links[i]
		usages[i] = usageOf(i, len(l.data), l.files, l.clues.starts.all())
	}
	return chooseToMerge(usages)
}

type usage struct{ slot, liveBytes, deadBytes int }

// usageOf divides a segment's size by the share that live rows have of one of its ragged columns.
func usageOf(slot, size int, files []FileID, starts []uint32) usage {
	live := 0
	for row, file := range files {
		if file != noFile {
			live += int(starts[row+1]-starts[row]) + 1
		}
	}
	liveBytes := size * live / (int(starts[len(files)]) + len(files))
	return usage{slot: slot, liveBytes: liveBytes, deadBytes: size - liveBytes}
}

// chooseToMerge picks segments that are mostly dead and, once there are too
// many small ones, the smallest. A file is only merged into a segment half as
// large again as its own, so it is read again only a few times.
func chooseToMerge(usages []usage) []bool {
	chosen := make([]bool, len(usages))
	slices.SortFunc(usages, func(a, b usage) int { return cmp.Compare(a.liveBytes, b.liveBytes) })
	small, _ := slices.BinarySearchFunc(usages, fullSegmentBytes, func(u usage, size int) int { return cmp.Compare(u.liveBytes, size) })
	total := 0
	for i, u := range usages {
		wasteful := u.deadBytes > max(u.liveBytes, tinySegmentBytes)
		crowded := small > maxSmallSegments && i < small && (i < 2 || u.liveBytes <= max(2*total, tinySegmentBytes))
		if (wasteful || crowded) && total < 2*fullSegmentBytes {
			chosen[u.slot] = true
			total += u.liveBytes
		}
	}
	return chosen
}
