package index

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"io/fs"
	"slices"
	"time"

	"goshawk/internal/facts"
	"goshawk/internal/lang"
	"goshawk/internal/source"
)

const (
	// writerBudget bounds the memory of all writers together; each flushes a segment at its share.
	writerBudget   = 128 << 20
	minWriterShare = 8 << 20
	bytesPerWorker = 64 << 10
)

func writerShare(workers int) int {
	return min(max(writerBudget/workers, minWriterShare), writerBudget/2)
}

// read gives each unread file of the plan its row.
func (u *Update) read(ctx context.Context) error {
	p := u.plan
	u.begin(Reading, len(p.unread))
	workers := min(Workers(int(p.bytes), bytesPerWorker), max(len(p.unread), 1))
	if u.merge != nil {
		workers = 1 // to make one segment
	}
	host := p.base.store.detector.SharedHost(func(yield func(string, int64) bool) {
		for _, id := range p.unread {
			if entry := &u.Listing.Entries[id]; entry.Skip == source.NotSkipped && !yield(entry.Path, entry.Stamp.Size) {
				return
			}
		}
	})
	return Parallel(ctx, workers, len(p.unread), func(jobs func(func(int) bool)) error {
		r := fileReader{update: u, reader: lang.Reader{Host: host}}
		defer r.reader.Close()
		for job := range jobs {
			if err := r.read(p.unread[job]); err != nil {
				return err
			}
			u.done.Add(1)
			if r.writer.size() > writerShare(workers) {
				r.flush()
			}
		}
		if ctx.Err() == nil {
			r.reader.Flush()
			r.reader.Close() // its process's memory goes before the last segment needs any
			r.flush()
		}
		return nil
	})
}

// fileReader is one goroutine's part of the reading.
type fileReader struct {
	update  *Update
	reader  lang.Reader
	writer  contentWriter
	buffer  []byte
	waiting []readFile // for the writer's segment
}

type readFile struct {
	id      FileID
	row     fileRow
	changed bool
}

func (r *fileReader) read(id FileID) error {
	u, p := r.update, r.update.plan
	entry, store := &u.Listing.Entries[id], p.base.store
	text, now := source.Text{Stamp: entry.Stamp, Skip: entry.Skip}, time.Now()
	if entry.Skip == source.NotSkipped {
		var err error
		if text, err = store.tree.Read(entry.Path, r.buffer); errors.Is(err, fs.ErrNotExist) {
			text = source.Text{Skip: source.Unreadable} // with no stamp, so it is tried again
		} else if err != nil {
			return err
		}
	}
	if cap(text.Bytes) > cap(r.buffer) {
		r.buffer = text.Bytes
	}
	file := readFile{id: id, changed: true,
		row: fileRow{stamp: text.Stamp, skip: text.Skip, undecodable: text.Undecodable, recent: IsRecent(text.Stamp, now)}}
	was := p.was[id]
	if text.Skip != source.NotSkipped {
		file.changed = was == noFile || p.base.Indexed(was)
		u.record(nil, file)
		return nil
	}
	if slices.Contains(u.Suspects, entry.Path) {
		u.pin(entry.Path, bytes.Clone(text.Bytes))
	}
	key := contentKey{hash: sha256.Sum256(text.Bytes), language: store.detector.Detect(entry.Path, text.Bytes)}
	if was != noFile && p.base.keyOf(was) == key {
		file.changed, file.row.content, file.row.links = false, p.base.rows[was].content, p.base.rows[was].links
	} else {
		file.row.content = u.revive(key)
	}
	if file.row.content.isSet() && u.merge == nil {
		u.record(nil, file)
		return nil
	}
	r.reader.Queue(key.language, text.Bytes, func(text []byte, found *facts.File) {
		added := file
		added.row.content = place{row: r.writer.add(key, text, found)}
		r.waiting = append(r.waiting, added)
	})
	return nil
}

func (r *fileReader) flush() {
	if len(r.waiting) > 0 {
		r.update.record(openContent(r.update.plan.base.store.keep(r.writer.finish(), r.update.onDisk)), r.waiting...)
		r.waiting = r.waiting[:0]
		r.writer.reset()
	}
}

// record enters files in the plan, with the new segment that holds them, if any.
func (u *Update) record(segment *content, files ...readFile) {
	u.mu.Lock()
	defer u.mu.Unlock()
	p := u.plan
	if segment != nil {
		p.contents = append(p.contents, segment)
	}
	for _, file := range files {
		if segment != nil {
			file.row.content.slot = uint32(len(p.contents))
		}
		p.rows[file.id] = file.row
		if file.changed {
			p.changed = append(p.changed, p.Path(file.id))
		}
	}
}

func (u *Update) pin(path string, text []byte) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.plan.pinned[path] = text
}

// revive finds content that is known already and belongs to no file now, as
// after a rename or a return to another branch.
func (u *Update) revive(key contentKey) place {
	p := u.plan
	if len(p.unread) <= smallUpdateFiles {
		return place{} // reading a few files is quicker than listing all keys
	}
	for i := range p.base.content {
		c := &p.base.content[i]
		for _, row := range c.rowsByKey()[key] {
			if owner := c.files[row]; owner != noFile {
				if _, stays := p.Find(p.base.Path(owner)); stays {
					continue
				}
			}
			if found := (place{slot: uint32(i + 1), row: row}); u.claim(found) {
				return found
			}
		}
	}
	return place{}
}

func (u *Update) claim(row place) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	taken := u.plan.revived[row]
	u.plan.revived[row] = true
	return !taken
}

// IsRecent reports whether a file read at some time could be written again
// within the same tick of its file system's clock.
func IsRecent(stamp source.Stamp, readAt time.Time) bool {
	changed := stamp.Changed
	if changed == 0 {
		changed = stamp.Modified
	}
	tick := 50 * time.Millisecond
	if changed%int64(time.Second) == 0 {
		tick = 3 * time.Second // FAT counts in steps of two
	}
	return changed > readAt.Add(-tick).UnixNano()
}
