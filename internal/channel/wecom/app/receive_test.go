package app_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"wegate/internal/channel"
	"wegate/internal/channel/wecom/app"
	"wegate/internal/chat"
	"wegate/internal/chat/chattest"
	"wegate/wecom/wecomtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func options(s *wecomtest.Server, a *wecomtest.App) app.Options {
	return app.Options{
		Name: "crm", CorpID: a.CorpID, AgentID: a.AgentID, Secret: a.Secret, Token: a.Token, AESKey: a.AESKey,
		Listen: "127.0.0.1:0", BaseURL: s.URL, HTTPClient: s.Client(),
	}
}

func newChannel(t *testing.T, o app.Options) *app.Channel {
	t.Helper()
	c, err := app.New(o)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func newServer(t *testing.T) *wecomtest.Server {
	s := wecomtest.NewInMemory()
	t.Cleanup(s.Close)
	return s
}

func aim(a *wecomtest.App, c *app.Channel) *wecomtest.App {
	a.SetCallbackURL("http://" + c.Addr() + "/wecom/" + strings.TrimPrefix(c.Name(), "wecom:"))
	return a
}

func start(t *testing.T, a *wecomtest.App, o app.Options) (c *app.Channel, in *chattest.Inbox, stop func()) {
	c, in = newChannel(t, o), new(chattest.Inbox)
	stop = chattest.Start(t, c, in)
	chattest.Eventually(t, "it listens", func() bool { return c.Health().State == chat.Connected })
	aim(a, c)
	return c, in, stop
}

func TestSuite(t *testing.T) {
	chattest.Run(t, func(t *testing.T) chattest.Fixture {
		s := newServer(t)
		a := s.NewApp(wecomtest.AppOptions{Retries: 1000})
		c := newChannel(t, options(s, a))
		return chattest.Fixture{
			Channel:    c,
			Say:        func(text string) { aim(a, c).Say("mei", text) },
			Shown:      func() []string { return a.Texts("mei") },
			Secrets:    []string{a.Secret, a.Token, a.AESKey, "access_token"},
			Redelivers: true,
			SayFile:    func(name string, data []byte) { aim(a, c).SayMedia("mei", "file", name, data) },
			Files:      func() [][]byte { return a.Files("mei") },
			FailSend:   func() { s.FailNext(http.StatusBadGateway) },
		}
	})
}

func TestURLIsVerifiedBeforeAnyCallWorks(t *testing.T) {
	s := newServer(t)
	a := s.NewApp(wecomtest.AppOptions{})
	a.TrustCaller(false)
	start(t, a, options(s, a))
	if err := a.VerifyURL(t.Context()); err != nil || a.TokenFetches() != 0 {
		t.Errorf("got %v after %d token fetches", err, a.TokenFetches())
	}
}

func TestKindsOfCallback(t *testing.T) {
	s := newServer(t)
	a := s.NewApp(wecomtest.AppOptions{})
	_, in, _ := start(t, a, options(s, a))
	field := wecomtest.Field
	a.Push("mei", "event", field("Event", "enter_agent"))
	a.ClickMenu("mei", "今天的业绩")
	a.ClickMenu("mei", "")
	a.Push("mei", "event", field("Event", "CLICK"), field("EventKey", "/new"))
	a.Say("mei", "\x1b[31mFAIL ]]> &amp;")
	a.Say("mei", strings.Repeat("长", 7000))
	a.Push("mei", "location", field("Label", "西湖"), field("Location_X", "30.2"), field("Location_Y", "120.1"))
	a.Push("mei", "link", field("Title", "News"), field("Description", "Today"), field("Url", "https://news.example"))
	ids := map[string]bool{}
	for _, want := range []string{"今天的业绩", "", "/new", "␛[31mFAIL ]]> &amp;", strings.Repeat("长", 7000), "西湖 (30.2, 120.1)", "News\nToday\nhttps://news.example"} {
		m := in.Next(t)
		if m.Text != want || m.Unreadable || ids[m.ID] || m.Conversation.String() != "wecom:crm:mei" {
			t.Errorf("got %.200v, want a new message %.30q", m, want)
		}
		ids[m.ID] = true
	}
	a.Push("mei", "emotion")
	if m := in.Next(t); !m.Unreadable {
		t.Errorf("got %+v, want it unreadable", m)
	}
}

func TestRepeatedCallbackKeepsItsID(t *testing.T) {
	s := newServer(t)
	a := s.NewApp(wecomtest.AppOptions{})
	_, in, _ := start(t, a, options(s, a))
	for _, push := range []func(user, text string) *wecomtest.Delivery{a.Say, a.ClickMenu} {
		a.Repeat(push("mei", "once"))
		if first, again := in.Next(t), in.Next(t); first.ID != again.ID {
			t.Errorf("ids %q and %q differ", first.ID, again.ID)
		}
	}
}

func TestBadCallbacksReachNothing(t *testing.T) {
	s := newServer(t)
	a, stranger := s.NewApp(wecomtest.AppOptions{}), s.NewApp(wecomtest.AppOptions{})
	c, in, _ := start(t, a, options(s, a))
	const xml = "<xml><FromUserName>mei</FromUserName><MsgType>text</MsgType><Content>hi</Content><MsgId>1</MsgId></xml>"
	now := time.Now()
	swapped, refreshed := a.Seal(xml, now), a.Seal(xml, now.Add(-time.Hour))
	swapped.Encrypt, refreshed.Timestamp = a.Seal(xml, now).Encrypt, swapped.Timestamp
	cases := map[string]wecomtest.Envelope{
		"unsigned":       {Encrypt: swapped.Encrypt},
		"forged":         stranger.Seal(xml, now),
		"tampered":       swapped,
		"stale":          a.Seal(xml, now.Add(-time.Hour)),
		"from tomorrow":  a.Seal(xml, now.Add(24*time.Hour)),
		"re-dated":       refreshed,
		"not XML":        a.Seal("hi", now),
		"another app's":  a.Seal(strings.Replace(xml, "<MsgId>", "<AgentID>7</AgentID><MsgId>", 1), now),
		"over the limit": a.Seal(strings.Replace(xml, "hi", strings.Repeat("a", 200<<10), 1), now),
	}
	stranger.Token = a.Token
	cases["under another key"] = stranger.Seal(xml, now)
	stranger.AESKey = a.AESKey
	cases["another company's"] = stranger.Seal(xml, now)
	for name, e := range cases {
		if status, err := a.Post(t.Context(), e); err != nil || status < 400 || status > 499 {
			t.Errorf("%s: got status %d and %v, want a refusal", name, status, err)
		}
	}
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodDelete} {
		w := httptest.NewRecorder()
		if c.ServeHTTP(w, httptest.NewRequest(method, "/wecom/crm?echostr=hi", nil)); w.Code < 400 {
			t.Errorf("a bare %s got status %d", method, w.Code)
		}
	}
	if status, err := a.Post(t.Context(), a.Seal(xml, now)); status != http.StatusOK || len(in.Messages()) != 1 {
		t.Errorf("the good one got %d and %v, and the inbox has %+v", status, err, in.Messages())
	}
}

