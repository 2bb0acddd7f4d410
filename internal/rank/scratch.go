package rank

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"goshawk/internal/index"
)

// maxWorkers bounds the goroutines of one search, as each has a reader of its own.
const maxWorkers = 4

// The least that is worth another goroutine: postings to match, files to nominate from, and files to describe or read.
const postingsPerWorker, hopesPerWorker, filesPerWorker = 20_000, 200, 8

// scratch is memory that one search after another uses.
type scratch struct {
	matches    []matches // by shard
	batch      []hope
	candidates []Candidate
	counts     []index.Counts
	supports   []support
	readers    [maxWorkers]reader
}

// reader is the part of a scratch that one goroutine has to itself.
type reader struct {
	runs        []index.Run
	postings    []index.Posting
	unitScores  []float32         // by declaration of one file
	frequencies []index.Frequency // by list, in one file
	near        []nearby          // by list, around one declaration
	nominees    []nominee
	sites       []index.Site
	lineScores  []float32
	tokens      []token
	lines       []line
	// wording is nil until the reader reads a candidate for the question.
	wording *wording
	along   []float32 // how far each term goes toward the title's meaning, once that is known
	// source is the text of the file that was read last.
	source   []byte
	sourceOf index.FileID
	checked  []index.FileID
	lexicon  lexicon
}

const noFile = ^index.FileID(0)

var (
	scratches = sync.Pool{New: func() any { return new(scratch) }}
	// spare outlasts collections. Growing a scratch sets off enough of them to
	// empty the pool, so with the pool alone one search after another would grow its own.
	spare atomic.Pointer[scratch]
)

func newScratch() *scratch {
	s := spare.Swap(nil)
	if s == nil {
		s, _ = scratches.Get().(*scratch)
	}
	for i := range s.readers {
		r := &s.readers[i]
		r.wording, r.sourceOf, r.checked = nil, noFile, r.checked[:0]
	}
	return s
}

func (s *scratch) release() {
	clear(s.candidates)
	for i := range s.matches {
		clear(s.matches[i].stored) // they point into the snapshot
	}
	if !spare.CompareAndSwap(nil, s) {
		scratches.Put(s)
	}
}

// inParallel does some jobs, in rising order, on up to a number of goroutines.
// Each is given a copy of the search that differs only in its reader.
func (s *search) inParallel(ctx context.Context, workers, jobs int, work func(s *search, job int)) error {
	var started atomic.Int32
	workers = max(1, min(workers, jobs, maxWorkers, runtime.GOMAXPROCS(0)))
	return index.Parallel(ctx, workers, jobs, func(jobs func(func(int) bool)) error {
		own := *s
		own.reader = &s.readers[started.Add(1)-1]
		for job := range jobs {
			work(&own, job)
		}
		return nil
	})
}

// resized returns a slice of some length, which may still hold what the given one did.
func resized[T any](items []T, length int) []T {
	if length > cap(items) {
		return make([]T, length, max(length, 2*cap(items)))
	}
	return items[:length]
}

func zeroed[T any](items []T, length int) []T {
	items = resized(items, length)
	clear(items)
	return items
}
