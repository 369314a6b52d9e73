package wechat_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"wegate/ilink/ilinktest"
	"wegate/internal/channel/wechat"
	"wegate/internal/chat"
)

func (w *world) file(content string) string {
	path := filepath.Join(w.TempDir(), "data.png")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		w.Fatal(err)
	}
	return path
}

func TestSend(t *testing.T) {
	inWorld(t, "outcomes", func(w *world) {
		out := chat.Outgoing{ID: "1", Text: "hi"}
		w.send(out, chat.ErrHeld)
		w.phone.Say("hello")
		w.server.Refuse(ilinktest.SendMessage, -2, "invalid arguments", 1)
		w.send(out, chat.ErrRejected)
		if d := w.send(out, nil); d != (chat.Delivery{ID: w.phone.Bubbles()[0].ID}) {
			w.Errorf("got %+v", d)
		}
		w.server.Configure(func(b *ilinktest.Behavior) { b.Suppress = true })
		if d := w.send(chat.Outgoing{ID: "2", Text: "hi"}, nil); !d.Unconfirmed {
			w.Errorf("got %+v, want it unconfirmed", d)
		}
	})
	for fault, final := range map[ilinktest.Fault]bool{ilinktest.ClientError: true, ilinktest.ServerError: false} {
		inWorld(t, "only a lasting bad request is given up", func(w *world) {
			w.server.Inject(ilinktest.SendMessage, fault, ilinktest.Forever)
			for _, id := range []string{"1", "2"} {
				for try := 1; try <= 5; try++ {
					_, err := w.channel.Send(w.Context(), chat.Outgoing{ID: id, To: mei, Text: "hi"})
					if err == nil || errors.Is(err, chat.ErrRejected) != (final && try == 5) {
						w.Errorf("try %d of send %s gave %v", try, id, err)
					}
				}
			}
		})
	}
	for content, want := range map[string]ilinktest.Kind{
		"\x89PNG\r\n\x1a\n": ilinktest.KindImage, "GIF89a": ilinktest.KindImage, "\x00\x00\x00\x0cftypmp42": ilinktest.KindVideo,
		"\x00\x00\x00\x0cftypM4A ": ilinktest.KindFile, "\x00\x00\x00\x0cftypheic": ilinktest.KindFile, "<svg/>": ilinktest.KindFile, "": ilinktest.KindFile,
	} {
		inWorld(t, "content decides the kind", func(w *world) {
			w.phone.Say("hello")
			w.send(chat.Outgoing{ID: "1", Path: w.file(content)}, nil)
			if b := w.phone.Bubbles()[0]; b.Kind != want || string(b.Data) != content || want == ilinktest.KindFile && b.Name != "data.png" {
				w.Errorf("%q is shown as %+v", content, b)
			}
		})
	}
	inWorld(t, "a retried file is the same message", func(w *world) {
		w.phone.Say("hello")
		w.server.Inject(ilinktest.SendMessage, ilinktest.LoseResponse, 1)
		out := chat.Outgoing{ID: "1", To: mei, Path: w.file("report")}
		if _, err := w.channel.Send(w.Context(), out); err == nil {
			w.Fatal("the lost response went unnoticed")
		}
		w.send(out, nil)
		w.calls(ilinktest.Upload, 1)
		if calls := w.server.Calls(ilinktest.SendMessage); !bytes.Equal(calls[0].Body, calls[1].Body) || len(w.phone.Bubbles()) != 1 {
			w.Errorf("sent %s, then %s", calls[0].Body, calls[1].Body)
		}
	})
	inWorld(t, "an account that may not upload does not block the queue", func(w *world) {
		w.server.Refuse(ilinktest.GetUploadURL, -2, "", ilinktest.Forever)
		out := chat.Outgoing{ID: "1", Path: w.file("report"), ReplyToken: "old"}
		w.send(out, chat.ErrHeld)
		w.send(out, chat.ErrHeld)
		out.ReplyToken = "new"
		w.send(out, chat.ErrRejected)
	})
	inWorld(t, "a folder and a huge file are rejected", func(w *world) {
		huge := w.file("")
		if err := os.Truncate(huge, w.channel.Limits().FileBytes+1); err != nil {
			w.Fatal(err)
		}
		w.send(chat.Outgoing{ID: "1", Path: huge}, chat.ErrRejected)
		w.send(chat.Outgoing{ID: "2", Path: w.TempDir()}, chat.ErrRejected)
		w.calls(ilinktest.GetUploadURL, 0)
	})
}

// work starts a turn, and returns what ends it.
func (w *world) work() (end func()) {
	m := chat.Message{Conversation: mei, Sender: mei, SentAt: time.Now(), ReplyToken: w.phone.Say("hi").ContextToken}
	ctx, cancel := context.WithCancel(w.Context())
	done := make(chan struct{})
	go func() {
		defer close(done)
		w.channel.Working(ctx, m, nil)
	}()
	return func() {
		cancel()
		<-done
	}
}

func (w *world) typing(want bool) {
	w.Helper()
	if w.phone.Typing() != want {
		w.Errorf("typing is %v, want %v", !want, want)
	}
}

func TestTyping(t *testing.T) {
	inWorld(t, "a quick answer makes no calls", func(w *world) {
		end := w.work()
		w.pass(299 * time.Millisecond)
		end()
		w.calls(ilinktest.GetConfig, 0)
	})
	inWorld(t, "it repeats and ends", func(w *world) {
		end := w.work()
		w.pass(11 * time.Second)
		w.typing(true)
		w.calls(ilinktest.SendTyping, 3)
		end()
		w.typing(false)
		w.calls(ilinktest.GetConfig, 1)
	})
	inWorld(t, "a quick turn after a crash ends what was left on, once", func(w *world) {
		old := chat.Message{Conversation: mei, Sender: mei, SentAt: time.Now()}
		defer w.work()()
		w.pass(time.Second)
		w.typing(true)
		over, cancel := context.WithCancel(w.Context())
		cancel()
		restarted := wechat.New(w.opts)
		restarted.Working(over, old, nil)
		restarted.Working(over, old, nil)
		w.typing(false)
		w.calls(ilinktest.SendTyping, 2)
	})
	inWorld(t, "it lasts until the last turn ends", func(w *world) {
		first, second := w.work(), w.work()
		w.pass(time.Second)
		first()
		w.typing(true)
		second()
		w.typing(false)
	})
	inWorld(t, "it ends though the ticket has just expired", func(w *world) {
		w.server.Configure(func(b *ilinktest.Behavior) { b.TicketLife = 7 * time.Second })
		end := w.work()
		w.pass(8 * time.Second)
		end()
		w.typing(false)
	})
	inWorld(t, "a hanging server delays its end only briefly", func(w *world) {
		w.server.Inject(ilinktest.SendTyping, ilinktest.Hang, ilinktest.Forever)
		end := w.work()
		w.pass(time.Second)
		w.send(chat.Outgoing{ID: "1", Text: "the answer"}, nil)
		start := time.Now()
		end()
		if took := time.Since(start); took > 3*time.Second {
			w.Errorf("it took %v", took)
		}
	})
}
