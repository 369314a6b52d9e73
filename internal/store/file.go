package store

import (
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"

	"wegate/internal/util/safefs"
)

// smallestFile is the size of SQLite's smallest page. No store is shorter.
const smallestFile = 512

// address returns what the driver needs to open the file at path.
func address(path string, options ...string) string {
	options = append(options, "_pragma=busy_timeout(10000)", "_pragma=cache_size(-512)")
	u := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: strings.Join(options, "&"),
	}
	return u.String()
}

// readOnlyAddress is for reading beside the store's writer. whenIdle is the mode
// for a store that has none, which must leave no side files behind.
func readOnlyAddress(path, whenIdle string) string {
	if _, err := os.Stat(path + "-wal"); err == nil {
		return address(path, "mode=ro")
	}
	return address(path, whenIdle)
}

// exists reports whether there is a store at path. An emptied file is an error,
// since SQLite would take it for a new database and delete its log.
func exists(path string) (bool, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case err != nil:
		return false, err
	case info.Mode().IsRegular() && info.Size() < smallestFile:
		return false, errEmptied
	}
	return true, nil
}

// createIfMissing makes a store of format 0. It is made under another name, so
// that neither a crash nor a reader ever finds an empty file at path.
func createIfMissing(path string) error {
	if found, err := exists(path); found || err != nil {
		return err
	}
	draft := path + ".new"
	// SQLite gives its side files the mode of this one.
	if err := os.WriteFile(draft, nil, 0o600); err != nil {
		return err
	}
	err := withDatabase(address(draft), func(db *sql.DB) error {
		_, err := db.Exec(fileSettings)
		return err
	})
	if err != nil {
		return err
	}
	// The log of a store that was moved away must not be applied to this one.
	if err := os.Remove(path + "-wal"); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return safefs.Rename(draft, path)
}

func withDatabase(address string, use func(*sql.DB) error) error {
	db, err := sql.Open("sqlite", address)
	if err != nil {
		return err
	}
	err = use(db)
	return errors.Join(err, db.Close())
}

// copyInto replaces what db holds with the database at the address source.
func copyInto(db *sql.DB, source string) error {
	type restorer interface {
		NewRestore(source string) (*sqlite.Backup, error)
	}
	conn, err := db.Conn(background)
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Raw(func(driverConn any) error {
		restore, err := driverConn.(restorer).NewRestore(source)
		if err != nil {
			return err
		}
		const allPages = -1
		_, err = restore.Step(allPages)
		return errors.Join(err, restore.Finish())
	})
}
