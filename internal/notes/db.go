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
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
	_ "modernc.org/sqlite" // registers the driver
)

// FileName is the name of the database in the user's data folder.
const FileName = "notes.db"

//go:embed migrations/*.sql
var migrations embed.FS

const versionTable = "notes_schema"

// DB holds the stores of any number of repositories. It is safe for concurrent use.
type DB struct{ sql *sql.DB }

// Open brings the notes_* tables of a database up to date. The dialect is [goose.DialectPostgres]
// or [goose.DialectSQLite3]; with the second, only one process may be opening the database.
func Open(ctx context.Context, pool *sql.DB, dialect goose.Dialect) (*DB, error) {
	db := &DB{pool}
	if current, err := db.isCurrent(ctx); current || err != nil {
		return db, err
	}
	options := []goose.ProviderOption{goose.WithTableName(versionTable), goose.WithDisableGlobalRegistry(true)}
	if dialect == goose.DialectPostgres {
		locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 300))
		if err != nil {
			return nil, err
		}
		options = append(options, goose.WithSessionLocker(locker))
	}
	scripts, _ := fs.Sub(migrations, "migrations") // the name is a valid one
	provider, err := goose.NewProvider(dialect, pool, scripts, options...)
	if err == nil {
		_, err = provider.Up(ctx)
	}
	return db, err
}

// isCurrent reports whether the database needs no migration. One from a later release is refused.
func (db *DB) isCurrent(ctx context.Context) (bool, error) {
	scripts, _ := migrations.ReadDir("migrations") // embedded, so it is there
	var version int
	// Where the table is missing or cannot be read, migrating makes it or says why not.
	_ = db.sql.QueryRowContext(ctx, "SELECT MAX(version_id) FROM "+versionTable).Scan(&version)
	if version > len(scripts) {
		return false, fmt.Errorf("the notes are in format %d and this Goshawk knows only up to %d; upgrade it", version, len(scripts))
	}
	return version == len(scripts), nil
}

// Exists reports whether a data folder may hold notes. It is one system call.
func Exists(dataDir string) bool {
	_, err := os.Stat(filepath.Join(dataDir, FileName))
	return !errors.Is(err, fs.ErrNotExist)
}

// OpenFolder opens or creates the SQLite database in a data folder. Any number of processes may do so at once.
func OpenFolder(ctx context.Context, dataDir string) (_ *DB, err error) {
	file := filepath.Join(dataDir, FileName)
	defer func() {
		if err != nil {
			err = fmt.Errorf("opening the notes in %s: %w", file, err)
		}
	}()
	// A rollback journal, unlike a write-ahead log, works on a network home and leaves one file to back up.
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/"),
		RawQuery: "mode=rw&_txlock=immediate&_pragma=busy_timeout(30000)&_pragma=synchronous(extra)&_pragma=fullfsync(on)"}
	pool, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	db := &DB{pool}
	current, err := db.isCurrent(ctx)
	if !current && err == nil {
		err = migrateFile(ctx, pool, file)
	}
	if err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	return db, nil
}

func migrateFile(ctx context.Context, pool *sql.DB, file string) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	turn := flock.New(file + ".lock")
	if _, err := turn.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return err
	}
	defer turn.Close()
	// SQLite would make the file readable by all.
	created, err := os.OpenFile(file, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err == nil {
		err = created.Close()
	}
	if err == nil || errors.Is(err, fs.ErrExist) {
		_, err = Open(ctx, pool, goose.DialectSQLite3)
	}
	return err
}

// Close closes the pool of connections.
func (db *DB) Close() error { return db.sql.Close() }

// transact commits all of some writes, or none.
func (db *DB) transact(ctx context.Context, write func(*sql.Tx) error) error {
	tx, err := db.sql.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := write(tx); err != nil {
		_ = tx.Rollback() // the database undoes it in any case
		return err
	}
	return tx.Commit()
}

// querier is a pool or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, arguments ...any) (*sql.Rows, error)
}

// collect runs a query and scans each of its rows.
func collect[T any](ctx context.Context, from querier, scan func(*sql.Rows, *T) error, query string, arguments ...any) ([]T, error) {
	rows, err := from.QueryContext(ctx, query, arguments...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		var row T
		if err := scan(rows, &row); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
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
