package store

import (
	"errors"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"wegate/internal/util/i18n"
)

// DamageRemedy says what to do about a damaged store.
const DamageRemedy = "stop wegate and run `wegate restore --force` with a backup; " +
	"without one, move wegate.db and its -wal and -shm files away, and log in again"

// The errors that callers can tell apart.
var (
	ErrNotFound = errors.New("not found")
	ErrDamaged  = i18n.Errorf(sayDamaged)
	// ErrPanicked means that the function of a write panicked. Nothing of it was stored.
	ErrPanicked = errors.New("a write to the store panicked")
)

var (
	errUnwritable = i18n.Errorf(sayUnwritable)
	errEmptied    = i18n.Errorf(sayEmptied)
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
		return i18n.Errorf(sayRestore, ErrDamaged, err)
	case code == sqlite3.SQLITE_FULL, code == sqlite3.SQLITE_IOERR:
		return i18n.Errorf(sayDiskFull, errUnwritable, err)
	case code == sqlite3.SQLITE_READONLY, code == sqlite3.SQLITE_CANTOPEN:
		return i18n.Errorf(sayReadOnly, errUnwritable, err)
	}
	return err
}

// isFault reports whether err is the fault of the file or its disk, and not of one write.
func isFault(err error) bool {
	return errors.Is(err, ErrDamaged) || errors.Is(err, errUnwritable)
}

var (
	sayDamaged    = i18n.Phrase{ZH: "数据库已损坏", EN: "the store is damaged"}
	sayUnwritable = i18n.Phrase{ZH: "数据库无法写入", EN: "the store cannot be written"}
	sayEmptied    = i18n.Phrase{ZH: "它的文件被清空了", EN: "its file has been emptied"}
	sayDiskFull   = i18n.Phrase{
		ZH: "%w（%w）：请给 wegate 目录所在的磁盘腾出空间",
		EN: "%w (%w): free some space on the disk that holds wegate's home",
	}
	sayReadOnly = i18n.Phrase{
		ZH: "%w（%w）：请确认 wegate 目录属于你，磁盘也不是只读的",
		EN: "%w (%w): check that wegate's home is yours, on a disk that is not read-only",
	}
	sayRestore = i18n.Phrase{
		ZH: "%w（%w）：请停掉 wegate，用 `wegate restore --force` 从备份恢复；没有备份的话，把 wegate.db 和它的 -wal、-shm 文件移走，再重新登录",
		EN: "%w (%w): " + DamageRemedy,
	}
)
