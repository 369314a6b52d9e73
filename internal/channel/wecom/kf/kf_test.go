package kf

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"wegate/internal/channel"
	"wegate/internal/chat"
	"wegate/internal/chat/chattest"
	"wegate/internal/util/i18n"
	"wegate/wecom"
	"wegate/wecom/wecomtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// world is a simulated account, and the options of a channel for it.
type world struct {
	*wecomtest.KF
	t       *testing.T
	server  *wecomtest.Server
	options Options
}

func newWorld(t *testing.T, o wecomtest.KFOptions) *world {
	server := wecomtest.NewInMemory()
	t.Cleanup(server.Close)
	k := server.NewApp(wecomtest.AppOptions{Retries: -1}).NewKF(o)
	account := wecom.KFConfig{
		CorpID: k.App.CorpID, Secret: k.App.Secret, Token: k.App.Token, AESKey: k.App.AESKey, OpenKFID: k.OpenKFID,
		BaseURL: server.URL, HTTPClient: server.Client(),
	}
	return &world{k, t, server, Options{Name: "inbox", Account: account, Language: i18n.English, Listen: "127.0.0.1:0"}}
}

func (w *world) newChannel() *Channel {
	w.t.Helper()
	c, err := New(w.options)
	if err != nil {
		w.t.Fatal(err)
	}
	return c
}

// aim sends the account's callbacks to c.
func (w *world) aim(c *Channel) *wecomtest.KF {
	chattest.Eventually(w.t, "it listens", func() bool { return c.Addr() != "" })
	w.App.SetCallbackURL("http://" + c.Addr() + "/wecom/inbox")
	return w.KF
}

// start runs a channel that takes callbacks.
func (w *world) start() (*Channel, *chattest.Inbox) {
	c, in := w.newChannel(), new(chattest.Inbox)
	chattest.Start(w.t, c, in)
	w.aim(c)
	return c, in
}

func TestSuite(t *testing.T) {
	chattest.Run(t, func(t *testing.T) chattest.Fixture {
		w := newWorld(t, wecomtest.KFOptions{})
		c := w.newChannel()
		return chattest.Fixture{
			Channel:    c,
			Say:        func(text string) { w.aim(c).Say("wmMei", text) },
			Shown:      func() []string { return w.Texts("wmMei") },
			Secrets:    []string{w.App.Secret, w.App.Token, w.App.AESKey, "access_token"},
			Redelivers: true,
			SayFile:    func(name string, data []byte) { w.aim(c).Push("wmMei", w.Media("file", name, data)) },
			Files:      func() [][]byte { return w.Files("wmMei") },
			FailSend:   w.RefuseNextSend,
		}
	})
}

func TestOnlyAGenuineFreshCallbackIsASignal(t *testing.T) {
	w := newWorld(t, wecomtest.KFOptions{})
	c, in := w.start()
	said := w.Say("wmMei", "one")
	in.Next(t)

	forged := w.App.Seal(said.XML, time.Now())
	forged.Signature = strings.Repeat("0", 40)
	for name, e := range map[string]wecomtest.Envelope{"forged": forged, "stale": w.App.Seal(said.XML, time.Now().Add(-time.Hour))} {
		if status, err := w.App.Post(t.Context(), e); status != http.StatusForbidden || err != nil {
			t.Errorf("a %s callback got %d, %v", name, status, err)
		}
	}
	if err := w.App.Repeat(said).Wait(); err != nil {
		t.Errorf("a repeated callback: %v", err)
	}
	w.Say("wmMei", "two")
	if m := in.Next(t); m.Text != "two" {
		t.Errorf("after the repeat came %q", m.Text)
	}

	token := c.freshToken()
	if err := w.App.NewKF(wecomtest.KFOptions{}).Say("wmMei", "to another account").Wait(); err != nil || c.freshToken() != token {
		t.Errorf("another account's callback was refused, or taken for this one's: %v", err)
	}
}

