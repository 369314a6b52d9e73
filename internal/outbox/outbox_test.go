package outbox

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"wegate/internal/chat"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
	"wegate/routing"
)

var mei = chat.Conversation{Channel: routing.WeChat, ID: "mei"}

// fixture is an outbox on a real store, and the channel at its far end.
type fixture struct {
	*Outbox
	chat.Channel // only Limits, Health and Send are called
	t            *testing.T
	store        *store.Store
	limits       chat.Limits
	state        chat.State

	mu     sync.Mutex
	refuse func(chat.Outgoing) error
	tries  []try
	shown  []string
}

type try struct {
	id string
	at time.Duration
}

func run(t *testing.T, limits chat.Limits, test func(*fixture)) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		st, err := store.Open(filepath.Join(dir, "db"))
		if err != nil {
			t.Fatal(err)
		}
		defer st.Close()
		b := &fixture{t: t, store: st, limits: limits, state: chat.Connected}
		b.Outbox = New(Options{
			Store: st, Spool: filepath.Join(dir, "spool"), Log: slog.New(slog.DiscardHandler),
			Channel:  func(chat.Conversation, string) chat.Channel { return far{b} },
			Language: func() i18n.Language { return i18n.English },
		})
		defer b.Close()
		test(b)
	})
}

type far struct{ *fixture }

func (f far) Limits() chat.Limits { return f.limits }

func (f far) Health() chat.Health { return chat.Health{State: f.state} }

func (f far) Send(_ context.Context, out chat.Outgoing) (chat.Delivery, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.tries = append(f.tries, try{out.ID, time.Since(time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC))})
	if f.refuse != nil {
		if err := f.refuse(out); err != nil {
			return chat.Delivery{}, err
		}
	}
	if out.Path != "" {
		data, _ := os.ReadFile(out.Path)
		out.Text = out.Name + ":" + string(data)
	}
	f.shown = append(f.shown, out.Text)
	return chat.Delivery{ID: out.ID}, nil
}

func (b *fixture) failWith(refuse func(chat.Outgoing) error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.refuse = refuse
}

func always(err error) func(chat.Outgoing) error { return func(chat.Outgoing) error { return err } }

func (b *fixture) post(p Post) string {
	b.t.Helper()
	p.To = mei
	id, err := b.Outbox.Send(p, nil)
	if err != nil {
		b.t.Fatal(err)
	}
	synctest.Wait()
	return id
}

// userWrites receives a message, which stays unanswered.
func (b *fixture) userWrites() {
	b.t.Helper()
	m := chat.Message{ID: newID(), Conversation: mei, Sender: mei}
	if err := b.store.Receive("wechat", chat.Batch{Messages: []chat.Message{m}}, time.Now()); err != nil {
		b.t.Fatal(err)
	}
	b.Resume(mei)
	synctest.Wait()
}

// after lets time pass, and returns what has been shown and tried.
func (b *fixture) after(d time.Duration) ([]string, []try) {
	time.Sleep(d)
	synctest.Wait()
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.shown), slices.Clone(b.tries)
}

func (b *fixture) expect(want ...string) {
	b.t.Helper()
	if shown, _ := b.after(time.Hour); !slices.Equal(shown, want) {
		b.t.Errorf("shown %q, want %q", shown, want)
	}
}

func TestAFaultIsRetriedUnderTheSameIDInOrder(t *testing.T) {
	run(t, chat.Limits{}, func(b *fixture) {
		b.failWith(always(errors.New("reset")))
		b.post(Post{Text: "one"})
		_, tries := b.after(10 * time.Minute)
		if tries[1].at >= time.Second || len(tries) > 40 || slices.ContainsFunc(tries, func(x try) bool { return x.id != tries[0].id }) {
			b.t.Errorf("tries = %v", tries)
		}
		b.post(Post{Text: "two"})
		b.failWith(nil)
		b.expect("one", "two")
	})
}

func TestSendsArePaced(t *testing.T) {
	run(t, chat.Limits{Gap: 1500 * time.Millisecond}, func(b *fixture) {
		for range 3 {
			b.post(Post{Text: "x"})
		}
		b.Flush(b.t.Context(), mei)
		if _, tries := b.after(0); len(tries) != 3 || tries[1].at != 1500*time.Millisecond || tries[2].at != 3*time.Second {
			b.t.Errorf("tries = %v", tries)
		}
	})
}

func TestAHoldLastsUntilTheUserWrites(t *testing.T) {
	run(t, chat.Limits{Budget: 10}, func(b *fixture) {
		b.failWith(always(chat.ErrHeld))
		good := b.post(Post{Text: "recap done", Rank: store.GoodNews})
		b.post(Post{Text: "review failed", Rank: store.BadNews})
		b.post(Post{Text: "an answer"})
		b.failWith(nil)
		if _, tries := b.after(48 * time.Hour); len(tries) != 1 {
			b.t.Errorf("it tried %d times", len(tries))
		}
		b.userWrites()
		b.expect("an answer", i18n.English.Say(sayDigest, 2)+"\n\n---\n\nreview failed\n\n---\n\nrecap done")
		if d, err := b.store.Delivery(good); d.State != store.Accepted {
			b.t.Errorf("a notice in the digest is %v, %v", d, err)
		}
	})
}

