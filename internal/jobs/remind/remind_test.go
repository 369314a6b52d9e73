package remind

import (
	"context"
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"wegate/internal/access"
	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/outbox"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
	"wegate/internal/util/redact"
	"wegate/routing"
)

var mei = chat.Conversation{Channel: routing.WeChat, ID: "mei"}

// fixture is a service under a fake clock, which starts at 08:00 on 2000-01-01 in Shanghai.
type fixture struct {
	*Service
	t *testing.T
}

func run(t *testing.T, test func(fixture)) {
	synctest.Test(t, func(t *testing.T) {
		must := func(err error) {
			if t.Helper(); err != nil {
				t.Fatal(err)
			}
		}
		home := t.TempDir()
		must(os.WriteFile(filepath.Join(home, config.FileName), []byte(
			"language = 'en'\ntimezone = 'Asia/Shanghai'\nowners = ['wechat:mei']\n[projects.notes]\ndir = '~/notes'\nagent = 'capture'\n"), 0o600))
		cfg, err := config.Load(home, config.Env{UserHome: home})
		must(err)
		st, err := store.Open(filepath.Join(home, "db"))
		must(err)
		defer st.Close()
		rules, err := access.Load(cfg, st)
		must(err)
		log := slog.New(slog.DiscardHandler)
		out := outbox.New(outbox.Options{ // with no channel, all that is sent stays to be read
			Store: st, Channel: func(chat.Conversation, string) chat.Channel { return nil }, Language: func() i18n.Language { return i18n.English }, Log: log,
		})
		defer out.Close()
		test(fixture{New(Options{Rules: func() *access.Rules { return rules }, Store: st, Outbox: out, Secrets: new(redact.Filter), Log: log, Serving: true}), t})
	})
}

func (f fixture) call(args, want string) {
	f.t.Helper()
	said, err := f.Call(f.t.Context(), chat.Conversation{Channel: routing.Terminal}, json.RawMessage(args))
	if err != nil {
		said = "error: " + err.Error()
	}
	if !strings.Contains(said, want) {
		f.t.Errorf("%.80s: got %q, want %q", args, said, want)
	}
}

// serve runs the service for a while, and checks all that has been sent by then.
func (f fixture) serve(d time.Duration, want ...string) {
	f.t.Helper()
	ctx, cancel := context.WithTimeout(f.t.Context(), d)
	defer cancel()
	f.Run(ctx)
	sends, _ := f.opts.Store.WaitingSends(mei)
	var got []string
	for _, s := range sends {
		got = append(got, s.CreatedAt.In(f.opts.Rules().Location).Format("02 15:04 ")+s.Text)
	}
	if strings.Join(got, "|") != strings.Join(want, "|") {
		f.t.Errorf("sent %q, want %q", got, want)
	}
}

func TestRemindersComeOnTimeAndOnceAfterDowntime(t *testing.T) {
	run(t, func(f fixture) {
		f.call(`{"text":"tea","in":"20m"}`, "Set: No. 1, 2000-01-01 08:20: tea")
		f.call(`{"text":"pills","repeat":"0 9 * * *"}`, "No. 2, 2000-01-01 09:00")
		f.call(`{"text":"never","at":"2000-01-01 08:30"}`, "No. 3")
		f.call(`{"cancel":3}`, "Cancelled: No. 3")
		sent := []string{"01 08:20 ⏰ tea", "01 09:00 ⏰ pills", "02 09:00 ⏰ pills"}
		f.serve(26*time.Hour, sent...)
		time.Sleep(72 * time.Hour)
		f.serve(time.Hour, append(sent, "05 10:00 ⏰ pills\n\n(This was due at 2000-01-03 09:00, when wegate was not running.)")...)
		f.call(`{"list":true}`, "- No. 2, 2000-01-06 09:00, then by `0 9 * * *`: pills\n\n")
	})
}

func TestBadRemindersAreRefused(t *testing.T) {
	run(t, func(f fixture) {
		for args, want := range map[string]string{
			`{"in":"1h"}`:                          "give text",
			`{"text":"x"}`:                         "one of at, in and repeat",
			`{"text":"x","at":"明早八点"}`:             "write a date and a time",
			`{"text":"x","at":"2000-01-01 07:59"}`: "it is now 2000-01-01 08:00",
			`{"text":"x","in":"2 days"}`:           "write hours and minutes",
			`{"text":"x","repeat":"daily"}`:        "not a cron line",
			`{"text":"x","repeat":"@every 1s"}`:    "once a minute",
			`{"cancel":7}`:                         "error: there is no reminder 7",
			`{"in":"1h","text":"` + strings.Repeat("字", maxText+1) + `"}`: "at most 1000",
		} {
			f.call(args, want)
		}
		f.call(`{"list":true}`, "no reminders")
		for range maxReminders {
			f.call(`{"text":"x","in":"1h"}`, "Set")
		}
		f.call(`{"text":"x","in":"1h"}`, "cancel one first")
	})
}

func FuzzFirst(f *testing.F) {
	f.Add("2026-06-03 08:00", "", "")
	f.Add("", "90m", "0 8 * * 1-7")
	now := time.Date(2026, 6, 2, 12, 0, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, at, in, repeat string) {
		if due, err := (request{At: at, In: in, Repeat: repeat}).first(now); err == nil && !due.After(now) {
			t.Errorf("due at %s", due)
		}
	})
}

func TestRemindersSetByAClockThatRanAhead(t *testing.T) {
	run(t, func(f fixture) {
		wrong := time.Now().AddDate(1, 0, 0)
		for _, r := range []store.Reminder{
			{To: mei, Text: "daily", Repeat: "30 8 * * *", DueAt: wrong.Add(30 * time.Minute)},
			{To: mei, Text: "tea", DueAt: wrong.Add(10 * time.Minute), ChosenAt: wrong},
		} {
			err := f.opts.Store.Write(func(tx *store.Tx) error {
				_, err := tx.NewReminder(r)
				return err
			})
			if err != nil {
				t.Fatal(err)
			}
		}
		f.call(`{"text": "next year", "at": "2001-01-01 08:30", "repeat": "30 8 * * *"}`, "Set")
		f.serve(time.Hour, "01 08:10 ⏰ tea", "01 08:30 ⏰ daily")
	})
}
