package store

import (
	"bytes"
	"database/sql"
	"errors"
	"path/filepath"
	"syscall"
	"testing"
)

// limitFiles keeps the process from writing past a size in any file, until lift is called.
func limitFiles(t *testing.T, size uint64) (lift func()) {
	t.Helper()
	var before syscall.Rlimit
	check(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &before))
	check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: size, Max: before.Max}))
	lift = func() { check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &before)) }
	t.Cleanup(lift)
	return lift
}

func TestAnOlderStoreOpensWithoutRoomForACopy(t *testing.T) {
	path := filepath.Join(t.TempDir(), "wegate.db")
	check(t, withDatabase(address(path), func(db *sql.DB) error {
		_, err := db.Exec(fileSettings)
		check(t, err)
		for i, name := range migrations()[:2] {
			check(t, apply(db, name, i+1))
		}
		_, err = db.Exec(`INSERT INTO facts VALUES ('large', hex(zeroblob(2000000))), ('gone', replace(hex(zeroblob(100000)), '00', 'DELETED'));
			DELETE FROM facts WHERE key = 'gone'`)
		return err
	}))

	lift := limitFiles(t, 2<<20)
	s, err := Open(path)
	lift()
	check(t, err)
	check(t, s.Commit(func(tx *Tx) error { return tx.SetMeta("new", "written") }))
	if err := s.Scrub(t.Context()); !errors.Is(err, errVacuumOwed) {
		t.Errorf("before the vacuum, Scrub gave %v", err)
	}
	check(t, s.Close())

	s, err = Open(path)
	check(t, err)
	defer s.Close()
	check(t, s.Scrub(t.Context()))
	if bytes.Contains(rawBytes(t, path), []byte("DELETED")) {
		t.Error("the next start left deleted text in the file")
	}
	if large, err := s.Meta("large"); err != nil || len(large) != 4000000 {
		t.Errorf("%d bytes of the old value are left (%v)", len(large), err)
	}
}
