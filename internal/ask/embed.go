package ask

import (
	"context"
	"iter"
	"slices"

	"goshawk/internal/ask/vectorlog"
	"goshawk/internal/index"
)

// A request ends at either bound, so that an interruption loses seconds and a slow encoder still answers in time.
const batchPassages, batchBytes = 64, 16 << 10

// Embedded says what Embed did.
type Embedded struct {
	// Passages counts the project's distinct passages, of which Encoded were new.
	Passages, Encoded int
	// Replaced is set if the vectors of other weights were discarded.
	Replaced bool
}

// Embed encodes every passage that has no vector yet, and closes the space. Each batch is stored as it arrives.
func (s *Space) Embed(ctx context.Context, snapshot *index.Snapshot, progress func(Embedded, int)) (e Embedded, err error) {
	if e.Replaced, err = s.Begin(ctx); err != nil {
		return e, err
	}
	listings, err := s.listings(ctx, snapshot)
	if err != nil {
		return e, err
	}
	live, stored := map[uint64]bool{}, 0
	for _, l := range listings {
		for p := range listed(l.list) {
			if !live[s.stamped(p.key)] && s.has(p.key) {
				stored++
			}
			live[s.stamped(p.key)] = true
		}
	}
	e.Passages = len(live)
	progress(e, stored)
	for b := range s.missing(snapshot, listings) {
		if err := s.store(ctx, b); err != nil {
			return e, err
		}
		if s.unsaved != nil {
			break
		}
		e.Encoded += len(b.keys)
		progress(e, stored+e.Encoded)
	}
	if s.unsaved != nil {
		return e, s.unsaved
	}
	for _, l := range listings {
		live[l.key] = true
	}
	for i := range probes() {
		live[s.stamped(probeKey(i))] = true
	}
	live[identityKey()], live[s.stamped(admittedKey())] = true, true
	_ = s.log.Trim(live) // a log that cannot be trimmed is only larger
	return e, nil
}

type batch struct {
	keys  []uint64
	texts []string
	bytes int
}

// missing yields the passages that have no vector, in the order of the listings.
func (s *Space) missing(snapshot *index.Snapshot, listings []listing) iter.Seq[batch] {
	return func(yield func(batch) bool) {
		var b batch
		for _, l := range listings {
			if s.lacking(l) == 0 {
				continue
			}
			for p, text := range passagesOf(snapshot, l.file) {
				if s.has(p.key) || slices.Contains(b.keys, p.key) {
					continue
				}
				b = batch{append(b.keys, p.key), append(b.texts, text), b.bytes + len(text)}
				if len(b.keys) == batchPassages || b.bytes >= batchBytes {
					if !yield(b) {
						return
					}
					b = batch{}
				}
			}
		}
		if len(b.keys) > 0 {
			yield(b)
		}
	}
}

// lacking counts a file's passages that have no vector.
func (s *Space) lacking(l listing) (n int) {
	for p := range listed(l.list) {
		if !s.has(p.key) {
			n++
		}
	}
	return n
}

func (s *Space) store(ctx context.Context, b batch) error {
	vectors, err := s.encode(ctx, s.encoder.CodePrefix, b.texts)
	if err != nil {
		return err
	}
	records := make([]vectorlog.Record, len(vectors))
	for i, vector := range vectors {
		records[i] = vectorlog.Record{Key: s.stamped(b.keys[i]), Value: vectorlog.Pack(vector)}
	}
	s.add(records...)
	return nil
}
