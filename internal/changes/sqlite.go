package changes

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
)

// A SQLite database that a job lists in its state is copied and put back
// through the backup API, which respects the locks of other programs.

type backupConn interface {
	NewBackup(destination string) (*sqlite.Backup, error)
	NewRestore(source string) (*sqlite.Backup, error)
}

// backUpSQLite keeps a consistent copy of the database at path.
func (s *Service) backUpSQLite(path string, size int64) (contentID, error) {
	if !s.store.hasRoom(2*size, lastRoom) {
		return contentID{}, errNoRoom
	}
	copied, err := s.store.scratchFile(s.store.contentDir())
	if err != nil {
		return contentID{}, err
	}
	defer os.Remove(copied.Name())
	defer copied.Close()
	err = copySQLite(path, func(c backupConn) (*sqlite.Backup, error) {
		return c.NewBackup(sqliteURI(copied.Name(), "_pragma=journal_mode(off)&_pragma=synchronous(off)"))
	})
	if err != nil {
		return contentID{}, err
	}
	return s.store.put(copied, s.opts.MaxFile, lastRoom)
}

// restoreSQLite gives the database at path the content of a snapshot.
func (s *Service) restoreSQLite(path string, id contentID) error {
	if err := s.store.copyTo(io.Discard, id); err != nil { // it may be damaged
		return err
	}
	return copySQLite(path, func(c backupConn) (*sqlite.Backup, error) {
		return c.NewRestore(sqliteURI(s.store.path(id), "mode=ro&immutable=1"))
	})
}

func copySQLite(path string, begin func(backupConn) (*sqlite.Backup, error)) error {
	db, err := sql.Open("sqlite", sqliteURI(path, "mode=rw&_pragma=busy_timeout(2000)"))
	if err != nil {
		return err
	}
	defer db.Close()
	conn, err := db.Conn(context.Background())
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Raw(func(driverConn any) error {
		c, ok := driverConn.(backupConn)
		if !ok {
			return errors.ErrUnsupported
		}
		backup, err := begin(c)
		if err != nil {
			return err
		}
		_, err = backup.Step(-1)
		return errors.Join(err, backup.Finish())
	})
}

func sqliteURI(path, query string) string {
	path = "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	return (&url.URL{Scheme: "file", Path: path, RawQuery: query}).String()
}
