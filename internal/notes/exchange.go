package notes

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"goshawk/internal/terms"
)

// maxLine is room for the largest trace.
const maxLine = 256 << 20

// The lines of an export.
type (
	recordLine struct {
		Type string `json:"type"`
		Record
	}
	traceLine struct {
		Type string `json:"type"`
		Trace
	}
)

// Contents is all that a store or an export holds.
type Contents struct {
	Records []Record
	Traces  []Trace
}

// Export returns the store's contents. With an error of damage, it returns what is sound.
func (s *Store) Export(ctx context.Context) (Contents, error) {
	records, recordsErr := s.Records(ctx)
	traces, tracesErr := s.Traces(ctx)
	return Contents{records, traces}, cmp.Or(recordsErr, tracesErr)
}

// Includes reports whether the contents have all that others have.
func (c Contents) Includes(other Contents) bool {
	records, traces := map[string]*Record{}, map[string]*Trace{}
	for i, r := range c.Records {
		records[r.ID] = &c.Records[i]
	}
	for i, t := range c.Traces {
		traces[t.ID] = &c.Traces[i]
	}
	return !slices.ContainsFunc(other.Records, func(r Record) bool { return !r.saysTheSame(records[r.ID]) }) &&
		!slices.ContainsFunc(other.Traces, func(t Trace) bool { return !t.saysTheSame(traces[t.ID]) })
}

// Write writes JSON Lines. Equal contents give equal bytes.
func (c Contents) Write(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, r := range c.Records {
		if err := encoder.Encode(recordLine{"record", r}); err != nil {
			return err
		}
	}
	for _, t := range c.Traces {
		if err := encoder.Encode(traceLine{"trace", t}); err != nil {
			return err
		}
	}
	return nil
}

// ReadContents reads JSON Lines. It refuses a field that it does not know, rather than drop it.
func ReadContents(r io.Reader) (Contents, error) {
	var c Contents
	lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLine)
	for number := 1; lines.Scan(); number++ {
		if line := bytes.TrimSpace(lines.Bytes()); len(line) > 0 {
			if err := c.readLine(line); err != nil {
				return Contents{}, invalidf("line %d: %w", number, err)
			}
		}
	}
	return c, lines.Err()
}

func (c *Contents) readLine(line []byte) error {
	var head struct{ Type string }
	if err := cmp.Or(checkText("it", terms.View(line), maxLine), json.Unmarshal(line, &head)); err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.DisallowUnknownFields()
	switch head.Type {
	case "record":
		var r recordLine
		err := decoder.Decode(&r)
		c.Records = append(c.Records, r.Record)
		return cmp.Or(err, r.checkWhole())
	case "trace":
		var t traceLine
		err := decoder.Decode(&t)
		c.Traces = append(c.Traces, t.Trace)
		return cmp.Or(err, t.check())
	}
	return errors.New(`its type must be "record" or "trace"`)
}

// Import adds what the store lacks, all of it or none, and returns how many records and traces that was.
// A record or trace with the ID of a different one is an error, as either would be lost.
func (s *Store) Import(ctx context.Context, c Contents) (records, traces int, err error) {
	err = s.grow(ctx, func(tx *sql.Tx) (err error) {
		if records, err = s.importRecords(ctx, tx, c.Records); err == nil {
			traces, err = s.importTraces(ctx, tx, c.Traces)
		}
		return err
	})
	return records, traces, err
}

func (s *Store) importRecords(ctx context.Context, tx *sql.Tx, records []Record) (added int, err error) {
	stored, err := s.records(ctx, tx, "body", "TRUE")
	if err != nil {
		return 0, err
	}
	byID := make(map[string]Record, len(stored))
	for _, r := range stored {
		byID[r.ID] = r
	}
	for _, r := range records {
		if other, known := byID[r.ID]; known && !r.saysTheSame(&other) {
			return 0, invalidf("the ID %s belongs to a different record; give this one another, and \"supersedes\" if it is a correction", r.ID)
		} else if known {
			continue
		}
		if err := r.checkWhole(); err != nil {
			return 0, err
		}
		if err := s.insertRecord(ctx, tx, r); err != nil {
			return 0, err
		}
		byID[r.ID] = r
		added++
	}
	return added, checkSuccession(byID)
}

// checkSuccession refuses records that supersede each other in a ring, which would hide them all.
func checkSuccession(byID map[string]Record) error {
	reachedFrom := map[string]string{}
	for start := range byID {
		id := start
		for ; id != "" && reachedFrom[id] == ""; id = byID[id].Supersedes {
			reachedFrom[id] = start
		}
		if reachedFrom[id] == start {
			return invalidf("the record %s supersedes itself, directly or through others", id)
		}
	}
	return nil
}

func (s *Store) importTraces(ctx context.Context, tx *sql.Tx, traces []Trace) (added int, err error) {
	for _, t := range traces {
		if err := t.check(); err != nil {
			return 0, err
		}
		in, arguments := among(s.ids, t.ID)
		stored, err := collect(ctx, s.db, tx, scanTrace, selectTraces+"id = $1 AND store "+in, arguments...)
		switch {
		case err != nil:
		case len(stored) == 0:
			_, err = s.insertTrace(ctx, tx, t)
			added++
		case !t.saysTheSame(&stored[0]):
			err = invalidf("the ID %s belongs to a different trace; give this one another", t.ID)
		}
		if err != nil {
			return 0, err
		}
	}
	return added, nil
}

func (r *Record) saysTheSame(other *Record) bool {
	return other != nil && r.Kind == other.Kind && r.Title == other.Title && r.Body == other.Body && slices.Equal(r.Tags, other.Tags) &&
		r.Author == other.Author && r.Supersedes == other.Supersedes && column(r.Anchor) == column(other.Anchor)
}

// saysTheSame leaves out authors and anchors, as two people may ingest one file at different commits,
// and the marks of spans, which a stored trace may lack.
func (t *Trace) saysTheSame(other *Trace) bool {
	return other != nil &&
		slices.EqualFunc(t.Calls, other.Calls, func(a, b Call) bool { return a.Caller == b.Caller && a.Callee == b.Callee && a.Count == b.Count }) &&
		slices.EqualFunc(t.Frames, other.Frames, func(a, b Frame) bool { return a.Name == b.Name && a.File == b.File })
}
