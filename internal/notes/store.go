package notes

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/hex"
	"slices"

	"goshawk/internal/database"
)

// Store is the records and traces of one repository. It is safe for concurrent use.
//
// It may span several store IDs: two clones can each get one before an identity shows
// that they are the same repository. Reading them together, not merging them, lets
// no writer find that its store has gone.
type Store struct {
	db *DB
	// ids is not empty. The first takes what is written.
	ids []string
	// quota, unless it is zero, is the most bytes that it may hold.
	quota int64
}

// Store returns the store of an ID that the caller keeps, such as a workspace's. It need not hold anything yet.
func (db *DB) Store(id string) *Store { return &Store{db: db, ids: []string{id}} }

// ID returns the ID under which the store writes.
func (s *Store) ID() string { return s.ids[0] }

// NewID returns 64 random bits as text.
func NewID() string {
	var id [8]byte
	_, _ = rand.Read(id[:]) // it never fails
	return hex.EncodeToString(id[:])
}

// Binding says that an identity leads to a store.
type Binding struct {
	Identity string `json:"identity"`
	Store    string `json:"store"`
}

func scanBinding(rows *sql.Rows, b *Binding) error { return rows.Scan(&b.Identity, &b.Store) }

// Bindings returns every binding, in the order of stores.
func (db *DB) Bindings(ctx context.Context) ([]Binding, error) {
	return collect(ctx, db, db.sql, scanBinding, "SELECT identity, store FROM notes_identities ORDER BY store, identity")
}

// Find returns the store that any of a project's identities leads to, and makes the others lead
// there too. If there is none, it makes one or returns nil, as create says.
func (db *DB) Find(ctx context.Context, id Identity, create bool) (*Store, error) {
	store, missing, err := db.lookUp(ctx, db.sql, id, create)
	if err != nil || len(missing) == 0 {
		return store, err
	}
	err = db.transact(ctx, func(tx *sql.Tx) error {
		current, missing, err := db.lookUp(ctx, tx, id, create) // another process may have been first
		if err == nil && len(missing) > 0 {
			store, err = current, current.bind(ctx, tx, id.Keys)
		} else if current != nil {
			store = current
		}
		return err
	})
	if !create {
		err = nil // what can only be read is still worth reading
	}
	return store, err
}

// lookUp also returns the bindings that the store lacks.
func (db *DB) lookUp(ctx context.Context, from database.Querier, id Identity, create bool) (*Store, []Binding, error) {
	in, arguments := among(slices.Concat(id.Keys, id.Former))
	found, err := collect(ctx, db, from, scanBinding, "SELECT identity, store FROM notes_identities WHERE identity "+in, arguments...)
	if err != nil || len(found) == 0 && !create {
		return nil, nil, err
	}
	store := &Store{db: db}
	for _, b := range found {
		store.ids = append(store.ids, b.Store)
	}
	if len(found) == 0 {
		store.ids = []string{NewID()}
	}
	slices.Sort(store.ids)
	store.ids = slices.Compact(store.ids)
	return store, slices.DeleteFunc(store.bindings(id.Keys), func(b Binding) bool { return slices.Contains(found, b) }), nil
}

func (s *Store) bindings(keys []string) (all []Binding) {
	for _, id := range s.ids {
		for _, key := range keys {
			all = append(all, Binding{key, id})
		}
	}
	return all
}

// bind makes some identities lead to the store, and frees the path that it had for whatever is put there next.
// The store's other identities come to lead to all of its IDs, so that no clone misses what is written under one.
func (s *Store) bind(ctx context.Context, tx *sql.Tx, keys []string) error {
	in, arguments := among(s.ids, pathScheme+"%")
	if _, err := tx.ExecContext(ctx, "DELETE FROM notes_identities WHERE identity LIKE $1 AND store "+in, arguments...); err != nil {
		return err
	}
	in, arguments = among(s.ids)
	others, err := collect(ctx, s.db, tx, scanString, "SELECT DISTINCT identity FROM notes_identities WHERE store "+in, arguments...)
	if err != nil {
		return err
	}
	for _, b := range s.bindings(slices.Concat(keys, others)) {
		_, err := tx.ExecContext(ctx, "INSERT INTO notes_identities (identity, store) VALUES ($1, $2) ON CONFLICT DO NOTHING", b.Identity, b.Store)
		if err != nil {
			return err
		}
	}
	return nil
}
