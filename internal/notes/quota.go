package notes

import (
	"context"
	"database/sql"
)

// WithQuota returns the same store, refusing what would take it past some bytes.
func (s *Store) WithQuota(bytes int64) *Store {
	limited := *s
	limited.quota = bytes
	return &limited
}

// grow is a transaction that adds to the store. One that adds nothing succeeds even in a full store.
func (s *Store) grow(ctx context.Context, write func(*sql.Tx) error) error {
	if s.quota == 0 {
		return s.db.transact(ctx, write)
	}
	return s.db.transact(ctx, func(tx *sql.Tx) error {
		before, err := s.size(ctx, tx)
		if err != nil {
			return err
		}
		if err := write(tx); err != nil {
			return err
		}
		after, err := s.size(ctx, tx)
		if after > max(before, s.quota) {
			return invalidf("the workspace's notes would exceed the server's team_quota of %.1f MB; forget some traces, or ask the operator", float64(s.quota)/(1<<20))
		}
		return err
	})
}

func (s *Store) size(ctx context.Context, tx *sql.Tx) (bytes int64, err error) {
	in, arguments := among(s.ids)
	err = tx.QueryRowContext(ctx, `SELECT CAST(COALESCE(SUM(size), 0) AS BIGINT) FROM (
		SELECT octet_length(title) + octet_length(body) + octet_length(tags) + COALESCE(octet_length(anchor), 0) + COALESCE(octet_length(last_seen), 0) AS size
			FROM notes_records WHERE store `+in+`
		UNION ALL SELECT octet_length(frames) + octet_length(calls) FROM notes_traces WHERE store `+in+`) AS sizes`, arguments...).Scan(&bytes)
	return bytes, err
}
