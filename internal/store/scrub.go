package store

import (
	"context"
	"database/sql"
	"encoding/binary"
	"slices"
	"time"

	"wegate/internal/util/i18n"
)

// Scrub clears what is left of deleted rows from the store's files, while other
// writes go on. It reads the whole file.
//
// With secure_delete, SQLite zeroes a row that it deletes. But it does not zero
// the copy that stayed behind when it once moved that row within a page, and the
// write-ahead log has earlier versions of whole pages. VACUUM would clear both,
// but stops every write for as long as it takes to copy the store.
//
// Only bytes that the file format calls unallocated are changed. Each page is read
// and written through SQLite in one ordinary transaction, so a crash or a reader
// finds it as it was before or after, with the same rows.
func (s *Store) Scrub(ctx context.Context) error {
	pages, err := one(s.queries, itself[int64], `SELECT page_count FROM pragma_page_count`)
	if err != nil {
		return err
	}
	for first := int64(2); first <= pages; first += pruneBatch { // page 1 has only the schema
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := s.scrubPages(first, first+pruneBatch-1); err != nil {
			return err
		}
	}
	if err := s.emptyLog(ctx); err != nil {
		return err
	}
	return s.checkVacuumed()
}

// maxScrubbedPages is 64 GB.
const maxScrubbedPages = 2 << 24

var errNotScrubbable = i18n.Errorf(sayNotScrubbable)

// checkPageTypes fails unless a b-tree page can be told by its first byte.
//
// Overflow pages and the freelist's trunk pages start with a page number, whose first
// byte is 0 or 1 below maxScrubbedPages. The freelist's leaves hold nothing that SQLite
// reads. That leaves pointer-map pages, which may start like a b-tree's, and exist
// only with auto_vacuum.
func (tx *Tx) checkPageTypes() error {
	distinct, err := one(tx.queries, itself[bool],
		`SELECT auto_vacuum = 0 AND page_count < ? FROM pragma_auto_vacuum, pragma_page_count`, maxScrubbedPages)
	if err == nil && !distinct {
		return errNotScrubbable
	}
	return err
}

type page struct {
	number int64
	data   []byte
}

// unused returns the bytes between a b-tree page's cell pointers and its cells,
// and nil for any other page. See "B-tree Pages" in SQLite's file format.
func (p page) unused() []byte {
	const interiorIndex, interiorTable, leafIndex, leafTable = 2, 5, 10, 13
	var header int
	switch p.data[0] {
	case interiorIndex, interiorTable:
		header = 12
	case leafIndex, leafTable:
		header = 8
	default:
		return nil
	}
	from := header + 2*int(binary.BigEndian.Uint16(p.data[3:]))
	to := int(binary.BigEndian.Uint16(p.data[5:]))
	if from > to || to > len(p.data) {
		return nil
	}
	return p.data[from:to]
}

// pagesWithLeftovers returns the pages from first to last whose unused bytes are not all zero.
func (q *queries) pagesWithLeftovers(first, last int64) ([]page, error) {
	pages, err := all(q, func(p *page) []any { return []any{&p.number, &p.data} },
		`WITH RECURSIVE wanted (number) AS (SELECT ?1 UNION ALL SELECT number + 1 FROM wanted WHERE number < ?2)
		SELECT pgno, data FROM wanted CROSS JOIN sqlite_dbpage ON pgno = number`, first, last)
	return slices.DeleteFunc(pages, func(p page) bool {
		return !slices.ContainsFunc(p.unused(), func(b byte) bool { return b != 0 })
	}), err
}

func (s *Store) scrubPages(first, last int64) error {
	pages, err := s.pagesWithLeftovers(first, last)
	if err != nil || len(pages) == 0 {
		return err
	}
	return s.Write(func(tx *Tx) error {
		if err := tx.checkPageTypes(); err != nil {
			return err
		}
		pages, err := tx.pagesWithLeftovers(first, last) // they may have changed since
		if err != nil {
			return err
		}
		for _, p := range pages {
			clear(p.unused())
			if err := tx.exec(`UPDATE sqlite_dbpage SET data = ? WHERE pgno = ?`, p.data, p.number); err != nil {
				return err
			}
		}
		return nil
	})
}

// logPatience is how long emptyLog waits for readers.
const logPatience = 30 * time.Second

// emptyLog moves the write-ahead log into the file, and empties it. It keeps
// trying rather than wait for a reader, since writes would wait with it.
func (s *Store) emptyLog(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, logPatience)
	defer cancel()
	return withDatabase(address(s.path, "_pragma=fullfsync(1)"), func(db *sql.DB) error {
		db.SetMaxOpenConns(1)
		if _, err := db.Exec(`PRAGMA busy_timeout = 0`); err != nil {
			return withRemedy(err)
		}
		for {
			var busy, frames, moved int
			for _, mode := range []string{"PASSIVE", "TRUNCATE"} { // the first does most of the work, and stops no write
				if err := db.QueryRow(`PRAGMA wal_checkpoint(`+mode+`)`).Scan(&busy, &frames, &moved); err != nil {
					return withRemedy(err)
				}
			}
			if busy == 0 {
				return nil
			}
			select {
			case <-time.After(20 * time.Millisecond):
			case <-ctx.Done():
				return i18n.Errorf(sayLogInUse)
			}
		}
	})
}

var (
	sayNotScrubbable = i18n.Phrase{
		ZH: "数据库文件里可能还留有已删除的文字，因为它开启了 auto_vacuum 或超过了 64 GB：请停掉 wegate，用 sqlite3 对 wegate.db 执行 `PRAGMA auto_vacuum = NONE; VACUUM`",
		EN: "the store's file may still hold deleted text, because it has auto_vacuum on or is over 64 GB: stop wegate, and run `PRAGMA auto_vacuum = NONE; VACUUM` on wegate.db with sqlite3",
	}
	sayLogInUse = i18n.Phrase{
		ZH: "数据库日志里可能还留有已删除的文字，因为有别的程序正在读数据库：请关掉它再试",
		EN: "the store's log may still hold deleted text, because another program is reading the store: close it, and try again",
	}
)
