// Package store is the team server's database: workspaces, members, trees,
// tokens, notes, jobs and the audit log. The same SQL runs on SQLite and on
// PostgreSQL, a write is durable before it returns, and every release opens what an earlier one stored.
package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	_ "github.com/jackc/pgx/v5/stdlib" // registers the driver; notes does so for SQLite
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"
	"golang.org/x/sync/semaphore"

	"goshawk/internal/notes"
)

//go:embed migrations/*.sql
var migrations embed.FS

// maxConnections is for one process.
const maxConnections = 16

// Store is safe for concurrent use, by any number of processes.
type Store struct {
	DB    *sql.DB
	Notes *notes.DB
	Jobs  riverdriver.Driver[*sql.Tx]

	// writing queues this process's writers to SQLite. Left to its lock, they would
	// sleep and retry out of turn, and hold every connection while readers wait.
	writing *semaphore.Weighted
}

// Open brings a database up to date. Its address is a postgres:// URL or the path of an SQLite file.
func Open(ctx context.Context, address string) (s *Store, err error) {
	open := openSQLite
	if strings.Contains(address, "://") {
		open = openPostgres
	}
	s = &Store{}
	if err = open(ctx, s, address); err != nil {
		if s.DB != nil {
			_ = s.DB.Close()
		}
		return nil, fmt.Errorf("opening the team's database: %w", err)
	}
	s.DB.SetMaxOpenConns(maxConnections)
	s.DB.SetMaxIdleConns(maxConnections)
	return s, nil
}

// Close ends the connections.
func (s *Store) Close() error { return s.DB.Close() }

func openSQLite(ctx context.Context, s *Store, file string) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	turn := flock.New(file + ".lock")
	if _, err := turn.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return err
	}
	defer turn.Close()
	err := createPrivate(file)
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/"),
		RawQuery: "_txlock=immediate&_pragma=busy_timeout(30000)&_pragma=journal_mode(wal)&_pragma=synchronous(full)&_pragma=foreign_keys(on)"}
	if s.DB, err = sql.Open("sqlite", address.String()); err != nil {
		return err
	}
	s.Jobs, s.writing = riversqlite.New(s.DB), semaphore.NewWeighted(1)
	return s.migrate(ctx, goose.DialectSQLite3)
}

func openPostgres(ctx context.Context, s *Store, address string) (err error) {
	if s.DB, err = sql.Open("pgx", address); err != nil {
		return err
	}
	s.Jobs = riverdatabasesql.New(s.DB)
	// Processes that start together take turns. The lock ends with the transaction.
	return s.inTx(ctx, func(turn *sql.Tx) error {
		if _, err := turn.ExecContext(ctx, `SELECT pg_advisory_xact_lock(hashtext('goshawk migrations'))`); err != nil {
			return err
		}
		return s.migrate(ctx, goose.DialectPostgres)
	})
}

func (s *Store) migrate(ctx context.Context, dialect goose.Dialect) error {
	scripts, _ := fs.Sub(migrations, "migrations") // the name is a valid one
	provider, err := goose.NewProvider(dialect, s.DB, scripts, goose.WithTableName("team_schema"), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	stored, known, err := provider.GetVersions(ctx)
	if err == nil && stored > known {
		err = fmt.Errorf("it is in format %d and this Goshawk knows only up to %d; upgrade it", stored, known)
	}
	if err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	queue, err := rivermigrate.New(s.Jobs, &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	if _, err := queue.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return err
	}
	s.Notes, err = notes.Open(ctx, s.DB, dialect)
	return err
}

// Backup writes a consistent copy of an SQLite database to a new file.
func (s *Store) Backup(ctx context.Context, file string) error {
	if s.Jobs.DatabaseName() != riverdriver.DatabaseNameSQLite {
		return errors.New("back up PostgreSQL with pg_dump")
	}
	if err := createPrivate(file); err != nil {
		return err
	}
	_, err := s.DB.ExecContext(ctx, `VACUUM INTO $1`, file)
	return err
}

// createPrivate makes an empty file, as SQLite would make it readable by all.
func createPrivate(file string) error {
	created, err := os.OpenFile(file, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return created.Close()
}
