package index

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// ErrDamaged reports stored bytes that cannot be trusted. The remedy is to rebuild.
var ErrDamaged = errors.New("the index is damaged")

var errBug = errors.New("internal error")

// failure carries an error out of code that reads a snapshot, which would
// otherwise have to return one from every accessor.
type failure struct{ err error }

func damage(cause string) failure { return failure{fmt.Errorf("%w: %s", ErrDamaged, cause)} }

// Guard runs a function that reads snapshots, and returns damage, a fault in a
// mapping or a bug as an error. Every goroutine that reads one needs its own.
func Guard(read func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			err = cause.err
		case interface{ Addr() uintptr }:
			err = damage("a mapped file cannot be read").err
		default:
			err = fmt.Errorf("%w: %v\n%s", errBug, cause, debug.Stack())
		}
	}()
	return read()
}

// Raise passes to the caller's Guard an error that says the snapshot cannot be used, such as
// [Parallel] may return. Any other error, or none, is left to the caller.
func Raise(err error) {
	if _, changed := errors.AsType[*ChangedError](err); changed || errors.Is(err, ErrDamaged) || errors.Is(err, errBug) {
		panic(failure{err})
	}
}

// Workers returns how many goroutines are worth starting for n jobs, if each should get several.
func Workers(n, several int) int { return max(1, min(runtime.GOMAXPROCS(0), n/several)) }

// Parallel runs a guarded function on each of several goroutines. They share
// the numbers from 0 to n, handed out in rising order, by ranging over jobs.
func Parallel(ctx context.Context, workers, n int, work func(jobs func(yield func(int) bool)) error) error {
	group, stop := errgroup.WithContext(ctx)
	var next atomic.Int64
	jobs := func(yield func(int) bool) {
		for stop.Err() == nil {
			if job := int(next.Add(1)) - 1; job >= n || !yield(job) {
				return
			}
		}
	}
	guarded := func() error { return Guard(func() error { return work(jobs) }) }
	if workers == 1 {
		return errors.Join(guarded(), ctx.Err())
	}
	for range workers {
		group.Go(guarded)
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