func TestAcknowledgesOnlyWhatIsStored(t *testing.T) {
	s := newServer(t)
	a := s.NewApp(wecomtest.AppOptions{RetryGap: time.Millisecond})
	_, in, _ := start(t, a, options(s, a))
	in.Refuse(errors.New("the disk is full"))
	if err := a.Say("mei", "keep this").Wait(); err == nil || len(in.Refused()) != 4 {
		t.Errorf("got %v after %d tries, want all 4 refused", err, len(in.Refused()))
	}
}

func TestAppsShareAnAddress(t *testing.T) {
	s := newServer(t)
	crm, hr := s.NewApp(wecomtest.AppOptions{}), s.NewApp(wecomtest.AppOptions{})
	crmOptions, hrOptions := options(s, crm), options(s, hr)
	crmOptions.Listeners = new(channel.Listeners)
	hrOptions.Name, hrOptions.Listeners = "hr", crmOptions.Listeners
	first, crmInbox, stopCRM := start(t, crm, crmOptions)
	second, hrInbox, stopHR := start(t, hr, hrOptions)
	address := first.Addr()
	if second.Addr() != address {
		t.Fatalf("they listen on %s and %s", address, second.Addr())
	}
	crm.Say("mei", "sales")
	if m := crmInbox.Next(t); m.Text != "sales" {
		t.Errorf("crm got %+v", m)
	}
	stopCRM()
	hr.Say("mei", "leave")
	if m := hrInbox.Next(t); m.Text != "leave" || crm.VerifyURL(t.Context()) == nil {
		t.Errorf("hr got %+v, or crm still answers", m)
	}

	alone := options(s, crm)
	alone.Listen = address
	c := newChannel(t, alone)
	if err := c.Run(t.Context(), crmInbox); err == nil || !strings.Contains(c.Health().Detail, "wecom.apps.crm.listen") {
		t.Errorf("on a taken address Run gave %v, and Health %+v", err, c.Health())
	}
	stopHR()
	start(t, crm, alone) // the last to leave has freed it
}
