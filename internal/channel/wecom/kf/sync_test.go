package kf

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"wegate/internal/chat"
	"wegate/internal/chat/chattest"
	"wegate/wecom/wecomtest"
)

// withoutCallbacks runs a test on the fake clock, where no callback can arrive.
func withoutCallbacks(t *testing.T, o wecomtest.KFOptions, test func(*world)) {
	synctest.Test(t, func(t *testing.T) { test(newWorld(t, o)) })
}

// syncFor lets a channel sync for some time.
func syncFor(d time.Duration, c *Channel, in chat.Inbox) {
	ctx, cancel := context.WithTimeout(context.Background(), d)
	defer cancel()
	c.keepSyncing(ctx, in)
}

func (w *world) expect(in *chattest.Inbox, want ...string) {
	w.t.Helper()
	var got []string
	for _, m := range in.Messages() {
		got = append(got, m.Text)
	}
	if !slices.Equal(got, want) {
		w.t.Errorf("got %q, want %q", got, want)
	}
}

func lastCursor(in *chattest.Inbox) string {
	batches := in.Batches()
	return batches[len(batches)-1].Cursor.Value
}

func TestASyncPagesThroughEmptyPages(t *testing.T) {
	withoutCallbacks(t, wecomtest.KFOptions{PageSize: 2}, func(w *world) {
		w.Enter("wmMei")
		w.Say("wmMei", "1")
		w.HumanSays("wmMei", "a colleague's words")
		w.HumanLeaves("wmMei")
		w.Say("wmMei", "2")
		w.Say("wmLi", "3")
		in := new(chattest.Inbox)
		syncFor(time.Second, w.newChannel(), in)
		w.expect(in, "1", "2", "3")

		// A restart after any batch brings exactly the messages of the later ones.
		left := []string{"1", "2", "3"}
		for _, b := range in.Batches() {
			left = left[len(b.Messages):]
			w.options.Cursor = b.Cursor.Value
			after := new(chattest.Inbox)
			syncFor(time.Minute, w.newChannel(), after)
			w.expect(after, left...)
		}
	})
}

func TestOnlyTheVeryFirstSyncSkipsOldMessages(t *testing.T) {
	withoutCallbacks(t, wecomtest.KFOptions{PageSize: 1}, func(w *world) {
		w.Say("wmMei", "old")
		w.FailNextDelivery(0) // its event is stored, with a cursor among the old messages
		if err := w.send(w.newChannel(), "lost"); err != nil {
			w.t.Fatal(err)
		}
		w.Say("wmMei", "old too")
		time.Sleep(2 * time.Minute)
		w.Say("wmMei", "recent")
		time.Sleep(9 * time.Minute)
		first := new(chattest.Inbox)
		syncFor(time.Second, w.newChannel(), first)
		w.expect(first, "recent")

		w.Say("wmMei", "while it was down")
		time.Sleep(24 * time.Hour)
		w.options.Cursor = first.Batches()[0].Cursor.Value // as if it had died after the first batch
		later := new(chattest.Inbox)
		syncFor(time.Second, w.newChannel(), later)
		w.expect(later, "recent", "while it was down")
	})
}

func TestAFirstSyncThatFindsNothingStillCounts(t *testing.T) {
	withoutCallbacks(t, wecomtest.KFOptions{}, func(w *world) {
		first := new(chattest.Inbox)
		syncFor(time.Hour, w.newChannel(), first)
		if n := len(first.Batches()); n != 1 {
			w.t.Errorf("an idle hour stored %d batches", n)
		}
		w.Say("wmMei", "while it was down")
		time.Sleep(time.Hour)
		w.options.Cursor = lastCursor(first)
		later := new(chattest.Inbox)
		syncFor(time.Second, w.newChannel(), later)
		w.expect(later, "while it was down")
	})
}

func TestAMissedCallbackIsMadeUpFor(t *testing.T) {
	withoutCallbacks(t, wecomtest.KFOptions{}, func(w *world) {
		time.AfterFunc(time.Minute, func() { w.Say("wmMei", "unannounced") })
		in := new(chattest.Inbox)
		syncFor(syncEvery+time.Second, w.newChannel(), in)
		w.expect(in, "unannounced")
	})
}

func TestFaultsDelayMessagesAndLoseNone(t *testing.T) {
	withoutCallbacks(t, wecomtest.KFOptions{PageSize: 1}, func(w *world) {
		var want []string
		for i := range 30 { // more pages than WeCom allows a minute without a token
			want = append(want, fmt.Sprint(i))
			w.Say("wmMei", want[i])
		}
		c, in := w.newChannel(), new(chattest.Inbox)
		c.signal("a token that WeCom refuses")
		w.server.FailNext(http.StatusBadGateway)
		in.Refuse(errors.New("the disk is full"))
		syncFor(10*time.Second, c, in)
		if h := c.Health(); h.State != chat.Connecting || !strings.Contains(h.Detail, "the disk is full") {
			w.t.Errorf("Health is %+v", h)
		}
		in.Refuse(nil)
		syncFor(10*time.Minute, c, in)
		w.expect(in, want...)
		if h := c.Health(); h.State != chat.Connected {
			w.t.Errorf("Health is %+v", h)
		}
	})
}

func TestALateFailureReachesTheInbox(t *testing.T) {
	withoutCallbacks(t, wecomtest.KFOptions{}, func(w *world) {
		c, in := w.newChannel(), new(chattest.Inbox)
		w.Say("wmMei", "hello")
		w.FailNextDelivery(10)
		if err := w.send(c, "unseen"); err != nil {
			w.t.Fatal(err)
		}
		syncFor(time.Second, c, in)
		var got []chat.Undelivered
		for _, b := range in.Batches() {
			got = append(got, b.Undelivered...)
		}
		if len(got) != 1 || got[0].ID != "unseen" || got[0].To.String() != "wecom:inbox:wmMei" || !strings.Contains(got[0].Reason, "refuses") {
			w.t.Errorf("got %+v", got)
		}
	})
}
