// Package database opens and migrates the SQL databases that hold data which cannot be rebuilt.
//
// A file is private from the moment that it exists, any number of processes may open it at
// once, and a database in a later release's format is refused untouched.
package database

import (
	"context"
	"database/sql"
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
	_ "modernc.org/sqlite" // registers the driver

	"goshawk/internal/wholefile"
)

// OpenSQLite returns a pool for a file, which it does not create. Writers wait their turn.
func OpenSQLite(file string, pragmas ...string) (*sql.DB, error) {
	file, err := filepath.Abs(file)
	if err != nil {
		return nil, err
	}
	options := url.Values{"mode": {"rw"}, "_txlock": {"immediate"}, "_pragma": append([]string{"busy_timeout(30000)"}, pragmas...)}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/"), RawQuery: options.Encode()}
	return sql.Open("sqlite", address.String())
}

const leastPage = 512

// PrepareSQLite creates a file if it is missing, or else checks all of it. It then calls migrate while no other process is preparing it.
func PrepareSQLite(ctx context.Context, file string, pool *sql.DB, migrate func() error) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	turn := flock.New(file + ".lock")
	if _, err := turn.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return err
	}
	defer turn.Close()
	info, err := os.Stat(file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = create(ctx, file)
	case err != nil:
	case info.Size() < leastPage: // SQLite would take it for a new database
		err = fmt.Errorf("%w: it has only %d bytes", ErrDamaged, info.Size())
	default:
		err = CheckSQLite(ctx, pool, "")
	}
	if err != nil {
		return err
	}
	return migrate()
}

// create gives a file its name only once it has a first page, so that an empty one is always damaged.
func create(ctx context.Context, file string) error {
	draft, err := wholefile.Draft(file, wholefile.From(strings.NewReader("")))
	if err != nil {
		return err
	}
	pool, err := OpenSQLite(draft)
	if err == nil {
		_, err = pool.ExecContext(ctx, "PRAGMA user_version = 0")
		err = errors.Join(err, pool.Close())
	}
	if err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	return wholefile.Place(draft, file)
}

// Schema is one package's tables.
type Schema struct {
	// Table lists the migrations that have run.
	Table string
	// Files has a folder "migrations" of goose scripts, numbered from 1 without gaps.
	Files fs.FS
}

const migrationsFolder = "migrations"

// IsCurrent reports, in one query, whether a database needs no migration. One from a later release is an error.
func (s Schema) IsCurrent(ctx context.Context, pool *sql.DB) (bool, error) {
	scripts, err := fs.ReadDir(s.Files, migrationsFolder)
	if err != nil {
		return false, err
	}
	var version int
	// Where the table is missing or cannot be read, migrating makes it or says why not.
	_ = pool.QueryRowContext(ctx, "SELECT MAX(version_id) FROM "+s.Table).Scan(&version)
	if version > len(scripts) {
		return false, fmt.Errorf("it is in format %d and this Goshawk knows only up to %d; upgrade it", version, len(scripts))
	}
	return version == len(scripts), nil
}

// Migrate brings a database up to date. The caller keeps other processes from doing so at the same time.
func (s Schema) Migrate(ctx context.Context, pool *sql.DB, dialect goose.Dialect) error {
	if current, err := s.IsCurrent(ctx, pool); current || err != nil {
		return err
	}
	scripts, _ := fs.Sub(s.Files, migrationsFolder) // the name is a valid one
	provider, err := goose.NewProvider(dialect, pool, scripts, goose.WithTableName(s.Table), goose.WithDisableGlobalRegistry(true))
	if err == nil {
		_, err = provider.Up(ctx)
	}
	return err
}
