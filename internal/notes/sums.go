package notes

import (
	"context"
	"database/sql"
	"fmt"
	"hash/crc32"
	"strings"
)

// SQLite notices damage to its own structure, but not to a value. So each row has "sums": for each group of
// its columns, eight hex digits of the CRC-32 of their values, each followed by a NUL. They are stored, so this never changes.

const sumDigits = 8

func sumOf(columns ...any) string {
	sum := crc32.NewIEEE()
	for _, value := range columns {
		if text, ok := value.(sql.NullString); ok {
			value = text.String
		}
		fmt.Fprint(sum, value, "\x00")
	}
	return fmt.Sprintf("%0*x", sumDigits, sum.Sum32())
}

// recordRow is a record as its columns hold it.
type recordRow struct {
	id, kind, title, author, supersedes string
	written                             int64
	// body is NULL if it was not asked for.
	body, tags, anchor, lastSeen sql.NullString
}

// sums has three groups, as the body is not always read and last_seen changes.
func (r *recordRow) sums() [3]string {
	return [...]string{sumOf(r.id, r.kind, r.title, r.tags, r.author, r.written, r.supersedes, r.anchor), sumOf(r.body), sumOf(r.lastSeen)}
}

func (r *recordRow) matches(stored sql.NullString) bool {
	sums := r.sums()
	if !r.body.Valid {
		return !stored.Valid || strings.HasPrefix(stored.String, sums[0]) && strings.HasSuffix(stored.String, sums[2])
	}
	return !stored.Valid || stored.String == strings.Join(sums[:], "")
}

// checkRows makes sure that an SQLite table's index leads to all of the store's rows. It reads only the start of each row.
func (s *Store) checkRows(ctx context.Context, table string) error {
	if s.db.file == "" {
		return nil
	}
	in, arguments := among(s.ids)
	total := "(SELECT total(rowid) FROM " + table + " %s WHERE store " + in + ")"
	_, err := collect(ctx, s.db, s.db.sql, func(rows *sql.Rows, same *bool) error {
		if err := rows.Scan(same); err != nil || *same {
			return err
		}
		return fmt.Errorf("%s and its index disagree", table)
	}, "SELECT "+fmt.Sprintf(total, "")+" = "+fmt.Sprintf(total, "NOT INDEXED"), arguments...)
	return err
}
