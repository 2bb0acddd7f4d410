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
)

// batchRows keeps a statement well within both databases' limits on parameters.
const batchRows = 200

// querier is a database or a transaction. SQLite numbers parameters
// as they first appear, so every statement has $1 before $2.
type querier interface {
	ExecContext(context.Context, string, ...any) (sql.Result, error)
	QueryContext(context.Context, string, ...any) (*sql.Rows, error)
	QueryRowContext(context.Context, string, ...any) *sql.Row
}

func (s *Store) inTx(ctx context.Context, work func(*sql.Tx) error) error {
	if s.writing != nil {
		if err := s.writing.Acquire(ctx, 1); err != nil {
			return err
		}
		defer s.writing.Release(1)
	}
	tx, err := s.DB.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		_ = tx.Rollback() // the first error says more
		return err
	}
	return tx.Commit()
}

// list returns a query's rows, each scanned into the fields that fields names.
func list[T any](ctx context.Context, db querier, fields func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		var row T
		if err := rows.Scan(fields(&row)...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

func one[T any](value *T) []any { return []any{value} }

// change runs a statement that must affect a row. If it does not, there is no such subject.
func change(ctx context.Context, db querier, subject, statement string, args ...any) error {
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
	return postgres || connecting || network || embedded || errors.Is(err, driver.ErrBadConn)
}
