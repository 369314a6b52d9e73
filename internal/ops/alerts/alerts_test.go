package alerts

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"wegate/internal/access"
	"wegate/internal/agent/failure"
	"wegate/internal/channel"
	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/store"
	"wegate/internal/turn"
	"wegate/internal/util/i18n"
	"wegate/routing"
)

const team = `language = "en"
owners = ["wechat:boss", "wecom:office:boss"]
[projects.sales]
dir = "~/sales"
agent = ["claude", "qwen"]
[wecom.robots.office]
bot_id = "bot"
secret = "secret"
[notifiers.bell]
command = ["true"]
[jobs.recap]
notify_failures = ["bell"]
steps = [{ name = "report", prompt = "Sum up." }]
[alerts]
to = ["owner", "bell"]
`

var (
	boss  = chat.Conversation{Channel: routing.WeChat, ID: "boss"}
	guest = chat.Conversation{Channel: routing.WeCom, Name: "office", ID: "li"}
)

// world is a monitor on a real store, in a bubble of synctest.
type world struct {
	*Monitor
	t     *testing.T
	store *store.Store
	stop  func()

	mu     sync.Mutex
	rules  access.Rules
	wechat chat.State
	free   uint64
	sent   []string // each is "TARGET: TEXT"
}

func inWorld(t *testing.T, story func(*world)) {
	synctest.Test(t, func(t *testing.T) {
		w, home := &world{t: t, wechat: chat.Connected, free: 1 << 40}, t.TempDir()
		w.must(os.WriteFile(filepath.Join(home, config.FileName), []byte(team), 0o600))
		cfg, err := config.Load(home, config.Env{UserHome: home})
		w.must(err)
		w.store, err = store.Open(filepath.Join(home, "db"))
		w.must(err)
		defer w.store.Close()
		rules, err := access.Load(cfg, w.store)
		w.must(err)
		w.rules = *rules
		w.start()
		defer func() { w.stop() }()
		story(w)
	})
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func locked[T any](w *world, get func() T) T {
	w.mu.Lock()
	defer w.mu.Unlock()
	return get()
}

func (w *world) start() {
	w.Monitor = New(Options{
		Rules: func() *access.Rules { return locked(w, func() *access.Rules { return new(w.rules) }) },
		Store: w.store,
		Channels: func() []channel.Status {
			state := locked(w, func() chat.State { return w.wechat })
			return []channel.Status{{Name: "wechat", Health: chat.Health{State: state}}}
		},
		ChannelOf: func(c chat.Conversation) string { return string(c.Channel) },
		FreeSpace: func() (uint64, error) { return locked(w, func() uint64 { return w.free }), nil },
		Send:      w.record,
		Log:       slog.New(slog.DiscardHandler),
	})
	w.must(w.Open())
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { w.Run(ctx) })
	w.stop = func() {
		cancel()
		running.Wait()
	}
}

func (w *world) record(text string, to []config.Target, also func(*store.Tx) error) error {
	w.change(func() {
		for _, target := range to {
			w.sent = append(w.sent, target.String()+": "+text)
		}
	})
	return w.store.Commit(also)
}

func (w *world) change(do func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	do()
}

func (w *world) restart() {
	w.stop()
	w.start()
}

// after lets time pass, and expects that exactly the targets in to were sent a text with part.
func (w *world) after(wait time.Duration, part string, to ...string) {
	w.t.Helper()
	time.Sleep(wait)
	synctest.Wait()
	var sent []string
	w.change(func() { sent, w.sent = w.sent, nil })
	fits := func(text, target string) bool {
		return strings.HasPrefix(text, target+": ") && strings.Contains(text, part)
	}
	if !slices.EqualFunc(sent, to, fits) {
		w.t.Fatalf("sent %q, want %q to %q", sent, part, to)
	}
}

// turn ends a turn in which claude failed with class, if that is given, and qwen stood in.
func (w *world) turn(sender chat.Conversation, class failure.Class) {
	record := store.Turn{Conversation: sender, Sender: sender, Status: store.TurnAnswered, Agent: "claude"}
	var failures []turn.Failure
	if class != "" {
		record.Agent = "qwen"
		failures = append(failures, turn.Failure{Agent: "claude", Err: &failure.Error{Class: class}})
	}
	w.TurnEnded(record, failures)
}

var everyone = []string{"wechat:boss", "bell"}

