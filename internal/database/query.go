package database

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
)

// Querier is a pool or a transaction. SQLite numbers parameters
// as they first appear, so every statement has $1 before $2.
type Querier interface {
	ExecContext(context.Context, string, ...any) (sql.Result, error)
	QueryContext(context.Context, string, ...any) (*sql.Rows, error)
	QueryRowContext(context.Context, string, ...any) *sql.Row
}

// Transact commits all of some writes, or none.
func Transact(ctx context.Context, pool *sql.DB, write func(*sql.Tx) error) error {
	tx, err := pool.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := write(tx); err != nil {
		_ = tx.Rollback() // the database undoes it in any case
		return err
	}
	return tx.Commit()
}

// Collect runs a query and scans each of its rows. One that scan refuses is damaged; the error then comes with the others.
func Collect[T any](ctx context.Context, from Querier, scan func(*sql.Rows, *T) error, query string, arguments ...any) ([]T, error) {
	rows, err := from.QueryContext(ctx, query, arguments...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := []T{}
	var damage error
	for rows.Next() {
		var row T
		if err := scan(rows, &row); err == nil {
			all = append(all, row)
		} else if damage == nil {
			damage = fmt.Errorf("%w: %w", ErrDamaged, err)
		}
	}
	return all, cmp.Or(rows.Err(), damage)
}
