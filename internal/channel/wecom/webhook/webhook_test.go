package webhook_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"wegate/internal/channel/wecom/webhook"
	"wegate/internal/chat"
	"wegate/internal/chat/chattest"
	"wegate/wecom/wecomtest"
)

func setUp(t *testing.T) (*wecomtest.Server, *wecomtest.Webhook, *webhook.Channel) {
	s := wecomtest.NewInMemory()
	t.Cleanup(s.Close)
	hook := s.NewWebhook()
	address := "https://qyapi.example/cgi-bin/webhook/send?key=" + hook.Key // as the console shows it
	return s, hook, webhook.New(webhook.Options{Name: "ops", Key: address, BaseURL: s.URL, HTTPClient: s.Client()})
}

func TestTextAtTheLimitAndAtTheRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, hook, c := setUp(t)
		chattest.Start(t, c, new(chattest.Inbox))
		var want []string
		for piece := range slices.Chunk([]rune(strings.Repeat("长", 7000)), c.Limits().TextBytes/3) {
			want = append(want, string(piece))
		}
		for i := range 40 {
			want = append(want, fmt.Sprintf(`<%d> & "so"`, i))
		}
		for _, text := range want {
			if _, err := c.Send(t.Context(), chat.Outgoing{Text: text}); err != nil {
				t.Fatal(err)
			}
		}
		if got := hook.Texts(webhook.Group); !slices.Equal(got, want) {
			t.Errorf("the group sees %.20q", got)
		}
		if c.Name() != "wecom:ops" || c.Health().State != chat.Connected {
			t.Errorf("%s is %+v", c.Name(), c.Health())
		}
	})
}

func TestFiles(t *testing.T) {
	_, hook, c := setUp(t)
	const png = "\x89PNG\r\n\x1a\n"
	for i, f := range []struct{ data, shownAs string }{{"a,b\n1,2\n", "file"}, {png + "small", "image"}, {png + strings.Repeat("x", 2<<20), "file"}} {
		path := filepath.Join(t.TempDir(), "周报")
		if err := os.WriteFile(path, []byte(f.data), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := c.Send(t.Context(), chat.Outgoing{Path: path}); err != nil {
			t.Fatal(err)
		}
		if b := hook.Bubbles(webhook.Group)[i]; b.Type != f.shownAs || string(b.Data) != f.data {
			t.Errorf("file %d is shown as %s with %d bytes", i, b.Type, len(b.Data))
		}
	}
}

func TestFaults(t *testing.T) {
	s, hook, c := setUp(t)
	for _, out := range []chat.Outgoing{{Text: strings.Repeat("a", 4097)}, {Path: t.TempDir()}, {Path: "no such file"}} {
		if _, err := c.Send(t.Context(), out); !errors.Is(err, chat.ErrRejected) {
			t.Errorf("got %v, want ErrRejected", err)
		}
	}
	s.FailNext(502)
	if _, err := c.Send(t.Context(), chat.Outgoing{Text: "hi"}); err == nil || errors.Is(err, chat.ErrRejected) || strings.Contains(err.Error(), hook.Key) {
		t.Errorf("got %v, want a passing fault without the key", err)
	}
	wrong := webhook.New(webhook.Options{Name: "ops", Key: "wrong-key", BaseURL: s.URL, HTTPClient: s.Client()})
	_, err := wrong.Send(t.Context(), chat.Outgoing{Text: "hi"})
	if h := wrong.Health(); !errors.Is(err, chat.ErrOffline) || h.State != chat.Failing || !strings.Contains(h.Detail, "Webhook地址") {
		t.Errorf("a wrong key gave %v and %+v", err, h)
	}
}
