package server

import (
	"context"
	"net/http"
	"time"

	"goshawk/internal/team/store"
)

const (
	// Events are stored in batches, so that a question does not wait for a disk.
	auditInterval    = 100 * time.Millisecond
	maxWaitingEvents = 10_000
)

// audit records what a known person did. Strangers and floods could fill the database, so they only reach the log.
func (s *Server) audit(event store.Event) {
	switch {
	case event.Status == http.StatusTooManyRequests:
	case event.Person == "":
		s.logEvent(event)
	default:
		select {
		case s.events <- event:
		default:
			s.logEvent(event)
		}
	}
}

func (s *Server) logEvent(event store.Event) { s.log.Warn("audit", "event", event) }

// writeEvents stores events until the context ends. While the database is down they wait; what cannot wait goes to the log.
func (s *Server) writeEvents(ctx context.Context) {
	var batch []store.Event
	for last := false; !last; {
		select {
		case <-ctx.Done():
			last = true
		case <-time.After(auditInterval):
		}
		for len(s.events) > 0 && (last || len(batch) < maxWaitingEvents) {
			batch = append(batch, <-s.events)
		}
		patience, cancel := context.WithTimeout(context.Background(), headerTimeout)
		if len(batch) > 0 && s.store.Record(patience, batch...) == nil {
			batch = batch[:0]
		}
		cancel()
	}
	for _, event := range batch {
		s.logEvent(event)
	}
}
