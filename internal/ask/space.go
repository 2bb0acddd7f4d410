// Package ask ranks declarations by a transformer's vectors, fused with Tier 0.
//
// A vector is kept under the hash of the text that was encoded, and a file's
// list of passages under the hash of the file, so nothing stale can be found.
// Each encoder has a log of its own, which also holds the encoder's vectors of
// some fixed sentences. One of those goes with every request, so other weights
// behind the same name are noticed before any of their vectors is used. Its
// vector also stamps the key of every other, so whatever processes write to a
// log, and whatever part of it is lost, a space finds only its own.
//
// Call everything here under index.Guard, as project.View does.
package ask

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/zeebo/xxh3"

	"goshawk/internal/ask/vectorlog"
	"goshawk/internal/encoder"
	"goshawk/internal/index"
	"goshawk/internal/lang"
)

// The reasons for which a space cannot answer.
var (
	ErrNotEmbedded = errors.New("this project has not been encoded with this encoder")
	ErrOtherSpace  = errors.New("the encoder no longer gives the vectors that it gave for this project")
)

// Space is a project's vectors from one encoder. It is not safe for concurrent use.
type Space struct {
	encoder *encoder.Encoder
	path    string
	log     *vectorlog.Log
	// edition seeds the keys of lists, as another build may number declarations otherwise.
	edition uint64
	// stamp is the hash of the first probe's vector.
	stamp uint64
	// unsaved is why a record could not be stored.
	unsaved error
}

// Open returns the space that lies beside the index in a folder. It does not reach the encoder.
func Open(indexDir string, e *encoder.Encoder) (*Space, error) {
	name := fmt.Sprintf("vectors-%016x", xxh3.HashString(fmt.Sprintf("%q %q %t", e.Name, e.CodePrefix, e.Hosted)))
	s := &Space{encoder: e, path: filepath.Join(filepath.Dir(indexDir), name), edition: xxh3.HashString(filepath.Base(indexDir))}
	return s, s.load()
}

func (s *Space) load() error {
	log, err := vectorlog.Open(s.path)
	if err == nil {
		s.log = log
		s.restamp()
	}
	return err
}

func (s *Space) restamp() { s.stamp = xxh3.Hash(s.identity()) }

// identity returns the first probe's vector, or nothing if encoding has not begun.
func (s *Space) identity() []byte {
	vector, _ := s.log.Get(identityKey())
	return vector
}

// stamped turns the key of a text into that of this space's record of it.
func (s *Space) stamped(key uint64) uint64 { return key ^ s.stamp }

// get returns nothing if the space has no record of a text.
func (s *Space) get(key uint64) []byte {
	value, _ := s.log.Get(s.stamped(key))
	return value
}

func (s *Space) has(key uint64) bool { return len(s.get(key)) > 0 }

// Close releases the space.
func (s *Space) Close() { _ = s.log.Close() } // all that was added is written

// Exists reports whether encoding has begun.
func (s *Space) Exists() bool { return s.identity() != nil }

func (s *Space) add(records ...vectorlog.Record) {
	if err := s.log.Add(records...); err != nil {
		s.unsaved = err
	}
}

// Begin makes the space that of the encoder as it is now, and reports whether that discarded another's.
func (s *Space) Begin(ctx context.Context) (replaced bool, err error) {
	vectors, err := s.encoder.Encode(ctx, prefixed(s.encoder.CodePrefix, probes()))
	if err != nil {
		return false, err
	}
	if len(vectors[0]) > vectorlog.MaxWidth {
		return false, fmt.Errorf("the encoder's vectors have %d dimensions, and at most %d are supported", len(vectors[0]), vectorlog.MaxWidth)
	}
	if replaced = s.Exists() && !s.isOwn(vectors[0]); replaced {
		if err := errors.Join(s.log.Close(), os.Remove(s.path)); err != nil {
			return false, err
		}
		if err := s.load(); err != nil {
			return false, err
		}
	}
	if !s.Exists() {
		s.add(vectorlog.Record{Key: identityKey(), Value: vectorlog.Pack(vectors[0])})
		s.restamp()
	}
	for i, vector := range vectors {
		if !s.has(probeKey(i)) {
			s.add(vectorlog.Record{Key: s.stamped(probeKey(i)), Value: vectorlog.Pack(vector)})
		}
	}
	return replaced, s.unsaved
}

// encode returns the texts' vectors, if the encoder is still the one that the space came from.
func (s *Space) encode(ctx context.Context, prefix string, texts []string) ([][]float32, error) {
	vectors, err := s.encoder.Encode(ctx, append(prefixed(prefix, texts), s.encoder.CodePrefix+probes()[0]))
	if err != nil {
		return nil, err
	}
	if !s.isOwn(vectors[len(texts)]) {
		return nil, ErrOtherSpace
	}
	return vectors[:len(texts)], nil
}

func prefixed(prefix string, texts []string) []string {
	longer := make([]string, len(texts))
	for i, text := range texts {
		longer[i] = prefix + text
	}
	return longer
}

// listing is a file and its passages.
type listing struct {
	file index.FileID
	key  uint64
	list []byte
}

// listings returns the passages of every file of code. It reads only the files that it has not met.
func (s *Space) listings(ctx context.Context, snapshot *index.Snapshot) ([]listing, error) {
	var all []listing
	var fresh []vectorlog.Record
	defer func() { s.add(fresh...) }()
	for file := range index.FileID(snapshot.Len()) {
		language := snapshot.Language(file)
		if !snapshot.Indexed(file) || language.Category != lang.Code {
			continue
		}
		// The same text has other declarations if its parser failed and the token reader took it.
		hash, reading := snapshot.Hash(file), xxh3.HashStringSeed(language.ID, s.edition+uint64(len(snapshot.Units(file))))
		l := listing{file: file, key: xxh3.HashSeed(hash[:], reading)}
		var known bool
		if l.list, known = s.log.Get(l.key); !known {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			for p := range passagesOf(snapshot, file) {
				l.list = p.appendTo(l.list)
			}
			fresh = append(fresh, vectorlog.Record{Key: l.key, Value: l.list})
		}
		all = append(all, l)
	}
	return all, nil
}
