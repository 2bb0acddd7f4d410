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

// PrepareSQLite creates a file if it is missing, and calls migrate while no other process is preparing it.
func PrepareSQLite(ctx context.Context, file string, migrate func() error) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	turn := flock.New(file + ".lock")
	if _, err := turn.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return err
	}
	defer turn.Close()
	if err := CreatePrivate(file); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return migrate()
}

// CreatePrivate makes a new, empty file, as SQLite would make it readable by all.
func CreatePrivate(file string) error {
	created, err := os.OpenFile(file, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return created.Close()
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
