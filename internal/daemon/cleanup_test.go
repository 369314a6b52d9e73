package daemon

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"wegate/internal/access"
	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/daemon/home"
	"wegate/internal/store"
	"wegate/routing"
)

// cleanupDaemon returns a daemon that has only what runCleanup needs, and in its store an
// open message, a send that is done and one that waits.
func cleanupDaemon(t *testing.T, retention time.Duration) *Daemon {
	h := &Daemon{Options: Options{Home: home.Dir(t.TempDir())}, log: slog.New(slog.DiscardHandler)}
	h.rules.Store(&access.Rules{Config: &config.Config{Retention: retention}})
	var err error
	if h.store, err = store.Open(h.Home.Store()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = h.store.Close() })
	c := chat.Conversation{Channel: routing.WeChat, ID: "mei"}
	err = h.store.Receive("wechat", chat.Batch{Messages: []chat.Message{{ID: "m", Conversation: c, Sender: c}}}, time.Now())
	err = errors.Join(err, h.store.Write(func(tx *store.Tx) error {
		return errors.Join(
			tx.Enqueue([]store.Send{{To: c, Post: "old", ClientID: "sent", CreatedAt: time.Now()}, {To: c, Post: "new", ClientID: "waits", CreatedAt: time.Now()}}),
			tx.SetSend(store.Send{Row: 1, State: store.Accepted}))
	}))
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func TestRetentionAppliesDaily(t *testing.T) {
	for retention, want := range map[time.Duration]int{0: 1, 36 * time.Hour: 0, 72 * time.Hour: 1} {
		synctest.Test(t, func(t *testing.T) {
			h := cleanupDaemon(t, retention)
			ctx, stop := context.WithCancel(t.Context())
			h.background.Go(func() { h.runCleanup(ctx) })
			time.Sleep(2*cleanupEvery + time.Minute)
			stop()
			h.background.Wait()
			if sends, err := h.store.Post("old"); len(sends) != want || err != nil {
				t.Errorf("with retention %s, %d sends are left after two days (%v)", retention, len(sends), err)
			}
		})
	}
}

func TestSweepRemovesOnlyOldLeftovers(t *testing.T) {
	h := cleanupDaemon(t, 0)
	old, fresh := time.Now().Add(-2*leftoverAge), time.Now()
	entries := []struct {
		name  string
		from  time.Time
		stays bool
	}{
		{"incoming/1", old, true}, {"incoming/7", old, false}, {"incoming/8", fresh, true},
		{"outgoing/waits", old, true}, {"outgoing/sent", old, false}, {"outgoing/packing", fresh, true},
	}
	for _, e := range entries {
		if err := errors.Join(os.MkdirAll(h.Home.Join(e.name, "0"), 0o700), os.Chtimes(h.Home.Join(e.name), e.from, e.from)); err != nil {
			t.Fatal(err)
		}
	}
	if err := h.sweep(time.Now()); err != nil {
		t.Fatal(err)
	}
	for _, e := range entries {
		if _, err := os.Stat(h.Home.Join(e.name)); (err == nil) != e.stays {
			t.Errorf("%s: %v", e.name, err)
		}
	}
}
