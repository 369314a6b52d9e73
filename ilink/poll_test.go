package ilink_test

import (
	"fmt"
	"testing"
	"time"

	"wegate/ilink"
	"wegate/ilink/ilinktest"
)

func TestPoll(t *testing.T) {
	for _, asStrings := range []bool{false, true} {
		inWorld(t, fmt.Sprint("exact ids in order, as strings: ", asStrings), func(w *world) {
			w.server.Configure(func(b *ilinktest.Behavior) { b.StringIDs = asStrings })
			var sent []ilinktest.Message
			for range 25 {
				sent = append(sent, w.phone.Say("same"))
			}
			first := w.poll()
			got := append(first, w.poll()...)
			if len(first) != 20 || len(got) != 25 {
				w.Fatalf("got %d, then %d in all", len(first), len(got))
			}
			for i, m := range got {
				if m.ID != sent[i].ID || m.From != mei || m.ContextToken != sent[i].ContextToken || !m.SentAt.Equal(sent[i].At) {
					w.Errorf("got %+v, want %+v", m, sent[i])
				}
			}
		})
	}
	inWorld(t, "a message wakes a held poll", func(w *world) {
		start := time.Now()
		time.AfterFunc(3*time.Second, func() { w.phone.Say("hi") })
		if got := w.poll(); len(got) != 1 || time.Since(start) != 3*time.Second {
			w.Errorf("got %v after %v", got, time.Since(start))
		}
	})
	inWorld(t, "a timeout is an empty poll, and the server sets it", func(w *world) {
		w.server.Configure(func(b *ilinktest.Behavior) { b.PollTimeout, b.EmptyIdleCursor = time.Minute, true })
		w.receive(ilinktest.Text("hi"))
		before := w.cursor
		w.poll() // with an empty cursor
		w.server.Inject(ilinktest.GetUpdates, ilinktest.Hang, 1)
		start := time.Now()
		if got := w.poll(); got != nil || w.cursor != before || time.Since(start) != 65*time.Second {
			w.Errorf("got %v and cursor %q after %v", got, w.cursor, time.Since(start))
		}
	})
	inWorld(t, "an old cursor replays, unless delivery consumes", func(w *world) {
		w.phone.Say("hi")
		for _, c := range []struct {
			consume bool
			want    int
		}{{false, 1}, {false, 1}, {true, 0}} {
			w.server.Configure(func(b *ilinktest.Behavior) { b.ConsumeOnDelivery = c.consume })
			if w.cursor = ""; len(w.poll()) != c.want {
				w.Errorf("with consume %v, want %d messages", c.consume, c.want)
			}
		}
	})
	inWorld(t, "a new scan ends the token in mid-poll, and the cursor", func(w *world) {
		w.receive(ilinktest.Text("hi"))
		time.AfterFunc(time.Second, func() { w.server.Link(mei) })
		_, err := w.client.Poll(w.Context(), w.cursor)
		w.is(err, ilink.ErrStaleToken)
		_, err = w.newClient().Poll(w.Context(), w.cursor)
		w.is(err, ilink.ErrBadCursor)
	})
	inWorld(t, "malformed messages lose no others", func(w *world) {
		for _, raw := range []string{
			`7`, `null`, `{"from_user_id":5}`,
			`{"message_id":1,"from_user_id":"u","create_time_ms":1e30,"item_list":"none"}`,
			`{"message_id":{},"from_user_id":"u","item_list":[{"type":4,"file_item":[]},{"type":"1","msg_id":"v1:2","text_item":{"text":"kept"}}]}`,
		} {
			w.phone.DeliverRaw(raw)
		}
		w.phone.Deliver(ilinktest.Message{FromBot: true, Items: []ilinktest.Item{ilinktest.Text("echo")}})
		w.phone.Say("last")
		u, err := w.client.Poll(w.Context(), "")
		if err != nil || u.Skipped != 4 || len(u.Messages) != 3 || u.Cursor == "" {
			w.Fatalf("got %+v and %v", u, err)
		}
		if m := u.Messages[1]; m.ID != "v1:2" || m.Items[0].Kind != ilink.Unknown || m.Items[1].Text != "kept" {
			w.Errorf("got %+v", m)
		}
	})
	inWorld(t, "without an id, content and time identify a message", func(w *world) {
		m := w.phone.Deliver(ilinktest.Message{NoID: true, Items: []ilinktest.Item{ilinktest.Text("好"), ilinktest.Image([]byte("x"))}})
		m.ContextToken = ""
		w.phone.Deliver(m)
		m.At = m.At.Add(time.Second)
		w.phone.Deliver(m)
		if got := w.poll(); got[0].ID == "" || got[0].ID != got[1].ID || got[0].ID == got[2].ID {
			w.Errorf("got %+v, want a duplicate and then an honest repeat", got)
		}
	})
}

func TestQuotes(t *testing.T) {
	const id, text = "7500000000000000123", "一二三，一二三，一二三"
	inline := ilinktest.Text("old text")
	for name, c := range map[string]struct {
		sent     ilinktest.Quote
		id, text string
	}{
		"inline":    {ilinktest.Quote{Title: "Mei", Inline: &inline}, "", "old text"},
		"item id":   {ilinktest.Quote{ID: id}, id, ""},
		"server id": {ilinktest.Quote{ID: id, ServerID: true}, id, ""},
	} {
		inWorld(t, name, func(w *world) {
			q := w.receive(ilinktest.Voice("这个").Quoting(c.sent)).Quote
			if _, partial := q.Selection(text); q.ID != c.id || q.Text != c.text || q.Title != c.sent.Title || partial {
				w.Errorf("got %+v", q)
			}
		})
	}
	inWorld(t, "empty shell", func(w *world) {
		if q := w.receive(ilinktest.Text("this").Quoting(ilinktest.Quote{})).Quote; q == nil || *q != (ilink.Quote{}) {
			w.Errorf("got %+v, want an empty quote", q)
		}
	})
	inWorld(t, "every selection, under both readings", func(w *world) {
		for from := 0; from < len(text); from += 3 {
			for to := from + 6; to <= len(text); to += 3 {
				for _, part := range []ilinktest.Selection{{}, {Relative: true}, {NoMD5: true}} {
					part.Text, part.From, part.To = text, from, to
					q := w.receive(ilinktest.Text("this").Quoting(ilinktest.Quote{ID: id, Part: &part})).Quote
					if got, ok := q.Selection(text); !ok || got != text[from:to] {
						w.Errorf("%+v selects %q", part, got)
					}
					if got, ok := q.Selection("another text"); ok {
						w.Errorf("%+v selects %q in another text", part, got)
					}
				}
			}
		}
	})
}
