package store

import (
	"context"
	"database/sql"
	"net/http"
	"slices"
	"time"

	"goshawk/internal/database"
	"goshawk/internal/team/wire"
)

// Place is where a content is stored.
type Place struct {
	wire.Extent
	Pack string
}

func scanPlace(p *Place) []any { return []any{&p.Hash, &p.Pack, &p.Start, &p.Size} }

// Places returns where a workspace's content with a hash is, or all its contents if the hash is empty.
func (s *Store) Places(ctx context.Context, workspace, hash string) ([]Place, error) {
	query, args := `SELECT hash, pack, start, size FROM contents WHERE workspace = $1`, []any{workspace}
	if hash != "" {
		query, args = query+` AND hash = $2`, append(args, hash)
	}
	return list(ctx, s.DB, scanPlace, query, args...)
}

// AddObject notes an object before it is put in the bucket.
func (s *Store) AddObject(ctx context.Context, name string) error {
	return s.inTx(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `INSERT INTO objects (name) VALUES ($1) ON CONFLICT (name) DO UPDATE SET orphaned = 0`, name)
		return err
	})
}

// AddContents gives a workspace contents that are in the bucket, unless that takes it past its quota.
// They are for the person who has them, until [Store.Share].
func (s *Store) AddContents(ctx context.Context, workspace, person string, places []Place, quota int64) error {
	return s.inTx(ctx, func(tx *sql.Tx) error {
		if err := touch(ctx, tx, workspace); err != nil {
			return err
		}
		for batch := range slices.Chunk(places, batchRows) {
			if err := addPlaces(ctx, tx, workspace, person, batch); err != nil {
				return err
			}
		}
		left, err := room(ctx, tx, workspace, quota)
		if left < 0 {
			return OverQuota(quota)
		}
		return err
	})
}

func addPlaces(ctx context.Context, tx *sql.Tx, workspace, person string, batch []Place) error {
	var rows []any
	hashes, now := make([]string, len(batch)), time.Now().Unix()
	for i, p := range batch {
		rows, hashes[i] = append(rows, workspace, p.Hash, p.Pack, p.Start, p.Size, now, 0), p.Hash
	}
	_, err := tx.ExecContext(ctx, `INSERT INTO contents (workspace, hash, pack, start, size, claimed, shared) VALUES `+
		placeholders(0, len(batch), 7)+` ON CONFLICT DO NOTHING`, rows...)
	if err == nil {
		_, err = tx.ExecContext(ctx, `INSERT INTO holders (person, workspace, hash) SELECT CAST($1 AS TEXT), workspace, hash FROM contents
			WHERE workspace = $2 AND shared = 0 AND hash IN `+placeholders(2, 1, len(batch))+` ON CONFLICT DO NOTHING`, arguments(hashes, person, workspace)...)
	}
	return err
}

