package store

import (
	"context"
	"database/sql"
	"slices"
	"time"
)

// Event is a row of the audit log. It holds no source, question or token.
type Event struct {
	Time      time.Time `json:"time"`
	Person    string    `json:"person"`
	Action    string    `json:"action"`
	Workspace string    `json:"workspace"`
	// Status is that of HTTP.
	Status  int    `json:"status"`
	Address string `json:"address"`
	Trace   string `json:"trace_id"`
}

// Record appends to the audit log.
func (s *Store) Record(ctx context.Context, events ...Event) error {
	return s.inTx(ctx, func(tx *sql.Tx) error {
		for batch := range slices.Chunk(events, batchRows) {
			var args []any
			for _, e := range batch {
				args = append(args, e.Time.UnixMicro(), e.Person, e.Action, e.Workspace, e.Status, e.Address, e.Trace)
			}
			_, err := tx.ExecContext(ctx, `INSERT INTO audit (time_us, person, action, workspace, status, address, trace) VALUES `+
				placeholders(0, len(batch), 7), args...)
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// Events returns the latest of the audit log, oldest first. An empty person or workspace matches all.
func (s *Store) Events(ctx context.Context, person, workspace string, limit int) ([]Event, error) {
	events, err := list(ctx, s.DB, func(e *Event) []any {
		return []any{(*microseconds)(&e.Time), &e.Person, &e.Action, &e.Workspace, &e.Status, &e.Address, &e.Trace}
	}, `SELECT time_us, person, action, workspace, status, address, trace FROM audit
		WHERE $1 IN ('', person) AND $2 IN ('', workspace) ORDER BY time_us DESC LIMIT $3`, person, workspace, limit)
	slices.Reverse(events)
	return events, err
}
