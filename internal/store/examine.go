package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
)

// The functions here work on a store's file, in this format or an older one,
// beside its writer if it has one. They change nothing in it.

// FormatOf returns the format of the store at path: 0 if there is none yet.
// The error wraps ErrNewer if this wegate cannot use it.
func FormatOf(path string) (format int, err error) {
	err = examine(path, "mode=ro&immutable=1", func(db *sql.DB) error {
		format, err = formatOf(db)
		return err
	})
	return format, err
}

// CheckIntegrity reads the whole store, and returns the first thing that is wrong with it.
func CheckIntegrity(ctx context.Context, path string) error {
	return examine(path, "mode=ro&immutable=1", func(db *sql.DB) error {
		var verdict string
		err := db.QueryRowContext(ctx, `PRAGMA integrity_check(1)`).Scan(&verdict)
		if err == nil && verdict != "ok" {
			return errors.New(strings.Join(strings.Fields(verdict), " "))
		}
		return err
	})
}

// Copy writes the store, as it is at one moment, to a file that does not exist
// yet. If there is no store, it writes nothing.
func Copy(ctx context.Context, path, to string) error {
	if _, err := FormatOf(path); err != nil {
		return err
	}
	// A writer may start meanwhile, so this takes SQLite's locks. Only a
	// connection that may write removes their files afterwards.
	return examine(path, "mode=rw", func(db *sql.DB) error {
		_, err := db.ExecContext(ctx, `VACUUM INTO ?`, to)
		return err
	})
}

// examine calls use unless there is no store. whenIdle is how to open one that
// has no writer.
func examine(path, whenIdle string, use func(*sql.DB) error) error {
	found, err := exists(path)
	if found {
		err = withDatabase(readOnlyAddress(path, whenIdle), use)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
