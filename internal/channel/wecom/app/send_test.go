package app_test

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"wegate/internal/channel/wecom/app"
	"wegate/internal/chat"
	"wegate/wecom/wecomtest"
)

func notice(to, text string) chat.Outgoing {
	return chat.Outgoing{ID: rand.Text(), To: chat.Conversation{Channel: "wecom", Name: "crm", ID: to}, Purpose: chat.Notice, Text: text}
}

func send(t *testing.T, c *app.Channel, out chat.Outgoing) {
	t.Helper()
	if _, err := c.Send(t.Context(), out); err != nil {
		t.Errorf("Send: %v", err)
	}
}

func setUp(t *testing.T) (*wecomtest.Server, *wecomtest.App, *app.Channel) {
	s := newServer(t)
	a := s.NewApp(wecomtest.AppOptions{Users: []string{"mei", "li"}})
	return s, a, newChannel(t, options(s, a))
}

func TestNothingIsCutOrDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, a, c := setUp(t)
		var want []string
		for piece := range slices.Chunk([]rune(strings.Repeat("长", 7000)), c.Limits().TextBytes/3) {
			want = append(want, string(piece))
		}
		for i := range 60 {
			want = append(want, fmt.Sprint(i))
		}
		for _, text := range want {
			send(t, c, notice("mei", text))
		}
		if got := a.Texts("mei"); !slices.Equal(got, want) {
			t.Errorf("the user sees %d of %d: %.10q", len(got), len(want), got)
		}
	})
}

func TestRetryIsShownOnce(t *testing.T) {
	s, a, c := setUp(t)
	file := notice("mei", "")
	file.Path = filepath.Join(t.TempDir(), "report.txt")
	if err := os.WriteFile(file.Path, []byte("the report"), 0o600); err != nil {
		t.Fatal(err)
	}
	text := notice("mei", "OK")
	for _, out := range []chat.Outgoing{text, file} {
		a.LoseNextAnswer()
		if _, err := c.Send(t.Context(), out); err == nil || strings.Contains(err.Error(), "access_token") {
			t.Fatalf("got %v, want a fault without the URL", err)
		}
		send(t, c, out)
	}
	restarted := newChannel(t, options(s, a))
	send(t, restarted, text)
	if got := a.Bubbles("mei"); len(got) != 2 {
		t.Fatalf("the user sees %+v, want one text and one file", got)
	}
	send(t, c, notice("mei", "OK"))
	send(t, newChannel(t, options(s, a)), notice("mei", "OK"))
	if got := a.Texts("mei"); len(got) != 3 {
		t.Errorf("the user sees %q, want each new OK too", got)
	}
}

func TestTokenIsFetchedOnceForAll(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, a, c := setUp(t)
		for i, change := range []func(){func() {}, a.RevokeTokens, func() { time.Sleep(3 * time.Hour) }} {
			change()
			var wg sync.WaitGroup
			for range 5 {
				wg.Go(func() { send(t, c, notice("mei", "hi")) })
			}
			wg.Wait()
			if n := a.TokenFetches(); n != i+1 {
				t.Fatalf("%d fetches after change %d", n, i)
			}
		}
	})
}

func TestUntrustedAddress(t *testing.T) {
	_, a, c := setUp(t)
	a.TrustCaller(false)
	out := notice("mei", "hi")
	_, err := c.Send(t.Context(), out)
	if errors.Is(err, chat.ErrRejected) || c.Health().State != chat.Failing {
		t.Fatalf("got %v and %+v, want the send kept and the channel failing", err, c.Health())
	}
	for _, text := range []string{fmt.Sprint(err), c.Health().Detail, fmt.Sprint(c.Check(t.Context()))} {
		if !strings.Contains(text, "add "+wecomtest.CallerIP+" to 企业可信IP") {
			t.Errorf("%q does not say what to allow, and where", text)
		}
	}
	a.TrustCaller(true)
	if err := c.Check(t.Context()); err != nil || len(a.Bubbles("mei")) != 0 || c.Health().State == chat.Failing || a.TokenFetches() != 1 {
		t.Errorf("once trusted: %v, %+v, %d fetches", err, c.Health(), a.TokenFetches())
	}
}

func TestWrongCredentials(t *testing.T) {
	s, a, _ := setUp(t)
	o := options(s, a)
	o.Secret = "not-the-secret"
	c := newChannel(t, o)
	for range 10 {
		if _, err := c.Send(t.Context(), notice("mei", "hi")); !errors.Is(err, chat.ErrOffline) {
			t.Fatalf("got %v, want ErrOffline", err)
		}
	}
	if a.TokenFetches() != 1 || c.Health().State != chat.Failing {
		t.Errorf("%d fetches and %+v, want one try", a.TokenFetches(), c.Health())
	}
	o = options(s, a)
	o.AgentID++
	if err := newChannel(t, o).Check(t.Context()); err == nil || !strings.Contains(err.Error(), "AgentId") {
		t.Errorf("a wrong AgentId gave %v", err)
	}
	o.AESKey = "short"
	if _, err := app.New(o); err == nil || !strings.Contains(err.Error(), "43") {
		t.Errorf("a short key gave %v", err)
	}
}

func TestRejectedSends(t *testing.T) {
	_, a, c := setUp(t)
	for _, out := range []chat.Outgoing{notice("@all", "hi"), notice("mei|li", "hi"), notice("nobody", "hi"), notice("mei", strings.Repeat("a", 2049))} {
		if _, err := c.Send(t.Context(), out); !errors.Is(err, chat.ErrRejected) {
			t.Errorf("to %s: got %v, want ErrRejected", out.To, err)
		}
	}
	if got := a.Bubbles("mei"); got != nil {
		t.Errorf("the user sees %+v", got)
	}
}

func TestDownloadTellsAJSONFileFromAnError(t *testing.T) {
	s := newServer(t)
	a := s.NewApp(wecomtest.AppOptions{})
	c, in, _ := start(t, a, options(s, a))
	const content = `{"errcode":40007,"errmsg":"from a log"}`
	a.SayMedia("mei", "file", "log.json", []byte(content))
	attachment := in.Next(t).Attachments[0]
	var got strings.Builder
	if _, err := c.Download(t.Context(), attachment, &got); err != nil || got.String() != content {
		t.Errorf("got %q and %v", got.String(), err)
	}
	s.Advance(100 * time.Hour)
	if _, err := c.Download(t.Context(), attachment, io.Discard); err == nil || !strings.Contains(err.Error(), "40007") {
		t.Errorf("expired media gave %v", err)
	}
}
