package store

import (
	"database/sql"
	"errors"

	"wegate/internal/util/i18n"
)

// vacuumOwed is a key in the facts table. It is there while the file may hold rows
// that were deleted or replaced before format 3, and so were not zeroed.
const vacuumOwed = "vacuum_owed"

var errVacuumOwed = i18n.Errorf(sayVacuumOwed)

// noteVacuumOwed marks a store that is about to be migrated from before format 3.
func noteVacuumOwed(db *sql.DB) error {
	const firstZeroed = 3
	format, err := formatOf(db)
	if err != nil || format == 0 || format >= firstZeroed {
		return err
	}
	_, err = db.Exec(`INSERT OR REPLACE INTO facts VALUES (?, 'yes')`, vacuumOwed)
	return err
}

// vacuumIfOwed rewrites a marked store. If that fails, the store is as it was.
func vacuumIfOwed(db *sql.DB) error {
	var owed bool
	err := db.QueryRow(`SELECT count(*) FROM facts WHERE key = ?`, vacuumOwed).Scan(&owed)
	if err != nil || !owed {
		return err
	}
	_, err = db.Exec(`VACUUM`)
	if err == nil {
		_, err = db.Exec(`DELETE FROM facts WHERE key = ?`, vacuumOwed)
	}
	_, logErr := db.Exec(`PRAGMA wal_checkpoint(TRUNCATE)`) // gives back the space that the copy took
	return errors.Join(err, logErr)
}

func (q *queries) checkVacuumed() error {
	owed, err := q.Meta(vacuumOwed)
	if err == nil && owed != "" {
		return errVacuumOwed
	}
	return err
}

var sayVacuumOwed = i18n.Phrase{
	ZH: "数据库文件里可能还留有已删除的文字，因为升级后没能重写它：请在它所在的磁盘和临时文件夹里各留出 wegate.db 两倍大小的空间，重启 wegate 再试",
	EN: "the store's file may still hold deleted text, because it could not be rewritten after the upgrade: free twice the size of wegate.db on its disk and in the temporary folder, restart wegate, and try again",
}