// Share opens contents that a person has claimed to all who may read the workspace.
func (s *Store) Share(ctx context.Context, workspace, person string, hashes []string) error {
	held, err := list(ctx, s.DB, one[string], `SELECT hash FROM holders WHERE workspace = $1 AND person = $2`, workspace, person)
	if err != nil || len(held) == 0 {
		return err
	}
	hashes = slices.Sorted(slices.Values(hashes))
	held = slices.DeleteFunc(held, func(hash string) bool {
		_, named := slices.BinarySearch(hashes, hash)
		return !named
	})
	return s.inTx(ctx, func(tx *sql.Tx) error {
		if err := touch(ctx, tx, workspace); err != nil {
			return err
		}
		for batch := range slices.Chunk(held, batchRows) {
			for _, statement := range []string{`UPDATE contents SET shared = 1`, `DELETE FROM holders`} {
				_, err := tx.ExecContext(ctx, statement+` WHERE workspace = $1 AND hash IN `+placeholders(1, 1, len(batch)), arguments(batch, workspace)...)
				if err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// touch notes that a workspace has changed, and makes other such transactions wait for this one.
func touch(ctx context.Context, tx *sql.Tx, workspace string) error {
	_, err := tx.ExecContext(ctx, `UPDATE workspaces SET changed = $1 WHERE id = $2`, time.Now().Unix(), workspace)
	return err
}

// Room returns how many more bytes a workspace may hold.
func (s *Store) Room(ctx context.Context, workspace string, quota int64) (int64, error) {
	return room(ctx, s.DB, workspace, quota)
}

func room(ctx context.Context, db database.Querier, workspace string, quota int64) (int64, error) {
	var used int64
	err := db.QueryRowContext(ctx, `SELECT CAST(COALESCE(SUM(size), 0) AS BIGINT) FROM contents WHERE workspace = $1`, workspace).Scan(&used)
	return quota - used, err
}

// OverQuota is the refusal of more contents.
func OverQuota(quota int64) error {
	return wire.Errorf(http.StatusInsufficientStorage,
		"the workspace would exceed the server's team_quota of %.1f MB; leave files out with .goshawkignore, or ask the operator", float64(quota)/(1<<20))
}

// inReach holds of the contents c that the person $1 may name. Another's edits are not among them.
const inReach = ` (c.shared = 1 OR EXISTS (SELECT 1 FROM holders h WHERE h.workspace = c.workspace AND h.hash = c.hash AND h.person = $1)) `

// Claim keeps contents from being swept for a while, and returns those that the caller must upload.
// It first takes what it can from other workspaces, but only from those that the caller may read.
func (s *Store) Claim(ctx context.Context, caller Caller, workspace string, hashes []string, quota int64) ([]string, error) {
	missing, err := s.claim(ctx, workspace, caller.Person, hashes)
	if err != nil || len(missing) == 0 {
		return nil, err
	}
	var offered []Place
	for batch := range slices.Chunk(missing, batchRows) {
		found, err := list(ctx, s.DB, scanPlace,
			`SELECT hash, pack, start, size FROM contents c WHERE EXISTS (SELECT 1`+readable+`AND w.id = c.workspace) AND`+inReach+`AND hash IN `+
				placeholders(2, 1, len(batch)), arguments(batch, caller.Person, caller.Workspace)...)
		if err != nil {
			return nil, err
		}
		offered = append(offered, found...)
	}
	if len(offered) == 0 {
		return missing, nil
	}
	if err := s.AddContents(ctx, workspace, caller.Person, offered, quota); err != nil {
		return nil, err
	}
	return s.claim(ctx, workspace, caller.Person, missing)
}

// claim writes only to the rows whose last claim is getting old, so most pushes only read.
func (s *Store) claim(ctx context.Context, workspace, person string, hashes []string) ([]string, error) {
	type claimed struct {
		hash string
		time int64
	}
	now, present := time.Now(), map[string]bool{}
	for batch := range slices.Chunk(hashes, batchRows) {
		found, err := list(ctx, s.DB, func(c *claimed) []any { return []any{&c.hash, &c.time} },
			`SELECT hash, claimed FROM contents c WHERE`+inReach+`AND workspace = $2 AND hash IN `+placeholders(2, 1, len(batch)),
			arguments(batch, person, workspace)...)
		if err != nil {
			return nil, err
		}
		var old []string
		for _, c := range found {
			if present[c.hash] = c.time > now.Add(-Grace/2).Unix(); !present[c.hash] {
				old = append(old, c.hash)
			}
		}
		if len(old) > 0 {
			err = s.inTx(ctx, func(tx *sql.Tx) (err error) {
				old, err = list(ctx, tx, one[string], `UPDATE contents SET claimed = $1 WHERE workspace = $2 AND hash IN `+
					placeholders(2, 1, len(old))+` RETURNING hash`, arguments(old, now.Unix(), workspace)...)
				return err
			})
		}
		if err != nil {
			return nil, err
		}
		for _, hash := range old {
			present[hash] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(hashes), func(hash string) bool { return present[hash] }), nil
}
