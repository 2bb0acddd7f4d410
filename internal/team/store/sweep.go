package store

import (
	"context"
	"slices"
	"time"
)

// Grace is how long contents and objects outlive their last use. It covers
// uploads that are under way, and the time between backing up the database and the bucket.
const Grace = 24 * time.Hour

// idleCheckout is how long a checkout is kept without a push. Its client pushes it again when needed.
const idleCheckout = 30 * 24 * time.Hour

// Expire removes dead tokens, sessions and checkouts, and returns the workspaces that may hold unneeded contents.
func (s *Store) Expire(ctx context.Context, now time.Time) ([]string, error) {
	idle := now.Add(-idleCheckout).UnixMicro()
	for _, step := range []struct {
		statement string
		args      []any
	}{
		{`DELETE FROM tokens WHERE expires < $1`, []any{now.Unix()}},
		{`DELETE FROM sessions WHERE NOT EXISTS (SELECT 1 FROM tokens WHERE session = sessions.id)`, nil},
		{`UPDATE workspaces SET changed = $1 WHERE id IN (SELECT workspace FROM checkouts WHERE person <> '' AND pushed_us < $2)`, []any{now.Unix(), idle}},
		{`DELETE FROM checkouts WHERE person <> '' AND pushed_us < $1`, []any{idle}},
	} {
		if _, err := s.DB.ExecContext(ctx, step.statement, step.args...); err != nil {
			return nil, err
		}
	}
	return list(ctx, s.DB, one[string], `SELECT id FROM workspaces WHERE swept < $1 AND swept <= changed + $2 ORDER BY swept`,
		now.Add(-Grace).Unix(), int64(Grace.Seconds()))
}

// SweepContents removes those of a workspace that are neither needed nor lately claimed.
func (s *Store) SweepContents(ctx context.Context, workspace string, needed map[string]bool, now time.Time) error {
	cutoff := now.Add(-Grace).Unix()
	old, err := list(ctx, s.DB, one[string], `SELECT hash FROM contents WHERE workspace = $1 AND claimed < $2`, workspace, cutoff)
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(slices.DeleteFunc(old, func(hash string) bool { return needed[hash] }), batchRows) {
		_, err := s.DB.ExecContext(ctx, `DELETE FROM contents WHERE workspace = $1 AND claimed < $2 AND hash IN `+
			placeholders(2, 1, len(batch)), arguments(batch, workspace, cutoff)...)
		if err != nil {
			return err
		}
	}
	_, err = s.DB.ExecContext(ctx, `UPDATE workspaces SET swept = $1 WHERE id = $2`, now.Unix(), workspace)
	return err
}

// SweepObjects calls remove for each object that nothing has used for a while, and then forgets it.
func (s *Store) SweepObjects(ctx context.Context, now time.Time, remove func(context.Context, string) error) error {
	const inUse = `(EXISTS (SELECT 1 FROM contents WHERE pack = objects.name) OR EXISTS (SELECT 1 FROM workspaces WHERE artifact = objects.name))`
	_, err := s.DB.ExecContext(ctx, `UPDATE objects SET orphaned = CASE orphaned WHEN 0 THEN CAST($1 AS BIGINT) ELSE 0 END WHERE (orphaned > 0) = `+inUse, now.Unix())
	if err != nil {
		return err
	}
	orphans, err := list(ctx, s.DB, one[string], `SELECT name FROM objects WHERE orphaned BETWEEN 1 AND $1`, now.Add(-Grace).Unix())
	for i := 0; err == nil && i < len(orphans); i++ {
		if err = remove(ctx, orphans[i]); err == nil {
			_, err = s.DB.ExecContext(ctx, `DELETE FROM objects WHERE name = $1`, orphans[i])
		}
	}
	return err
}
