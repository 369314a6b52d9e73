package store

import (
	"path/filepath"
	"testing"
	"time"

	"wegate/internal/chat"
)

func TestACursorIsKeptWithOrWithoutAnAccount(t *testing.T) {
	st, err := Open(filepath.Join(t.TempDir(), "db"))
	if err != nil {
		t.Fatal(err)
	}
	defer st.Close()
	if err := st.Commit(func(tx *Tx) error { return tx.Link(Account{Name: "me", UserID: "u", BotID: "bot"}) }); err != nil {
		t.Fatal(err)
	}
	for _, c := range []chat.Cursor{{Account: "bot", Value: "1"}, {Account: "kf", Value: "2"}, {Account: "kf", Value: "3"}, {Account: "kf"}} {
		if err := st.Receive("channel", chat.Batch{Cursor: c}, time.Now()); err != nil {
			t.Fatal(err)
		}
	}
	for account, want := range map[string]string{"bot": "1", "kf": "3", "unknown": ""} {
		if got, err := st.Cursor(account); got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", account, got, err, want)
		}
	}
}
