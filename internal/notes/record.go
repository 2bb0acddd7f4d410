package notes

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	fastjson "github.com/segmentio/encoding/json"

	"goshawk/internal/database"
	"goshawk/internal/notes/anchor"
	"goshawk/internal/terms"
)

// ADR is the kind of the records that are versions of the project's decision document.
const ADR = "adr"

var (
	noteKinds = []string{"decision", "verdict", "summary", "signal"}
	kinds     = append(slices.Clone(noteKinds), ADR)
)

// Limits on a record, in bytes.
const (
	maxName  = 200
	maxTitle = 1000
	maxBody  = 1 << 20
	maxTags  = 100
)

// Record is a note. Its JSON form is a line of an export. Only LastSeen ever changes.
type Record struct {
	ID        string    `json:"id"`
	Kind      string    `json:"kind"`
	Title     string    `json:"title"`
	Body      string    `json:"body"`
	Tags      []string  `json:"tags,omitempty"`
	Author    string    `json:"author"`
	WrittenAt time.Time `json:"written_at"`
	// Supersedes is the ID of the record that this one replaces.
	Supersedes string `json:"supersedes,omitempty"`
	// Anchor is the symbol as it was when the record was written, and LastSeen as it was last found, if it has changed.
	Anchor   *anchor.Anchor `json:"anchor,omitempty"`
	LastSeen *anchor.Anchor `json:"last_seen,omitempty"`
}

// Latest returns the last that is known of the record's symbol, or nil.
func (r *Record) Latest() *anchor.Anchor { return cmp.Or(r.LastSeen, r.Anchor) }

// InvalidError is a fault in what was to be stored, not in storing it.
type InvalidError struct{ error }

func invalidf(format string, a ...any) error { return InvalidError{fmt.Errorf(format, a...)} }

// checkText refuses what PostgreSQL would, so that any store can take what another has.
func checkText(name, text string, limit int) error {
	switch {
	case len(text) > limit:
		return invalidf("%s is %d bytes long, and at most %d are kept", name, len(text), limit)
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return invalidf("%s must be UTF-8 text with no NUL character", name)
	}
	return nil
}

func checkOrigin(id, author string, written time.Time) error {
	if id == "" || written.Year() < 1970 || written.UTC().Year() > 9999 {
		return invalidf("id and written_at are required")
	}
	return cmp.Or(checkText("id", id, maxName), checkText("author", author, maxTitle))
}

// Check reports whether a record's own content may be stored.
func (r *Record) Check() error {
	switch {
	case !slices.Contains(kinds, r.Kind):
		return invalidf("the kind %q is none of %s", terms.Clip(r.Kind, 80), strings.Join(kinds, ", "))
	case strings.TrimSpace(r.Title) == "" || strings.TrimSpace(r.Body) == "":
		return invalidf("a record needs a title and a body")
	case len(r.Tags) > maxTags:
		return invalidf("a record has at most %d tags", maxTags)
	case r.Anchor == nil && r.LastSeen != nil, r.Anchor != nil && r.Anchor.Symbol == "":
		return invalidf("an anchor must name its symbol")
	}
	for _, tag := range r.Tags {
		if err := checkText("a tag", tag, maxName); err != nil {
			return err
		}
	}
	return cmp.Or(checkText("title", r.Title, maxTitle), checkText("body", r.Body, maxBody), checkText("supersedes", r.Supersedes, maxName))
}

func (r *Record) checkWhole() error {
	return cmp.Or(r.Check(), checkOrigin(r.ID, r.Author, r.WrittenAt))
}

// Add gives a record its time, and an ID if it has none, and returns it once it is on disk.
// If the store has one of that ID, it returns that one.
func (s *Store) Add(ctx context.Context, r Record) (Record, error) {
	r.ID, r.WrittenAt = cmp.Or(r.ID, NewID()), now()
	if err := r.checkWhole(); err != nil {
		return r, err
	}
	err := s.grow(ctx, func(tx *sql.Tx) error {
		if stored, err := s.records(ctx, tx, "body", "id = $1", r.ID); err != nil {
			return err
		} else if len(stored) > 0 {
			r = stored[0]
			return nil
		}
		if r.Supersedes != "" {
			earlier, err := s.records(ctx, tx, "body", "id = $1", r.Supersedes)
			if err != nil {
				return err
			}
			if len(earlier) == 0 || (earlier[0].Kind == ADR) != (r.Kind == ADR) {
				return invalidf("this project has no note %q to supersede", r.Supersedes)
			}
			if !r.WrittenAt.After(earlier[0].WrittenAt) { // clocks differ
				r.WrittenAt = earlier[0].WrittenAt.Add(time.Microsecond)
			}
		}
		return s.insertRecord(ctx, tx, r)
	})
	return r, err
}

func now() time.Time { return time.Now().UTC().Truncate(time.Microsecond) }

