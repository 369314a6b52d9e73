package store

import (
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"testing"
)

// fillFacts stores values whose every byte is that of a b-tree page's type. The
// long ones fill overflow pages, and those that are deleted go to the freelist.
func fillFacts(t *testing.T, s *Store) map[string]string {
	t.Helper()
	kept := map[string]string{}
	check(t, s.Write(func(tx *Tx) error {
		for i := range 900 {
			key := fmt.Sprint(i * 7919 % 900)
			kept[key] = strings.Repeat("\x02\x05\x0a\x0d"[i%4:][:1], 1+i*i%5000)
			_ = tx.SetMeta(key, kept[key]) // an error stops the transaction
		}
		for i := 0; i < 900; i += 3 {
			delete(kept, fmt.Sprint(i))
			_ = tx.exec(`DELETE FROM facts WHERE key = ?`, fmt.Sprint(i))
		}
		return nil
	}))
	return kept
}

func wantFacts(t *testing.T, s *Store, want map[string]string) {
	t.Helper()
	check(t, CheckIntegrity(t.Context(), s.path))
	for key, value := range want {
		if got, err := s.Meta(key); err != nil || got != value {
			t.Fatalf("the value of %s has changed (%v)", key, err)
		}
	}
}

func TestScrubSparesOverflowPagesAndTheFreelist(t *testing.T) {
	s, _ := linked(t)
	facts := fillFacts(t, s)
	if pages, err := s.pagesWithLeftovers(2, 5000); err != nil || len(pages) == 0 {
		t.Fatalf("there is nothing to scrub (%v)", err)
	}
	check(t, s.Scrub(t.Context()))
	wantFacts(t, s, facts)
	wantFacts(t, s, fillFacts(t, s)) // this uses the free pages again
}

func TestScrubRefusesAStoreWithPointerMaps(t *testing.T) {
	s, path := linked(t)
	check(t, s.Close())
	check(t, withDatabase(address(path), func(db *sql.DB) error {
		_, err := db.Exec(`PRAGMA auto_vacuum = INCREMENTAL; VACUUM`)
		return err
	}))
	s, err := Open(path)
	check(t, err)
	defer s.Close()
	facts := fillFacts(t, s)
	if err := s.Scrub(t.Context()); !errors.Is(err, errNotScrubbable) {
		t.Errorf("Scrub gave %v", err)
	}
	wantFacts(t, s, facts)
}
