package store

import (
	"errors"
	"fmt"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// DamageRemedy says what to do about a damaged store.
const DamageRemedy = "stop wegate and run `wegate restore --force` with a backup; " +
	"without one, move wegate.db and its -wal and -shm files away, and log in again"

// The errors that callers can tell apart.
var (
	ErrNotFound = errors.New("not found")
	ErrDamaged  = errors.New("the store is damaged")
	// ErrPanicked means that the function of a write panicked. Nothing of it was stored.
	ErrPanicked = errors.New("a write to the store panicked")
)

var (
	errUnwritable = errors.New("the store cannot be written")
	errEmptied    = errors.New("its file has been emptied")
	errClosed     = errors.New("the store is not open for writing")
)

// withRemedy adds the cause and the remedy to a fault of the file or its disk.
// It returns any other error as it is.
func withRemedy(err error) error {
	var code int
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		code = e.Code() & 0xff // the primary code
	}
	switch {
	case isFault(err):
		return err
	case code == sqlite3.SQLITE_CORRUPT, code == sqlite3.SQLITE_NOTADB, errors.Is(err, errEmptied):
		return fmt.Errorf("%w (%w): %s", ErrDamaged, err, DamageRemedy)
	case code == sqlite3.SQLITE_FULL, code == sqlite3.SQLITE_IOERR:
		return fmt.Errorf("%w (%w): free some space on the disk that holds wegate's home", errUnwritable, err)
	case code == sqlite3.SQLITE_READONLY, code == sqlite3.SQLITE_CANTOPEN:
		return fmt.Errorf("%w (%w): check that wegate's home is yours, on a disk that is not read-only", errUnwritable, err)
	}
	return err
}

// isFault reports whether err is the fault of the file or its disk, and not of one write.
func isFault(err error) bool {
	return errors.Is(err, ErrDamaged) || errors.Is(err, errUnwritable)
}