func (s *Store) insertRecord(ctx context.Context, tx *sql.Tx, r Record) error {
	row := recordRow{id: r.ID, kind: r.Kind, title: r.Title, author: r.Author, supersedes: r.Supersedes, written: r.WrittenAt.UnixMicro(),
		body: sql.NullString{String: r.Body, Valid: true}, tags: column(append([]string{}, r.Tags...)), anchor: column(r.Anchor), lastSeen: column(r.LastSeen)}
	sums := row.sums()
	_, err := tx.ExecContext(ctx, `INSERT INTO notes_records (store, id, kind, title, body, tags, author, written_at, supersedes, anchor, last_seen, sums)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)`, s.ID(), row.id, row.kind, row.title, row.body, row.tags,
		row.author, row.written, row.supersedes, row.anchor, row.lastSeen, strings.Join(sums[:], ""))
	return err
}

// column returns a value as JSON, or NULL for a nil one.
func column(value any) sql.NullString {
	data, _ := json.Marshal(value) // only plain data comes here
	if string(data) == "null" {
		return sql.NullString{}
	}
	return sql.NullString{String: string(data), Valid: true}
}

func fromColumn(text sql.NullString, value any) error {
	if !text.Valid {
		return nil
	}
	return fastjson.Unmarshal([]byte(text.String), value) // every answer that shows code reads all the anchors
}

// Records returns every record, the oldest first. With an error of damage, it returns those that are sound.
func (s *Store) Records(ctx context.Context) ([]Record, error) {
	records, err := s.records(ctx, s.db.sql, "body", "TRUE")
	return records, cmp.Or(err, s.checkRows(ctx, "notes_records"))
}

// Versions returns the versions of the decision document, the oldest first.
func (s *Store) Versions(ctx context.Context) ([]Record, error) {
	// Asked for so, one whose kind is damaged is not passed over.
	others, arguments := among(noteKinds)
	records, err := s.records(ctx, s.db.sql, "body", "(kind "+others+") IS NOT TRUE", arguments...)
	return records, cmp.Or(err, s.checkRows(ctx, "notes_records"))
}

// Anchored returns, without their bodies, the records that have an anchor and are not superseded.
func (s *Store) Anchored(ctx context.Context) ([]Record, error) {
	records, err := s.records(ctx, s.db.sql, "NULL", "(anchor IS NOT NULL OR supersedes <> '')")
	replaced := Successors(records)
	return slices.DeleteFunc(records, func(r Record) bool { return r.Anchor == nil || replaced[r.ID] != "" }), err
}

// Successors maps the ID of each superseded record to that of the last to supersede it.
func Successors(records []Record) map[string]string {
	successors := map[string]string{}
	for _, r := range records {
		if r.Supersedes != "" {
			successors[r.Supersedes] = r.ID
		}
	}
	return successors
}

// records takes SQL for the body and for the rows that are wanted.
func (s *Store) records(ctx context.Context, from database.Querier, body, condition string, arguments ...any) ([]Record, error) {
	in, arguments := among(s.ids, arguments...)
	records, err := collect(ctx, s.db, from, scanRecord, "SELECT id, kind, title, "+body+
		", tags, author, written_at, supersedes, anchor, last_seen, sums FROM notes_records WHERE "+condition+" AND store "+in, arguments...)
	slices.SortFunc(records, func(a, b Record) int { return cmp.Or(a.WrittenAt.Compare(b.WrittenAt), cmp.Compare(a.ID, b.ID)) })
	return slices.CompactFunc(records, func(a, b Record) bool { return a.ID == b.ID }), err
}

func scanRecord(rows *sql.Rows, r *Record) error {
	var row recordRow
	var sums sql.NullString
	err := rows.Scan(&row.id, &row.kind, &row.title, &row.body, &row.tags, &row.author, &row.written, &row.supersedes, &row.anchor, &row.lastSeen, &sums)
	if err == nil && !row.matches(sums) {
		return fmt.Errorf("the record %.40q is not as it was written", row.id)
	}
	*r = Record{ID: row.id, Kind: row.kind, Title: row.title, Body: row.body.String, Author: row.author,
		WrittenAt: time.UnixMicro(row.written).UTC(), Supersedes: row.supersedes}
	return cmp.Or(err, fromColumn(row.tags, &r.Tags), fromColumn(row.anchor, &r.Anchor), fromColumn(row.lastSeen, &r.LastSeen))
}

// Saw keeps, by the IDs of records, how their symbols were last found.
func (s *Store) Saw(ctx context.Context, sightings map[string]*anchor.Anchor) error {
	if len(sightings) == 0 {
		return nil
	}
	return s.db.transact(ctx, func(tx *sql.Tx) error {
		for id, seen := range sightings {
			in, arguments := among(s.ids, column(seen), sumOf(column(seen)), id)
			update := fmt.Sprintf("UPDATE notes_records SET last_seen = $1, sums = substr(sums, 1, %d) || $2 WHERE id = $3 AND store ", 2*sumDigits)
			if _, err := tx.ExecContext(ctx, update+in, arguments...); err != nil {
				return err
			}
		}
		return nil
	})
}
