// Package store keeps all of wegate's state in one SQLite file.
//
// Reads are methods of both Store and Tx. Writes are methods of Tx, and run in
// Store.Commit, Store.Write or Store.WriteLater, by how much they must survive.
package store

import (
	"database/sql"
	"errors"
	"os"
	"slices"

	"wegate/internal/util/i18n"
)

// Store is an open database.
type Store struct {
	*queries
	path   string
	writer *writer // nil if opened for reading
	pools  []*sql.DB
}

// Tx is a transaction in progress. After its first error it refuses every
// statement with that error, and is rolled back even if the error is ignored.
type Tx struct{ *queries }

// Open opens the store for its only writer, creating or migrating it. A store
// from a newer wegate is refused, and left as it is.
func Open(path string) (*Store, error) {
	return opened(path, (*Store).open)
}

// OpenReadOnly opens the store beside its writer, if there is one, and changes
// nothing on disk. A store that does not exist yet reads as empty, and one in an
// older format reads as it will after its migration.
func OpenReadOnly(path string) (*Store, error) {
	return opened(path, (*Store).openReadOnly)
}

func opened(path string, open func(*Store, string) error) (*Store, error) {
	s := &Store{path: path}
	if err := open(s, path); err != nil {
		_ = s.Close()
		return nil, i18n.Errorf(sayCannotOpen, path, withRemedy(err))
	}
	return s, nil
}

func (s *Store) open(path string) error {
	if err := createIfMissing(path); err != nil {
		return err
	}
	// SQLite would open a file that may not be written, and fail only at the first write.
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	if err := file.Close(); err != nil {
		return err
	}
	db, err := s.pool(address(path, "_pragma=fullfsync(1)", "_pragma=secure_delete(1)", "_pragma=wal_autocheckpoint(2000)", "_pragma=journal_size_limit(8388608)"), 1)
	if err != nil {
		return err
	}
	if err := noteVacuumOwed(db); err != nil {
		return err
	}
	if err := migrate(db); err != nil {
		return err
	}
	_ = vacuumIfOwed(db) // the store works without, and Scrub reports that it is still owed
	conn, err := db.Conn(background)
	if err != nil {
		return err
	}
	s.writer = startWriter(conn)
	readers, err := s.pool(address(path, "_pragma=query_only(1)"), 2)
	s.queries = &queries{db: readers}
	return err
}

func (s *Store) openReadOnly(path string) error {
	found, err := exists(path)
	if err != nil {
		return err
	}
	if !found {
		return s.openMigratedCopy("")
	}
	source := readOnlyAddress(path, "mode=ro&immutable=1")
	db, err := s.pool(source, 1)
	if err != nil {
		return err
	}
	format, err := formatOf(db)
	if err != nil {
		return err
	}
	if format < Format() {
		return s.openMigratedCopy(source)
	}
	s.queries = &queries{db: db}
	return nil
}

// openMigratedCopy reads from a temporary copy of the database at the address
// source, or from an empty one if source is "". SQLite deletes it on closing.
func (s *Store) openMigratedCopy(source string) error {
	db, err := s.pool("file:", 1)
	if err != nil {
		return err
	}
	if source != "" {
		if err := copyInto(db, source); err != nil {
			return err
		}
	}
	s.queries = &queries{db: db}
	return migrate(db)
}

func (s *Store) pool(address string, size int) (*sql.DB, error) {
	db, err := sql.Open("sqlite", address)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(size)
	db.SetMaxIdleConns(size)
	s.pools = append(s.pools, db)
	return db, nil
}

// Close finishes the writes that are queued, and closes the file.
func (s *Store) Close() error {
	var errs []error
	if s.writer != nil {
		errs = append(errs, s.writer.close())
	}
	// The writer's pool goes last: the last connection folds the log into the file.
	for _, pool := range slices.Backward(s.pools) {
		errs = append(errs, pool.Close())
	}
	return errors.Join(errs...)
}

var sayCannotOpen = i18n.Phrase{ZH: "无法打开 %s：%w", EN: "open %s: %w"}
