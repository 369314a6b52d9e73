package robot_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"wegate/internal/channel/wecom/robot"
	"wegate/internal/chat"
	"wegate/internal/chat/chattest"
	"wegate/wecom/wecomtest"
)

func TestGroupMessage(t *testing.T) {
	inWorld(t, harsh, func(t *testing.T, w *world) {
		w.SayIn("wrTeam", "mei", "@Build Bot /status")
		m := w.inbox.Next(t)
		if m.Text != "/status" || m.Conversation.String() != "wecom:office:wrTeam" || m.Sender.String() != "wecom:office:mei" {
			t.Errorf("got %+v", m)
		}
		if m := w.hear("@Override 是什么"); m.Text != "@Override 是什么" {
			t.Errorf("a direct message became %q", m.Text)
		}
	})
}

func TestRawControlBytes(t *testing.T) {
	inWorld(t, harsh, func(t *testing.T, w *world) {
		const log = "\x1b[31mFAIL\x1b[0m C:\\new\\\r\n\"done\""
		w.PushRaw([]byte("not JSON at all"))
		w.PushRaw([]byte(`{"cmd":"from_the_future","headers":{"req_id":"x"}}`))
		w.Enter("mei")
		if m := w.hear(log); m.Text != log {
			t.Errorf("got %q, want %q", m.Text, log)
		}
	})
}

func TestKindsOfMessage(t *testing.T) {
	type parts = []wecomtest.Part
	inWorld(t, harsh, func(t *testing.T, w *world) {
		w.Push(wecomtest.Message{From: "mei", Parts: parts{{Type: "voice", Text: "记一下"}}})
		if m := w.inbox.Next(t); !m.Voice || m.Text != "记一下" {
			t.Errorf("voice: got %+v", m)
		}
		w.Push(wecomtest.Message{From: "mei", Parts: parts{{Type: "sticker"}}})
		if m := w.inbox.Next(t); !m.Unreadable {
			t.Errorf("sticker: got %+v", m)
		}
		w.Push(wecomtest.Message{
			From:  "mei",
			Parts: parts{{Text: "compare"}, {Type: "image", Data: []byte("picture")}, {Text: "with that"}},
			Quote: parts{{Text: "last week's"}, {Type: "file", Name: "a.txt", Data: []byte("quoted")}},
		})
		m := w.inbox.Next(t)
		if m.Text != "compare\nwith that" || m.Quote.Text != "last week's" || len(m.Attachments) != 2 || m.Attachments[0].Kind != chat.Image {
			t.Fatalf("mixed: got %+v", m)
		}
		var got bytes.Buffer
		for _, a := range m.Attachments { // one key in each alphabet
			if _, err := w.channel.Download(t.Context(), a, &got); err != nil {
				t.Fatal(err)
			}
		}
		pass(6 * time.Minute)
		_, err := w.channel.Download(t.Context(), m.Attachments[0], &got)
		if got.String() != "picturequoted" || err == nil || !strings.Contains(err.Error(), "five minutes") {
			t.Errorf("downloaded %q, and after six minutes got %v", got.String(), err)
		}
	})
}

func TestKeepsMessagesWhileTheInboxFails(t *testing.T) {
	inWorld(t, harsh, func(t *testing.T, w *world) {
		w.inbox.Refuse(errors.New("the disk is full"))
		for i := range 50 {
			w.Say("mei", fmt.Sprint(i))
		}
		pass(10 * time.Minute)
		w.send(notice("mei", "acks are still read"))
		w.Cut()
		w.inbox.Refuse(nil)
		w.stop() // the last try comes on the way out
		for i := range 50 {
			if m := w.inbox.Next(t); m.Text != fmt.Sprint(i) {
				t.Fatalf("message %d is %q", i, m.Text)
			}
		}
	})
}

func TestEvictedStaysDown(t *testing.T) {
	inWorld(t, harsh, func(t *testing.T, w *world) {
		out := answer(w.hear("go"), "Done.")
		other := robot.New(options(w.server, w.Robot))
		chattest.Start(t, other, new(chattest.Inbox))
		pass(time.Hour)
		w.wantState(chat.Evicted)
		if err := w.fail(out); !errors.Is(err, chat.ErrOffline) {
			t.Errorf("got %v, want ErrOffline", err)
		}
		if w.Connections() != 2 || other.Health().State != chat.Connected {
			t.Errorf("%d connections, and the newcomer is %+v", w.Connections(), other.Health())
		}
	})
}

func TestWrongSecretIsTriedOnce(t *testing.T) {
	inWorld(t, harsh, func(t *testing.T, w *world) {
		o := options(w.server, w.Robot)
		o.Secret = "not-the-secret"
		c := robot.New(o)
		chattest.Start(t, c, new(chattest.Inbox))
		pass(time.Hour)
		if h := c.Health(); h.State != chat.Failing || !strings.Contains(h.Detail, "Bot ID and Secret") || w.Connections() != 2 {
			t.Errorf("got %+v after %d connections", h, w.Connections())
		}
	})
}

func TestHeartbeats(t *testing.T) {
	inWorld(t, wecomtest.RobotOptions{KeepOffline: true}, func(t *testing.T, w *world) {
		pass(time.Hour)
		if n := w.Connections(); n != 1 {
			t.Fatalf("an idle hour took %d connections", n)
		}
		w.GoQuiet()
		w.Say("mei", "anyone there?")
		pass(2 * time.Minute)
		if m := w.inbox.Next(t); m.Text != "anyone there?" || w.Connections() != 2 {
			t.Errorf("got %+v after %d connections", m, w.Connections())
		}
	})
}

func TestRedeliveryKeepsTheID(t *testing.T) {
	inWorld(t, wecomtest.RobotOptions{Redeliver: time.Minute}, func(t *testing.T, w *world) {
		first := w.hear("once")
		w.Cut()
		if again := w.inbox.Next(t); again.ID != first.ID {
			t.Errorf("came again as %q, want %q", again.ID, first.ID)
		}
		w.send(answer(first, "Done."))
		w.wantScreen("Done.")
	})
}
