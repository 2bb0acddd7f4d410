// Package notes keeps the user's own data: notes, decision records and run-time traces.
//
// Unlike an index, none of it can be rebuilt. Records are never removed, a write
// is on disk before it is acknowledged, and every release opens what an earlier
// one stored. The same SQL runs on SQLite and on PostgreSQL.
package notes

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/pressly/goose/v3"

	"goshawk/internal/database"
)

// FileName is the name of the database in the user's data folder.
const FileName = "notes.db"

//go:embed migrations/*.sql
var migrations embed.FS

func schema() database.Schema { return database.Schema{Table: "notes_schema", Files: migrations} }

// DB holds the stores of any number of repositories. It is safe for concurrent use.
type DB struct {
	sql *sql.DB
	// file is empty unless the database is a data folder's.
	file string
}

// Open brings the notes_* tables of a database up to date. Only one process may be doing so.
func Open(ctx context.Context, pool *sql.DB, dialect goose.Dialect) (*DB, error) {
	return &DB{sql: pool}, schema().Migrate(ctx, pool, dialect)
}

// Exists reports whether a data folder may hold notes. It is one system call.
func Exists(dataDir string) bool {
	_, err := os.Stat(filepath.Join(dataDir, FileName))
	return !errors.Is(err, fs.ErrNotExist)
}

// OpenFolder opens or creates the SQLite database in a data folder. Any number of processes may do so at once.
func OpenFolder(ctx context.Context, dataDir string) (*DB, error) {
	file := filepath.Join(dataDir, FileName)
	// A rollback journal, unlike a write-ahead log, works on a network home and leaves one file to back up.
	pool, err := database.OpenSQLite(file, "synchronous(extra)", "fullfsync(on)")
	if err != nil {
		return nil, err
	}
	current, err := schema().IsCurrent(ctx, pool)
	if err != nil {
		err = fmt.Errorf("%s: %w", file, err)
	} else if !current {
		err = database.PrepareSQLite(ctx, file, pool, func() error { return schema().Migrate(ctx, pool, goose.DialectSQLite3) })
	}
	if err == nil {
		err = database.CheckSQLite(ctx, pool, "notes_identities") // all else is found through it
	}
	if err != nil {
		_ = pool.Close() // the first error says more
		return nil, fmt.Errorf("opening the notes: %w", database.Explain(file, restore, err))
	}
	return &DB{pool, file}, nil
}

// The remedies for damage.
const (
	restore = "put a backup in its place, or move it aside to start anew"
	salvage = "`goshawk notes export --salvage` gives what is still sound; then " + restore + " and import that"
)

func (db *DB) explain(err error) error {
	if db.file == "" {
		return err
	}
	return database.Explain(db.file, salvage, err)
}

// Close closes the pool of connections.
func (db *DB) Close() error { return db.sql.Close() }

// transact commits all of some writes, or none.
func (db *DB) transact(ctx context.Context, write func(*sql.Tx) error) error {
	return db.explain(database.Transact(ctx, db.sql, write))
}

// collect is [database.Collect]. In a transaction it leaves its error for transact to explain.
func collect[T any](ctx context.Context, db *DB, from database.Querier, scan func(*sql.Rows, *T) error, query string, arguments ...any) ([]T, error) {
	all, err := database.Collect(ctx, from, scan, query, arguments...)
	if from == db.sql {
		err = db.explain(err)
	}
	return all, err
}

func scanString(rows *sql.Rows, value *string) error { return rows.Scan(value) }

// among returns "IN ($n, ...)" for some values, and the arguments with those values added.
func among(values []string, arguments ...any) (string, []any) {
	places := []string{"NULL"} // an empty list is no SQL
	for _, value := range values {
		arguments = append(arguments, value)
		places = append(places, fmt.Sprintf("$%d", len(arguments)))
	}
	return "IN (" + strings.Join(places, ", ") + ")", arguments
}
