package store

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"wegate/internal/chat"
	"wegate/routing"
)

var mei = chat.Conversation{Channel: routing.WeChat, ID: "mei"}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// linked returns a new store with one account, at a path that needs escaping.
func linked(t testing.TB) (*Store, string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "我的 #1 %20.db")
	s, err := Open(path)
	check(t, err)
	t.Cleanup(func() { _ = s.Close() })
	check(t, s.Commit(func(tx *Tx) error { return tx.Link(Account{Name: "me", UserID: "mei", BotID: "bot", Token: "t"}) }))
	return s, path
}

func batch(cursor, text string, ids ...string) chat.Batch {
	b := chat.Batch{Cursor: chat.Cursor{Account: "bot", Value: cursor}}
	for _, id := range ids {
		b.Messages = append(b.Messages, chat.Message{ID: id, Conversation: mei, Sender: mei, Text: text})
	}
	return b
}

func cursor(t *testing.T, s *Store) string {
	t.Helper()
	accounts, err := s.Accounts()
	check(t, err)
	return accounts[0].Cursor
}

func TestDuplicatesAreDroppedByID(t *testing.T) {
	s, _ := linked(t)
	check(t, s.Receive("wechat", batch("c1", "same", "1", "2", "1"), time.Now()))
	check(t, s.Write(func(tx *Tx) error { return tx.RecordSend(mei, time.Now()) }))
	check(t, s.Receive("wechat", batch("c2", "same", "2"), time.Now()))
	open, err := s.OpenMessages(mei, Unrouted)
	check(t, err)
	line, err := s.SendWindow(mei)
	check(t, err)
	if len(open) != 2 || cursor(t, s) != "c2" || line.Spent != 1 {
		t.Errorf("%d messages, cursor %q, %d spent; a duplicate must not renew the budget", len(open), cursor(t, s), line.Spent)
	}
}

func TestAFullDiskKeepsTheCursorBack(t *testing.T) {
	s, _ := linked(t)
	limit := func(pages int) {
		_, err := s.writer.conn.ExecContext(background, fmt.Sprint("PRAGMA max_page_count = ", pages))
		check(t, err)
	}
	limit(1) // no more than it has
	large := batch("c1", string(bytes.Repeat([]byte("x"), 1<<20)), "1")
	if err := s.Receive("wechat", large, time.Now()); err == nil || s.Fault() == nil || cursor(t, s) != "" {
		t.Fatalf("error %v, fault %v, cursor %q", err, s.Fault(), cursor(t, s))
	}
	check(t, s.Write(func(tx *Tx) error { return tx.SetMeta("small", "fits") }))
	if s.Fault() == nil {
		t.Error("a small write hid that batches still fail")
	}
	limit(1 << 20)
	check(t, s.Receive("wechat", large, time.Now()))
	if s.Fault() != nil || cursor(t, s) != "c1" {
		t.Errorf("fault %v, cursor %q", s.Fault(), cursor(t, s))
	}
}

func TestOneBadWriteDoesNotFailItsGroup(t *testing.T) {
	s, _ := linked(t)
	bad := errors.New("bad")
	var wg sync.WaitGroup
	for i := range 50 {
		wg.Go(func() {
			key := fmt.Sprint(i)
			err := s.Commit(func(tx *Tx) error {
				if err := tx.SetMeta(key, "set"); err != nil || i%5 != 0 {
					return err
				}
				return bad
			})
			value, _ := s.Meta(key)
			if failed := i%5 == 0; errors.Is(err, bad) != failed || (value == "") != failed {
				t.Errorf("write %d: error %v, value %q", i, err, value)
			}
		})
	}
	wg.Wait()
}