func TestTheURLIsVerifiedBeforeTheAddressIsTrusted(t *testing.T) {
	w := newWorld(t, wecomtest.KFOptions{})
	w.App.TrustCaller(false)
	c, in := w.start()
	chattest.Eventually(t, "Health names the address to trust", func() bool {
		h := c.Health()
		return h.State == chat.Failing && strings.Contains(h.Detail, wecomtest.CallerIP)
	})
	if err := w.App.VerifyURL(t.Context()); err != nil {
		t.Fatal(err)
	}
	w.App.TrustCaller(true)
	w.Say("wmMei", "hello")
	in.Next(t)
	chattest.Eventually(t, "it is connected", func() bool { return c.Health().State == chat.Connected })
}

func (w *world) send(c *Channel, id string) error {
	_, err := c.Send(w.t.Context(), chat.Outgoing{ID: id, To: c.conversation("wmMei"), Text: "answer " + id})
	return err
}

func TestARetryIsShownOnceEvenAfterARestart(t *testing.T) {
	w := newWorld(t, wecomtest.KFOptions{})
	w.Say("wmMei", "hello")
	file := chat.Outgoing{ID: "file", To: w.newChannel().conversation("wmMei"), Path: filepath.Join(t.TempDir(), "report")}
	if err := os.WriteFile(file.Path, []byte("the report"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, out := range []chat.Outgoing{{ID: "text", To: file.To, Text: "done"}, file} {
		w.LoseNextAnswer()
		if _, err := w.newChannel().Send(t.Context(), out); err == nil {
			t.Fatal("a send whose answer was lost succeeded")
		}
		if d, err := w.newChannel().Send(t.Context(), out); err != nil || d.ID != out.ID {
			t.Fatalf("its retry gave %+v, %v", d, err)
		}
	}
	if shown := w.Bubbles("wmMei"); len(shown) != 2 {
		t.Errorf("the user sees %+v", shown)
	}
}

func TestRefusalsThatHoldSends(t *testing.T) {
	for want, prepare := range map[string]func(*world, *Channel){
		"5 messages": func(w *world, c *Channel) {
			for i := range 5 {
				if err := w.send(c, fmt.Sprint(i)); err != nil {
					w.t.Fatal(err)
				}
			}
		},
		"48 hours":    func(w *world, _ *Channel) { w.server.Advance(49 * time.Hour) },
		"human agent": func(w *world, _ *Channel) { w.HumanSays("wmMei", "I will take this") },
	} {
		w := newWorld(t, wecomtest.KFOptions{})
		c := w.newChannel()
		w.Say("wmMei", "hello")
		prepare(w, c)
		err := w.send(c, "held")
		if reason, _ := errors.AsType[chat.HoldReason](err); !errors.Is(err, chat.ErrHeld) || !strings.Contains(string(reason), want) {
			t.Errorf("%s: got %v, for the reason %q", want, err, reason)
		}
		w.HumanLeaves("wmMei")
		w.Say("wmMei", "and now?")
		if err := w.send(c, "held"); err != nil {
			t.Errorf("%s: after the user has written: %v", want, err)
		}
	}
}

func TestDiagnose(t *testing.T) {
	for _, c := range []struct {
		verdict channel.Verdict
		detail  string
		prepare func(*world)
	}{
		{channel.Works, "https://work.weixin.qq.com/kfid/", func(*world) {}},
		{channel.Broken, "Secret", func(w *world) { w.options.Account.Secret = "a wrong one" }},
		{channel.Broken, "add " + wecomtest.CallerIP, func(w *world) { w.App.TrustCaller(false) }},
		{channel.Broken, "not managed through the API", func(w *world) { w.SetManaged(false) }},
		{channel.Broken, "(Test account)", func(w *world) { w.options.Account.OpenKFID = "wkWrong" }},
		{channel.Unknown, "502", func(w *world) { w.server.FailNext(http.StatusBadGateway) }},
	} {
		w := newWorld(t, wecomtest.KFOptions{})
		c.prepare(w)
		d := diagnose(t.Context(), w.options)
		if d.Verdict != c.verdict || !strings.Contains(d.Detail.String(), c.detail) || d.Remedy.IsZero() != (c.verdict == channel.Works) {
			t.Errorf("got %+v, want %q", d, c.detail)
		}
	}
}
