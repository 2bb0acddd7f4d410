package overlay

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"goshawk/internal/index"
)

// Task is something slow that is being built from a snapshot.
type Task struct {
	board *board
	doing string
	files int
	done  atomic.Int64
}

// board lists a snapshot's tasks, so that all who wait for one hear of it.
type board struct {
	mu    sync.Mutex
	tasks []*Task
}

func boardOf(s *index.Snapshot) *board {
	type key struct{}
	return index.Memo(s, key{}, func() *board { return new(board) })
}

// Begin announces a task over some number of files, or zero if that is not known.
func Begin(s *index.Snapshot, doing string, files int) *Task {
	b := boardOf(s)
	t := &Task{board: b, doing: doing, files: files}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.tasks = append(b.tasks, t)
	return t
}

// Advance counts one file as done.
func (t *Task) Advance() { t.done.Add(1) }

// End withdraws a task.
func (t *Task) End() {
	t.board.mu.Lock()
	defer t.board.mu.Unlock()
	t.board.tasks = slices.DeleteFunc(t.board.tasks, func(other *Task) bool { return other == t })
}

// status describes the task that was begun last, or is empty.
func (b *board) status() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.tasks) == 0 {
		return ""
	}
	t := b.tasks[len(b.tasks)-1]
	if t.files == 0 {
		return t.doing
	}
	return fmt.Sprintf("%s: %d of %d files", t.doing, t.done.Load(), t.files)
}

// watchInterval is long enough that a warm answer never reports progress.
const watchInterval = 150 * time.Millisecond

// Watch reports now and then, from another goroutine, what is being built from a snapshot.
// No report is made once stop has returned.
func Watch(s *index.Snapshot, report func(status string)) (stop func()) {
	b, stopped := boardOf(s), make(chan struct{})
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for ticks := time.Tick(watchInterval); ; {
			select {
			case <-stopped:
				return
			case <-ticks:
				if status := b.status(); status != "" {
					report(status)
				}
			}
		}
	})
	return func() {
		close(stopped)
		watcher.Wait()
	}
}
