package notes

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"goshawk/internal/notes/anchor"
)

// Limits on one trace.
const (
	MaxFrames = 200_000
	MaxCalls  = 1_000_000
	// MaxCount leaves room for adding counts up.
	MaxCount = 1 << 48
	// maxTraceBytes keeps every export fit to be imported.
	maxTraceBytes = maxLine - 1<<20
)

// Trace is the calls that were seen in one run. Its JSON form is a line of an export.
type Trace struct {
	ID string `json:"id"`
	// Format is what it came as: pairs, otlp or pprof.
	Format    string    `json:"format"`
	Author    string    `json:"author"`
	WrittenAt time.Time `json:"written_at"`
	Frames    []Frame   `json:"frames"`
	Calls     []Call    `json:"calls"`
}

// Frame is a function as a trace names it.
type Frame struct {
	Name string `json:"name"`
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	// Anchor is the symbol that it was found to be, if any, when the trace was stored.
	Anchor *anchor.Anchor `json:"anchor,omitempty"`
	// Ambiguous is set if it fitted several. It then never matches, even once only one is left.
	Ambiguous bool `json:"ambiguous,omitempty"`
}

// Call joins two of a trace's frames, by their places in its list.
type Call struct {
	Caller int   `json:"caller"`
	Callee int   `json:"callee"`
	Count  int64 `json:"count"`
	// Spans, if set, has a mark for each span that was counted. One that several traces hold is one call.
	Spans []byte `json:"spans,omitempty"`
}

// SpanMarkBytes is the size of a span's mark.
const SpanMarkBytes = 8

func (t *Trace) check() error {
	if len(t.Calls) == 0 || len(t.Calls) > MaxCalls || len(t.Frames) > MaxFrames {
		return invalidf("a trace has from 1 to %d calls, among at most %d functions", MaxCalls, MaxFrames)
	}
	for _, call := range t.Calls {
		if min(call.Caller, call.Callee) < 0 || max(call.Caller, call.Callee) >= len(t.Frames) || call.Count < 1 || call.Count > MaxCount {
			return invalidf("each call must join two of the trace's frames and have a count from 1 to %d", MaxCount)
		}
		if len(call.Spans) > 0 && int64(len(call.Spans)) != call.Count*SpanMarkBytes {
			return invalidf("a call's spans must have %d bytes for each of its count", SpanMarkBytes)
		}
	}
	return cmp.Or(checkOrigin(t.ID, t.Author, t.WrittenAt), checkText("format", t.Format, maxName))
}

// AddTrace stores a trace, giving it its time, and an ID if it has none. It reports false if the store had that ID already.
func (s *Store) AddTrace(ctx context.Context, t *Trace) (added bool, err error) {
	t.ID, t.WrittenAt = cmp.Or(t.ID, NewID()), now()
	if err := t.check(); err != nil {
		return false, err
	}
	err = s.grow(ctx, func(tx *sql.Tx) (err error) {
		added, err = s.insertTrace(ctx, tx, *t)
		return err
	})
	return added, err
}

func (s *Store) insertTrace(ctx context.Context, tx *sql.Tx, t Trace) (added bool, err error) {
	in, arguments := among(s.ids, t.ID)
	if had, err := collect(ctx, s.db, tx, scanString, "SELECT id FROM notes_traces WHERE id = $1 AND store "+in, arguments...); err != nil || len(had) > 0 {
		return false, err
	}
	frames, calls := column(t.Frames), column(t.Calls)
	if len(frames.String)+len(calls.String) > maxTraceBytes {
		return false, invalidf("a trace may take at most %d MB as JSON", maxTraceBytes>>20)
	}
	written := t.WrittenAt.UnixMicro()
	_, err = tx.ExecContext(ctx, `INSERT INTO notes_traces (store, id, format, author, written_at, frames, calls, sums)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT DO NOTHING`, s.ID(), t.ID, t.Format, t.Author, written, frames, calls,
		sumOf(t.ID, t.Format, t.Author, written, frames, calls))
	return err == nil, err
}

// ForgetTraces removes some traces: all of them or, if an ID is unknown, none.
func (s *Store) ForgetTraces(ctx context.Context, ids []string) error {
	return s.db.transact(ctx, func(tx *sql.Tx) error {
		for _, id := range ids {
			in, arguments := among(s.ids, id)
			result, err := tx.ExecContext(ctx, "DELETE FROM notes_traces WHERE id = $1 AND store "+in, arguments...)
			if err != nil {
				return err
			}
			if removed, err := result.RowsAffected(); err != nil || removed == 0 {
				return cmp.Or(err, invalidf("this project has no trace %q", id))
			}
		}
		return nil
	})
}

// TraceIDs returns the IDs of the traces. While they stay the same, so do the traces.
func (s *Store) TraceIDs(ctx context.Context) ([]string, error) {
	in, arguments := among(s.ids)
	ids, err := collect(ctx, s.db, s.db.sql, scanString, "SELECT DISTINCT id FROM notes_traces WHERE store "+in+" ORDER BY id", arguments...)
	return ids, cmp.Or(err, s.checkRows(ctx, "notes_traces"))
}

// Traces returns every trace, in the order of IDs. With an error of damage, it returns those that are sound.
func (s *Store) Traces(ctx context.Context) ([]Trace, error) {
	in, arguments := among(s.ids)
	traces, err := collect(ctx, s.db, s.db.sql, scanTrace, selectTraces+"store "+in, arguments...)
	slices.SortStableFunc(traces, func(a, b Trace) int { return cmp.Compare(a.ID, b.ID) })
	return slices.CompactFunc(traces, func(a, b Trace) bool { return a.ID == b.ID }), cmp.Or(err, s.checkRows(ctx, "notes_traces"))
}

const selectTraces = "SELECT id, format, author, written_at, frames, calls, sums FROM notes_traces WHERE "

func scanTrace(rows *sql.Rows, t *Trace) error {
	var written int64
	var frames, calls, sums sql.NullString
	err := rows.Scan(&t.ID, &t.Format, &t.Author, &written, &frames, &calls, &sums)
	if err == nil && sums.Valid && sums.String != sumOf(t.ID, t.Format, t.Author, written, frames, calls) {
		return fmt.Errorf("the trace %.40q is not as it was written", t.ID)
	}
	t.WrittenAt = time.UnixMicro(written).UTC()
	if err := cmp.Or(err, fromColumn(frames, &t.Frames), fromColumn(calls, &t.Calls)); err != nil {
		return err
	}
	if err := t.check(); err != nil { // one without sums could still name a frame that it lacks
		return fmt.Errorf("the trace %.40q is malformed", t.ID)
	}
	return nil
}
