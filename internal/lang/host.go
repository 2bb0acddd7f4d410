package lang

import (
	"iter"
	"sync"
)

// worthAWorker is how much text makes a second worker worth its start and its tens of megabytes.
const worthAWorker = 2 << 20

// Host runs one worker while it is needed. Readers that share a Host take turns.
type Host struct {
	mu     sync.Mutex
	worker *worker
	served int // bytes of requests
}

// SharedHost returns a Host for all who will read some files, given by path and
// size, or nil if so many need a grammar that each Reader should have its own.
func (d Detector) SharedHost(files iter.Seq2[string, int64]) *Host {
	var total int64
	for path, size := range files {
		if g := d.Detect(path, nil).Grammar(); g != nil && g.Direct == nil {
			if total += size; total > worthAWorker {
				return nil
			}
		}
	}
	return new(Host)
}

// isBusy reports whether another Reader is using the worker.
func (h *Host) isBusy() bool {
	if h == nil {
		return false
	}
	free := h.mu.TryLock()
	if free {
		h.mu.Unlock()
	}
	return !free
}

// stop ends the worker, unless another Reader is using it and so will see to that.
func (h *Host) stop() {
	if h != nil && h.mu.TryLock() {
		defer h.mu.Unlock()
		h.stopWorker()
	}
}

func (h *Host) stopWorker() {
	if h.worker != nil {
		h.worker.stop()
		h.worker = nil
	}
}

// exchange returns the replies to some requests, valid until the next call, or an error if the worker died.
func (r *Reader) exchange(requests []byte) (replies []byte, err error) {
	if r.Host == nil {
		r.Host = new(Host)
	}
	h := r.Host
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.worker == nil {
		if h.worker, err = startWorker(); err != nil {
			// Where no process may be started, the facts must still be the same.
			return r.answer(nil, requests), nil //nolint:nilerr // answered here
		}
	}
	if r.replies, err = h.worker.exchange(requests, r.replies); err != nil {
		h.stopWorker()
	}
	// Names do not foretell every need, such as that of C++ in ".h" files. A busy Host hands its worker over.
	if h.served += len(requests); h.served > worthAWorker {
		r.Host, h.worker = &Host{worker: h.worker}, nil
	}
	return r.replies, err
}
