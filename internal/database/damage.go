package database

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// ErrDamaged reports that a database does not hold what was written to it.
var ErrDamaged = errors.New("it is damaged")

// Explain names the file in an error that comes from it, and adds the remedy if it is damaged. Any other is returned as it is.
func Explain(file, remedy string, err error) error {
	if fault, ok := errors.AsType[*sqlite.Error](err); ok && !errors.Is(err, ErrDamaged) {
		const primary = 0xff
		// The statements are fixed, so a plain error means that a table or a column is not as it was made.
		switch fault.Code() & primary {
		case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB, codes.SQLITE_ERROR:
			err = fmt.Errorf("%w: %w", ErrDamaged, err)
		default:
			return fmt.Errorf("%s: %w", file, err)
		}
	}
	if errors.Is(err, ErrDamaged) {
		return fmt.Errorf("%s: %w; %s", file, err, remedy)
	}
	return err
}

// CheckSQLite makes sure that a table's pages are sound and that its indexes agree with it. With no table it checks them all.
func CheckSQLite(ctx context.Context, from Querier, table string) error {
	var verdict string
	const firstFault = "1"
	if err := from.QueryRowContext(ctx, "PRAGMA integrity_check("+cmp.Or(table, firstFault)+")").Scan(&verdict); err != nil {
		return err
	}
	if verdict != "ok" {
		return fmt.Errorf("%w: %.200s", ErrDamaged, strings.Join(strings.Fields(verdict), " "))
	}
	return nil
}
