package index

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"
)

// Memo returns a value derived from a snapshot, built on first use and kept as
// long as the snapshot is. The key should be of an unexported type, as with contexts.
// A build that fails, as reading a file may, is tried again by the next caller.
func Memo[T any](s *Snapshot, key any, build func() T) T {
	once, known := s.memos.Load(key)
	if !known {
		once, _ = s.memos.LoadOrStore(key, sync.OnceValue(func() T {
			failed := true
			defer func() {
				if failed {
					s.memos.Delete(key)
				}
			}()
			value := build()
			failed = false
			return value
		}))
	}
	get, _ := once.(func() T)
	return get()
}

// MemoOrError is Memo for work that may fail or be cancelled, which the next caller then does again.
func MemoOrError[T any](s *Snapshot, key any, build func() (T, error)) (value T, err error) {
	type slot struct {
		sync.Mutex
		value T
		built bool
	}
	kept := Memo(s, key, func() *slot { return new(slot) })
	kept.Lock()
	defer kept.Unlock()
	if !kept.built {
		kept.value, err = build()
		kept.built = err == nil
	}
	return kept.value, err
}

// In a tree of fewer files, nothing takes long enough to be worth storing.
const minFilesToKeep = 1000

type keptKey string

// Kept is [MemoOrError] for a small value that takes a pass over the whole tree, and
// depends on the snapshot alone. It is also stored beside the index, as JSON in a
// container, for other processes to find until the next snapshot is published.
func Kept[T any](s *Snapshot, name string, build func() (T, error)) (T, error) {
	return MemoOrError(s, keptKey(name), func() (value T, err error) {
		if s.partial || s.joint != nil || s.store.dir == "" || s.Len() < minFilesToKeep {
			return build()
		}
		path := filepath.Join(s.store.dir, fmt.Sprintf("%016x.%s", Memo(s, fingerprintKey{}, s.fingerprint), name))
		if readKept(path, func(data []byte) error { return json.Unmarshal(data, &value) }) == nil {
			return value, nil
		}
		if value, err = build(); err != nil {
			return value, err
		}
		// JSON changes a name that is not UTF-8.
		var again T
		if data, err := json.Marshal(value); err == nil && json.Unmarshal(data, &again) == nil && reflect.DeepEqual(again, value) {
			_ = writeFile(path, newDraft(data).reader()) // it can be built again
		}
		return value, nil
	})
}

// Carried returns a slot that all the snapshots of one tree share, for a value that may outlast an edit.
// The key should be of an unexported type, and the value must hold no memory of a snapshot.
func Carried[T any](s *Snapshot, key any) *atomic.Pointer[T] {
	slots := &s.store.carried
	if s.joint != nil {
		slots = &s.joint.joiner.carried
	}
	known, _ := slots.LoadOrStore(key, new(atomic.Pointer[T]))
	slot, _ := known.(*atomic.Pointer[T])
	return slot
}

func readKept(path string, decode func([]byte) error) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return Guard(func() error {
		from := openContainer(data)
		var encoded column[byte]
		encoded.take(&from)
		return decode(encoded.all())
	})
}

type fingerprintKey struct{}

// fingerprint is the same for a stored snapshot in every process.
func (s *Snapshot) fingerprint() uint64 {
	parts := []uint64{xxh3.Hash(s.paths.items), xxh3.Hash(bytesOf(s.paths.starts)), xxh3.Hash(bytesOf(s.rows))}
	for _, segment := range s.segments() {
		parts = append(parts, segment.identity)
	}
	return xxh3.Hash(bytesOf(parts))
}