func TestRelinking(t *testing.T) {
	s, _ := linked(t)
	check(t, s.Receive("wechat", batch("c1", "", "1"), time.Now()))
	link := func(a Account) { check(t, s.Commit(func(tx *Tx) error { return tx.Link(a) })) }
	if link(Account{Name: "me", UserID: "mei", BotID: "bot", Token: "new"}); cursor(t, s) != "c1" {
		t.Error("the same bot lost its cursor")
	}
	if link(Account{Name: "me", UserID: "mei", BotID: "other bot"}); cursor(t, s) != "" {
		t.Error("a new bot kept the old cursor")
	}
	check(t, s.Commit(func(tx *Tx) error { return tx.Unlink("me") }))
	link(Account{Name: "me", UserID: "li", BotID: "third bot"})
	if owner, _ := s.Owner(); owner != "mei" {
		t.Errorf("the owner is %q", owner)
	}
}

func TestANewerStoreIsRefusedUntouched(t *testing.T) {
	path := filepath.Join(t.TempDir(), "wegate.db")
	db, err := sql.Open("sqlite", path)
	check(t, err)
	_, err = db.Exec(fmt.Sprint("PRAGMA user_version = ", Format()+1))
	check(t, errors.Join(err, db.Close()))
	before, _ := os.ReadFile(path)
	for _, open := range []func(string) (*Store, error){Open, OpenReadOnly} {
		if _, err := open(path); !errors.Is(err, ErrNewer) {
			t.Errorf("error = %v", err)
		}
	}
	if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
		t.Error("the file changed")
	}
}

func TestEveryOlderFormatIsUpgraded(t *testing.T) {
	for format := 1; format <= Format(); format++ {
		path := filepath.Join(t.TempDir(), "wegate.db")
		db, err := sql.Open("sqlite", path)
		check(t, err)
		for i, name := range migrations()[:format] {
			check(t, apply(db, name, i+1))
		}
		_, err = db.Exec(`INSERT INTO turns (conversation, session, project, status, started_at, record)
			VALUES ('wechat:mei', 1, 'notes', 'answered', 1, '{"conversation":"wechat:mei","text":"你好","answer":"hi","tools":[{"id":"a"}]}')`)
		check(t, errors.Join(err, db.Close()))
		read := func(open func(string) (*Store, error)) {
			s, err := open(path)
			check(t, err)
			turn, err := s.LastTurn(TurnFilter{Conversation: mei})
			check(t, errors.Join(err, s.Close()))
			if turn.Text != "你好" || turn.Answer != "hi" || len(turn.Tools) != 1 {
				t.Errorf("from format %d: %+v", format, turn)
			}
		}
		read(OpenReadOnly)
		if now, _ := FormatOf(path); now != format {
			t.Errorf("reading took format %d to %d", format, now)
		}
		read(Open)
	}
}

func TestReadingChangesNothing(t *testing.T) {
	s, path := linked(t)
	for _, state := range []string{"beside the writer", "alone"} {
		before, _ := os.ReadDir(filepath.Dir(path))
		reader, err := OpenReadOnly(path)
		check(t, err)
		if owner, err := reader.Owner(); owner != "mei" || reader.Commit(func(*Tx) error { return nil }) == nil {
			t.Errorf("%s: owner %q, %v; or it could write", state, owner, err)
		}
		check(t, reader.Close())
		if after, _ := os.ReadDir(filepath.Dir(path)); len(after) != len(before) {
			t.Errorf("%s: files went from %v to %v", state, before, after)
		}
		_ = s.Close()
	}
	missing := filepath.Join(t.TempDir(), "none.db")
	empty, err := OpenReadOnly(missing)
	check(t, err)
	defer empty.Close()
	turns, err := empty.Turns(TurnFilter{})
	if _, statErr := os.Stat(missing); len(turns) != 0 || err != nil || statErr == nil {
		t.Errorf("turns %v, error %v; or the file was created", turns, err)
	}
}

