package store

import (
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"

	"wegate/internal/util/i18n"
)

// Migration N takes the store from format N-1 to N. One that has been released
// is never edited.
//
//go:embed migrations/*.sql
var migrationFiles embed.FS

// ErrNewer means that the store was written by a later version of wegate.
var ErrNewer = i18n.Errorf(sayNewer)

// A commit changes a few bytes on many pages, so small pages halve what it writes.
const fileSettings = "PRAGMA page_size = 2048; PRAGMA journal_mode = WAL"

// Format returns the version of the format that this wegate writes.
func Format() int { return len(migrations()) }

func migrations() []string {
	names, _ := fs.Glob(migrationFiles, "migrations/*.sql") // the pattern is valid
	return names
}

func formatOf(db *sql.DB) (version int, err error) {
	if err := db.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
		return 0, err
	}
	if version > Format() {
		return 0, i18n.Errorf(sayFormatBeyond, version, Format(), ErrNewer)
	}
	return version, nil
}

func migrate(db *sql.DB) error {
	version, err := formatOf(db)
	if err != nil {
		return err
	}
	if _, err := db.Exec(fileSettings); err != nil {
		return err
	}
	for i, name := range migrations()[version:] {
		if err := apply(db, name, version+i+1); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func apply(db *sql.DB, name string, version int) error {
	script, err := migrationFiles.ReadFile(name)
	if err != nil {
		return err
	}
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	if _, err := tx.Exec(fmt.Sprintf("%s\nPRAGMA user_version = %d", script, version)); err != nil {
		return errors.Join(err, tx.Rollback())
	}
	return tx.Commit()
}

var (
	sayNewer = i18n.Phrase{
		ZH: "它来自更新版本的 wegate：请升级 wegate，或者恢复一份备份",
		EN: "it was written by a newer wegate: upgrade wegate, or restore a backup",
	}
	sayFormatBeyond = i18n.Phrase{ZH: "格式 %d 高于支持的 %d：%w", EN: "format %d is beyond %d: %w"}
)
