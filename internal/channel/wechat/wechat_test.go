package wechat_test

import (
	"bytes"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"wegate/ilink/ilinktest"
	"wegate/internal/channel/wechat"
	"wegate/internal/chat"
	"wegate/internal/chat/chattest"
	"wegate/routing"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var mei = chat.Conversation{Channel: routing.WeChat, ID: "o9Mei@im.wechat"}

func TestChannel(t *testing.T) {
	chattest.Run(t, func(t *testing.T) chattest.Fixture {
		server := ilinktest.NewServer()
		t.Cleanup(server.Close)
		phone := server.Link(mei.ID)
		account := phone.Account()
		return chattest.Fixture{
			Channel: wechat.New(wechat.Options{Token: account.Token, BotID: account.BotID, BaseURL: server.URL}),
			Say:     func(text string) { phone.Say(text) },
			Shown:   phone.Texts,
			Secrets: []string{account.Token}, Redelivers: true,
			SayFile: func(name string, data []byte) { phone.Send(ilinktest.File(name, data)) },
			Files: func() (files [][]byte) {
				for _, b := range phone.Bubbles() {
					files = append(files, b.Data)
				}
				return files
			},
			FailSend:   func() { server.Inject(ilinktest.SendMessage, ilinktest.ServerError, 1) },
			Disconnect: server.Disconnect,
		}
	})
}

// world is a linked account and its simulator, on a fake clock.
type world struct {
	*testing.T
	server  *ilinktest.Server
	phone   *ilinktest.Phone
	opts    wechat.Options
	channel *wechat.Channel
	inbox   *chattest.Inbox
	stop    func()
}

func inWorld(t *testing.T, name string, test func(w *world)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			s := ilinktest.NewInMemory()
			defer s.Close()
			var log bytes.Buffer
			w := &world{T: t, server: s, phone: s.Link(mei.ID), inbox: new(chattest.Inbox), stop: func() {}}
			w.opts = wechat.Options{
				Name: "wechat:@mum", Token: w.phone.Account().Token, BotID: w.phone.Account().BotID,
				BaseURL: s.URL, CDNURL: s.CDNURL, Transport: s.Transport, Version: "v1.2.3 (测试)",
				Log: slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug})),
			}
			w.channel = wechat.New(w.opts)
			defer func() {
				w.stop()
				if v := s.Violations(); len(v) > 0 || strings.Contains(log.String(), w.opts.Token) {
					t.Errorf("protocol violations %q, or a token in the log:\n%s", v, &log)
				}
			}()
			test(w)
		})
	})
}

func (w *world) start() {
	w.stop = chattest.Start(w, w.channel, w.inbox)
	synctest.Wait()
}

func (w *world) pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func (w *world) health(state chat.State, detail string) {
	w.Helper()
	synctest.Wait()
	if h := w.channel.Health(); h.State != state || !strings.Contains(h.Detail, detail) {
		w.Errorf("health is %+v, want %s with %q", h, state, detail)
	}
}

func (w *world) calls(e ilinktest.Endpoint, want int) {
	w.Helper()
	if got := len(w.server.Calls(e)); got != want {
		w.Errorf("%d calls of %s, want %d", got, e, want)
	}
}

func (w *world) send(out chat.Outgoing, want error) chat.Delivery {
	w.Helper()
	out.To = mei
	d, err := w.channel.Send(w.Context(), out)
	if !errors.Is(err, want) {
		w.Fatalf("Send returned %v, want %v", err, want)
	}
	return d
}