func TestATransactionRefusesEverythingAfterItsFirstError(t *testing.T) {
	s, _ := linked(t)
	_, err := s.writer.conn.ExecContext(background, "PRAGMA max_page_count = 1")
	check(t, err)
	var second error
	err = s.Write(func(tx *Tx) error {
		_ = tx.SetMeta("large", strings.Repeat("x", 1<<20)) // SQLite rolls back here
		second = tx.SetMeta("small", "fits")
		return nil
	})
	if stored, _ := s.Meta("small"); err == nil || second == nil || stored != "" {
		t.Errorf("the write gave %v, its second statement %v, and %q was stored", err, second, stored)
	}
	check(t, s.Write(func(tx *Tx) error { return tx.SetMeta("small", "fits") }))
}

func TestAPanicFailsOnlyItsOwnWrite(t *testing.T) {
	s, _ := linked(t)
	release := make(chan struct{})
	s.WriteLater(func(*Tx) error {
		<-release // so that the next writes share a transaction
		return nil
	})
	before := s.writer.add(func(tx *Tx) error { return tx.SetMeta("before", "kept") }, false)
	panicked := s.writer.add(func(tx *Tx) error {
		_ = tx.SetMeta("half", "done")
		panic("no such project")
	}, false)
	after := s.writer.add(func(tx *Tx) error { return tx.SetMeta("after", "kept") }, true)
	close(release)
	check(t, <-before)
	check(t, <-after)
	err := <-panicked
	if !errors.Is(err, ErrPanicked) || !strings.Contains(err.Error(), "no such project") || !strings.Contains(err.Error(), "store_test.go") {
		t.Errorf("error = %v", err)
	}
	for key, want := range map[string]string{"before": "kept", "half": "", "after": "kept"} {
		if got, _ := s.Meta(key); got != want {
			t.Errorf("%s = %q", key, got)
		}
	}
}

func TestDamageIsCalledDamage(t *testing.T) {
	s, path := linked(t)
	check(t, s.Close())
	good, err := os.ReadFile(path)
	check(t, err)
	for name, content := range map[string][]byte{
		"emptied":     nil,
		"cut to one":  good[:1],
		"cut in half": good[:len(good)/2],
		"overwritten": bytes.Repeat([]byte("x"), len(good)),
	} {
		check(t, os.WriteFile(path, content, 0o600))
		for _, open := range []func(string) (*Store, error){Open, OpenReadOnly} {
			if _, err := open(path); !errors.Is(err, ErrDamaged) || !strings.Contains(err.Error(), "wegate restore") {
				t.Errorf("%s: error = %v", name, err)
			}
		}
		if left, _ := os.ReadFile(path); !bytes.Equal(left, content) {
			t.Errorf("%s: the file was changed", name)
		}
	}
}

func TestDamageThatAWriteMeetsStaysAFault(t *testing.T) {
	s, path := linked(t)
	page, err := one(s.queries, itself[int], `SELECT rootpage FROM sqlite_schema WHERE name = 'messages'`)
	check(t, err)
	check(t, s.Close())
	content, err := os.ReadFile(path)
	check(t, err)
	copy(content[(page-1)*2048:], "not a page")
	check(t, os.WriteFile(path, content, 0o600))

	s, err = Open(path)
	check(t, err)
	defer s.Close()
	if err := s.Receive("wechat", batch("c1", "hello", "1"), time.Now()); !errors.Is(err, ErrDamaged) || strings.Contains(err.Error(), "space") {
		t.Errorf("error = %v", err)
	}
	check(t, s.Commit(func(tx *Tx) error { return tx.SetMeta("elsewhere", "whole") }))
	if !errors.Is(s.Fault(), ErrDamaged) {
		t.Errorf("fault = %v", s.Fault())
	}
}

func TestOpenMessagesHaveTheNewestReplyToken(t *testing.T) {
	s, _ := linked(t)
	b := batch("c1", "hello", "1", "2")
	b.Messages[0].ReplyToken = "older"
	b.Messages[1].ReplyToken = "newer"
	check(t, s.Receive("wechat", b, time.Now()))
	open, err := s.OpenMessages(mei, Unrouted)
	check(t, err)
	if len(open) != 2 || open[0].ReplyToken != "newer" || open[1].ReplyToken != "newer" {
		t.Errorf("open messages = %+v", open)
	}
}