func TestAnAgentsFaultIsToldOnceAcrossRestarts(t *testing.T) {
	for class, remedy := range map[failure.Class]string{failure.Billing: "Top up", failure.Auth: "Replace the key", failure.Overloaded: "qwen stands in"} {
		inWorld(t, func(w *world) {
			w.turn(guest, class)
			w.after(0, remedy, everyone...)
			w.restart()
			w.turn(guest, class)
			w.after(2*time.Hour, "")
			w.restart()
			w.turn(guest, "")
			w.after(0, "claude answers again", everyone...)
		})
	}
}

func TestTheOwnerIsNotToldWhatAReplyHasSaid(t *testing.T) {
	inWorld(t, func(w *world) {
		w.turn(boss, failure.Billing)
		w.after(0, "Top up", "bell")
		w.turn(boss, "")
		w.after(0, "answers again", "bell")
	})
}

func TestAJobsFailureAlertsThoseWhomItsNoticeMisses(t *testing.T) {
	inWorld(t, func(w *world) {
		unpaid := turn.Failure{Agent: "claude", Err: &failure.Error{Class: failure.Billing}}
		w.TurnEnded(store.Turn{Job: "recap", Status: store.TurnFailed}, []turn.Failure{unpaid})
		w.after(0, "Top up", "wechat:boss")
	})
}

func TestFlappingIsMerged(t *testing.T) {
	inWorld(t, func(w *world) {
		flap := func() {
			w.turn(guest, failure.Overloaded)
			w.after(time.Minute, "")
			w.turn(guest, "")
			w.after(time.Minute, "")
		}
		w.turn(guest, failure.Overloaded)
		w.after(0, "is failing", everyone...)
		w.turn(guest, "")
		w.after(0, "answers again", everyone...)
		for range 5 {
			flap()
			w.restart()
		}
		w.turn(guest, failure.Overloaded)
		w.after(lasting+lookEvery, "keeps coming back", everyone...)
		for range 30 {
			flap()
		}
		w.after(steady, "answers again", everyone...)
		w.after(steady+lookEvery, "")
		if left, _ := w.store.Alerts(); len(left) != 0 {
			t.Errorf("still stored: %+v", left)
		}
		w.turn(guest, failure.Overloaded)
		w.after(0, "is failing", everyone...)
	})
}

func TestAChannelsFaultGoesAnotherWay(t *testing.T) {
	inWorld(t, func(w *world) {
		others := []string{"wecom:office:boss", "bell"}
		set := func(state chat.State) { w.change(func() { w.wechat = state }) }
		set(chat.Connecting)
		w.after(downGrace/2, "")
		set(chat.Connected)
		w.after(time.Minute, "")

		set(chat.NeedsLogin)
		w.after(lookEvery, "wegate login", others...)
		set(chat.Connecting)
		w.restart()
		w.after(time.Hour, "")
		set(chat.Connected)
		w.after(lookEvery, "connected again", others...)

		set(chat.Failing)
		w.after(downGrace+lookEvery, "is down", others...)
	})
}

func TestTheConfigTheDiskAndUnconfirmedSends(t *testing.T) {
	inWorld(t, func(w *world) {
		w.change(func() { w.rules.ReloadError = errors.New("config.toml:7: unknown key") })
		w.after(2*lookEvery, "config.toml:7", everyone...)
		w.change(func() { w.rules.ReloadError = nil })
		w.after(lookEvery, "good again", everyone...)

		w.change(func() { w.free = 100 << 20 })
		w.after(lookEvery, "100 MB", everyone...)
		w.change(func() { w.free = 1 << 40 })
		w.after(lookEvery, "room again", everyone...)

		for _, confirmed := range []bool{false, false, true, false, false} {
			w.Sent("wechat", confirmed)
		}
		w.after(lookEvery, "")
		w.Sent("wechat", false)
		w.after(0, "3 sends in a row", "wecom:office:boss", "bell")
		w.Sent("wechat", true)
		w.after(0, "confirms sends again", "wecom:office:boss", "bell")
	})
}

func TestTheAlertAboutABrokenConfigFollowsTheLanguage(t *testing.T) {
	home := t.TempDir()
	if err := os.WriteFile(filepath.Join(home, config.FileName), []byte("oops = 1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, broken := config.Load(home, config.Env{})
	inWorld(t, func(w *world) {
		w.change(func() {
			w.rules.Language = i18n.Chinese
			w.rules.ReloadError = broken
		})
		w.after(2*lookEvery, "oops: 没有这个键", everyone...)
	})
}
