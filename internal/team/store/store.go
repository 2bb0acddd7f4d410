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
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	_ "github.com/jackc/pgx/v5/stdlib" // registers the driver
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"
	"golang.org/x/sync/semaphore"

	"goshawk/internal/database"
	"goshawk/internal/notes"
	"goshawk/internal/wholefile"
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

	// name is for errors, so it is no address, which may hold a password.
	name string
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
	s = &Store{name: "the database"}
	if err = open(ctx, s, address); err != nil {
		if s.DB != nil {
			_ = s.DB.Close()
		}
		return nil, fmt.Errorf("opening the team's database: %w", s.Explain(err))
	}
	s.DB.SetMaxOpenConns(maxConnections)
	s.DB.SetMaxIdleConns(maxConnections)
	return s, nil
}

// Explain names the database in an error that comes from it, with the remedy if it is damaged.
func (s *Store) Explain(err error) error {
	return database.Explain(s.name, "stop the server and restore a backup", err)
}

// Close ends the connections.
func (s *Store) Close() error { return s.DB.Close() }

func openSQLite(ctx context.Context, s *Store, file string) (err error) {
	if s.DB, err = database.OpenSQLite(file, "journal_mode(wal)", "synchronous(full)", "fullfsync(on)", "foreign_keys(on)"); err != nil {
		return err
	}
	s.Jobs, s.writing = riversqlite.New(s.DB), semaphore.NewWeighted(1)
	s.name = file
	return database.PrepareSQLite(ctx, file, s.DB, func() error { return s.migrate(ctx, goose.DialectSQLite3) })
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
	schema := database.Schema{Table: "team_schema", Files: migrations}
	if err := schema.Migrate(ctx, s.DB, dialect); err != nil {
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
	if info, err := os.Stat(file); err == nil && info.Size() > 0 {
		return fmt.Errorf("%s exists, so it was left alone; name a new file", file)
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	// SQLite would make a file that all may read, and leave half of one if it failed.
	draft, err := wholefile.Draft(file, wholefile.From(strings.NewReader("")))
	if err != nil {
		return err
	}
	if _, err := s.DB.ExecContext(ctx, `VACUUM INTO $1`, draft); err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	if err := wholefile.Place(draft, file); err != nil {
		return err
	}
	return wholefile.SyncFolder(filepath.Dir(file))
}
