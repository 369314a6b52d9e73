// Package store keeps all of wegate's state in one SQLite file.
//
// Reads are methods of both Store and Tx. Writes are methods of Tx, and run in
// Store.Commit, Store.Write or Store.WriteLater, by how much they must survive.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the "sqlite" driver

	"wegate/internal/chat"
)

// ErrNotFound means that no row matched.
var ErrNotFound = errors.New("not found")

// Store is an open database.
type Store struct {
	*queries
	writer *writer // nil if opened for reading
	mirror mirror
	pools  []*sql.DB
}

// Tx is a transaction in progress.
type Tx struct {
	*queries
	mirror     *mirror
	changed    map[chat.Conversation]*live
	unmirrored bool // it has made a change that the mirror does not follow
}

// Open opens the store for its only writer, creating or migrating it. A store
// from a newer wegate is refused, and left as it is.
func Open(path string) (*Store, error) {
	s := &Store{}
	if err := s.open(path); err != nil {
		_ = s.Close()
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	return s, nil
}

func (s *Store) open(path string) error {
	// SQLite gives its side files the mode of this one.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	if err := file.Close(); err != nil {
		return err
	}
	db, err := s.pool(path, 1, "_pragma=fullfsync(1)", "_pragma=wal_autocheckpoint(2000)", "_pragma=journal_size_limit(8388608)")
	if err != nil {
		return err
	}
	if err := migrate(db); err != nil {
		return err
	}
	conn, err := db.Conn(context.Background())
	if err != nil {
		return err
	}
	s.writer = startWriter(conn, &s.mirror)
	readers, err := s.pool(path, 2, "_pragma=query_only(1)")
	s.queries = &queries{db: readers}
	return err
}

// OpenReadOnly opens the store beside its writer, if there is one, and changes
// nothing on disk. A store that does not exist yet reads as empty.
func OpenReadOnly(path string) (*Store, error) {
	s := &Store{}
	db, err := s.openReadOnly(path)
	if err != nil {
		_ = s.Close()
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	s.queries = &queries{db: db}
	return s, nil
}

func (s *Store) openReadOnly(path string) (*sql.DB, error) {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		return s.empty()
	}
	options := []string{"mode=ro"}
	if _, err := os.Stat(path + "-wal"); err != nil {
		options = append(options, "immutable=1") // no writer: do not create side files
	}
	db, err := s.pool(path, 1, options...)
	if err != nil {
		return nil, err
	}
	switch version, err := formatOf(db); {
	case err != nil:
		return nil, err
	case version == 0:
		return s.empty()
	case version < Format():
		return nil, errors.New("it is from an older wegate: run `wegate start` once to upgrade it")
	}
	return db, nil
}

func (s *Store) empty() (*sql.DB, error) {
	db, err := s.pool("empty", 1, "mode=memory")
	if err != nil {
		return nil, err
	}
	return db, migrate(db)
}

func (s *Store) pool(path string, size int, options ...string) (*sql.DB, error) {
	options = append(options, "_pragma=busy_timeout(10000)", "_pragma=cache_size(-512)")
	address := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: strings.Join(options, "&"),
	}
	db, err := sql.Open("sqlite", address.String())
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
	for i := len(s.pools) - 1; i >= 0; i-- {
		errs = append(errs, s.pools[i].Close())
	}
	return errors.Join(errs...)
}
