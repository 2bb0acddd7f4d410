package encoder

import (
	"context"
	"fmt"
	"sync"
	"time"

	"goshawk/internal/model"
)

// A server that has had no work for this long is stopped.
const idleTime = 5 * time.Minute

// Runner starts a llama-server when an encoder is first used, and keeps it while it has work.
// The zero value is ready, and is safe for concurrent use.
type Runner struct {
	mu     sync.Mutex
	server *server
	users  int
	idle   *time.Timer
}

// Encoder returns pinned weights as an encoder. It starts nothing yet.
func (r *Runner) Encoder(p Pinned, launch Launch) *Encoder {
	return &Encoder{Name: p.Name(), ownServer: true, connect: func(ctx context.Context) (*model.Client, func(), error) {
		s, err := r.acquire(p.Weights, launch)
		if err != nil {
			return nil, nil, err
		}
		if err := s.await(ctx); err != nil {
			r.release()
			return nil, nil, err
		}
		return s.client, r.release, nil
	}}
}

func (r *Runner) acquire(weights File, launch Launch) (_ *server, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.server == nil || r.server.hasEnded() {
		r.stop()
		if r.server, err = start(launch); err != nil {
			return nil, err
		}
		// The server loads damaged weights without a word. It is starting while they are checked.
		if err := weights.check(launch.Weights); err != nil {
			r.stop()
			return nil, fmt.Errorf("the model is damaged: %w; `goshawk fetch-model` mends it", err)
		}
	}
	r.users++
	return r.server, nil
}

func (r *Runner) release() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.users--; r.idle != nil {
		r.idle.Stop()
	}
	r.idle = time.AfterFunc(idleTime, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.users == 0 {
			r.stop()
		}
	})
}

// Close stops the server, if there is one, and waits for it to end.
func (r *Runner) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stop()
}

func (r *Runner) stop() {
	if r.server != nil {
		r.server.stop()
		r.server = nil
	}
}
