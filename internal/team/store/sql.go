package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"modernc.org/sqlite"

	"goshawk/internal/database"
)

// batchRows keeps a statement well within both databases' limits on parameters.
const batchRows = 200

func (s *Store) inTx(ctx context.Context, work func(*sql.Tx) error) error {
	if s.writing != nil {
		if err := s.writing.Acquire(ctx, 1); err != nil {
			return err
		}
		defer s.writing.Release(1)
	}
	return database.Transact(ctx, s.DB, work)
}

// list returns a query's rows, each scanned into the fields that fields names.
func list[T any](ctx context.Context, db database.Querier, fields func(*T) []any, query string, args ...any) ([]T, error) {
	return database.Collect(ctx, db, func(rows *sql.Rows, row *T) error { return rows.Scan(fields(row)...) }, query, args...)
}

func one[T any](value *T) []any { return []any{value} }

// change runs a statement that must affect a row. If it does not, there is no such subject.
func change(ctx context.Context, db database.Querier, subject, statement string, args ...any) error {
	result, err := db.ExecContext(ctx, statement, args...)
	if err != nil {
		return err
	}
	if count, err := result.RowsAffected(); count == 0 {
		return errors.Join(err, fmt.Errorf("%w %s", ErrUnknown, subject))
	}
	return nil
}

// placeholders returns "($1, $2), ($3, $4)" for two rows of two columns, after some that are taken.
func placeholders(taken, rows, columns int) string {
	tuples := make([]string, rows)
	for i := range tuples {
		names := make([]string, columns)
		for j := range names {
			names[j] = "$" + strconv.Itoa(taken+i*columns+j+1)
		}
		tuples[i] = "(" + strings.Join(names, ", ") + ")"
	}
	return strings.Join(tuples, ", ")
}

func arguments(rest []string, first ...any) []any {
	for _, value := range rest {
		first = append(first, value)
	}
	return first
}

// microseconds scans a time from their count since 1970.
type microseconds time.Time

func (m *microseconds) Scan(value any) error {
	var count sql.NullInt64
	err := count.Scan(value)
	*m = microseconds(time.UnixMicro(count.Int64).UTC())
	return err
}

// IsFault reports whether an error comes from the database or the way to it.
func IsFault(err error) bool {
	_, postgres := errors.AsType[*pgconn.PgError](err)
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	_, network := errors.AsType[*net.OpError](err)
	_, embedded := errors.AsType[*sqlite.Error](err)
	return postgres || connecting || network || embedded || errors.Is(err, driver.ErrBadConn) || errors.Is(err, database.ErrDamaged)
}