func TestAMessageThatComesWhileAHoldIsReadLiftsIt(t *testing.T) {
	run(t, chat.Limits{Budget: 10}, func(b *fixture) {
		b.failWith(always(chat.ErrHeld))
		b.post(Post{Text: "an answer"})
		b.failWith(nil)

		holdWasRead, written := make(chan struct{}), make(chan struct{})
		pauseOnce := sync.OnceFunc(func() {
			close(holdWasRead)
			<-written
		})
		b.opts.Channel = func(chat.Conversation, string) chat.Channel {
			pauseOnce()
			return far{b}
		}
		b.Resume(mei)
		<-holdWasRead
		b.userWrites()
		close(written)
		b.expect("an answer")
	})
}

func TestRoomIsKeptForAnApprovalAndTheAnswer(t *testing.T) {
	run(t, chat.Limits{Budget: 4}, func(b *fixture) {
		b.userWrites()
		for i := range 3 {
			b.post(Post{Purpose: chat.Notice, Text: fmt.Sprint("notice ", i)})
		}
		b.post(Post{Purpose: chat.Approval, Text: "may I?"})
		b.post(Post{Purpose: chat.Answer, Text: "done"})
		last := "done\n\n" + i18n.English.Say(sayMoreWaits)
		b.expect("notice 0", "notice 1", "may I?", last)
		b.userWrites()
		b.expect("notice 0", "notice 1", "may I?", last, "notice 2")
	})
}

func TestTheKeptSendsGoToTheAnswer(t *testing.T) {
	run(t, chat.Limits{Budget: 3}, func(b *fixture) {
		b.userWrites()
		for range 3 {
			b.post(Post{Purpose: chat.Notice, Text: "notice"})
		}
		if _, err := b.Outbox.Send(Post{To: mei, Purpose: chat.Answer, Text: "done"}, func(tx *store.Tx) error { return tx.Abandon(mei, time.Now()) }); err != nil {
			b.t.Fatal(err)
		}
		b.expect("notice", "done", "notice\n\n"+i18n.English.Say(sayMoreWaits))
	})
}

func TestAPoisonTextIsGivenUpButAnOutageIsWaitedOut(t *testing.T) {
	for state, want := range map[chat.State][]string{
		chat.Connected: {"next", i18n.English.Say(sayAnswerNotSent)},
		chat.Failing:   {"poison", "next"},
	} {
		run(t, chat.Limits{}, func(b *fixture) {
			b.state = state
			b.failWith(func(out chat.Outgoing) error {
				if out.Text != "poison" {
					return nil
				}
				return errors.New("HTTP 500")
			})
			b.post(Post{Purpose: chat.Answer, Text: "poison"})
			b.post(Post{Purpose: chat.Answer, Text: "next"})
			b.after(2 * time.Hour)
			b.failWith(nil)
			b.expect(want...)
		})
	}
}

func TestLongTextsAndFiles(t *testing.T) {
	run(t, chat.Limits{TextRunes: 200, Budget: 3, FileBytes: 10}, func(b *fixture) {
		paragraph := strings.Repeat("字", 100)
		long := strings.Repeat(paragraph+"\n\n", 3) + paragraph
		b.post(Post{Text: long})
		opening := paragraph + "\n\n" + i18n.English.Say(sayFullTextFollows)
		b.expect(opening, "full-text.md:"+long)

		path := filepath.Join(b.t.TempDir(), "a.txt")
		if err := os.WriteFile(path, []byte("over ten bytes"), 0o600); err != nil {
			b.t.Fatal(err)
		}
		b.post(Post{Files: []string{path}})
		b.expect(opening, "full-text.md:"+long, i18n.English.Say(sayFileNotSent, "a.txt"))
		if left, _ := os.ReadDir(b.opts.Spool); len(left) > 0 {
			b.t.Errorf("copies are left: %v", left)
		}
	})
}

func TestAFileThatNeverGoesIsReplacedByItsText(t *testing.T) {
	for _, cause := range []error{chat.ErrRejected, chat.ErrHeld, errors.New("timeout")} {
		run(t, chat.Limits{TextRunes: 200, Budget: 3}, func(b *fixture) {
			b.failWith(func(out chat.Outgoing) error {
				if out.Path == "" {
					return nil
				}
				return cause
			})
			b.post(Post{Text: strings.Repeat(strings.Repeat("字", 100)+"\n\n", 4)})
			for range 2 {
				b.after(time.Hour)
				b.userWrites()
			}
			if shown, _ := b.after(time.Hour); strings.Count(strings.Join(shown, ""), "字") != 400 {
				b.t.Errorf("after %v: shown %q", cause, shown)
			}
		})
	}
}
