package wechat_test

import (
	"bytes"
	"errors"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"wegate/ilink/ilinktest"
	"wegate/internal/channel/wechat"
	"wegate/internal/chat"
)

func TestRun(t *testing.T) {
	inWorld(t, "it is connected at once, and signs off", func(w *world) {
		w.start()
		w.health(chat.Connected, "")
		online := w.phone.Online()
		w.stop()
		if body := w.server.Calls(ilinktest.NotifyStart)[0].Body; !online || w.phone.Online() || !bytes.Contains(body, []byte(`"wegate/v1.2.3"`)) {
			w.Errorf("online %v, then %v, with %s", online, w.phone.Online(), body)
		}
	})
	inWorld(t, "polling does not wait for notifystart", func(w *world) {
		w.server.Inject(ilinktest.NotifyStart, ilinktest.Hang, 1)
		w.start()
		w.calls(ilinktest.GetUpdates, 1)
		w.pass(2 * time.Second)
		w.health(chat.Connected, "")
	})
	inWorld(t, "idle polls store nothing, and a restart resumes from the cursor", func(w *world) {
		w.phone.Say("one")
		w.start()
		w.pass(time.Hour)
		w.stop()
		batches := w.inbox.Batches()
		if len(batches) != 1 || batches[0].Cursor.Account != w.opts.BotID {
			w.Fatalf("got %+v", batches)
		}
		w.phone.Say("two")
		w.opts.Cursor = batches[0].Cursor.Value
		w.channel = wechat.New(w.opts)
		w.start()
		if got := w.inbox.Messages(); len(got) != 2 || got[1].Text != "two" {
			w.Errorf("got %+v", got)
		}
	})
	inWorld(t, "a full disk loses nothing, even if the server never repeats", func(w *world) {
		w.server.Configure(func(b *ilinktest.Behavior) { b.ConsumeOnDelivery = true })
		w.inbox.Refuse(errors.New("no space left on device"))
		w.phone.Say("keep")
		w.start()
		w.pass(time.Hour)
		w.health(chat.Failing, "no space left")
		w.calls(ilinktest.GetUpdates, 1)
		w.inbox.Refuse(nil)
		if m := w.inbox.Next(w); m.Text != "keep" {
			w.Errorf("got %+v", m)
		}
		w.health(chat.Connected, "")
	})
	inWorld(t, "a rejected cursor is reset", func(w *world) {
		w.opts.Cursor = "another bot's"
		w.channel = wechat.New(w.opts)
		w.phone.Say("hi")
		w.start()
		w.inbox.Next(w)
		w.health(chat.Connected, "")
	})
	inWorld(t, "an outage is shown, backed off from and outlasted", func(w *world) {
		w.server.Inject(ilinktest.GetUpdates, ilinktest.ServerError, ilinktest.Forever)
		w.server.Inject(ilinktest.NotifyStart, ilinktest.ServerError, ilinktest.Forever)
		w.start()
		w.health(chat.Connecting, "HTTP 503")
		w.pass(time.Minute)
		w.health(chat.Failing, "check the network")
		w.calls(ilinktest.GetUpdates, 7)
		w.server.Heal()
		w.pass(5 * time.Second)
		w.health(chat.Connected, "")
		if !w.phone.Online() {
			w.Error("the bot did not announce itself again")
		}
	})
	inWorld(t, "a server that holds no poll is not hammered", func(w *world) {
		w.server.Configure(func(b *ilinktest.Behavior) { b.PollHold = 0 })
		w.start()
		w.pass(time.Second)
		w.calls(ilinktest.GetUpdates, 6)
	})
}

func TestNeedsLogin(t *testing.T) {
	inWorld(t, "from a poll, with rare probes", func(w *world) {
		w.start()
		w.phone.Unlink()
		w.health(chat.NeedsLogin, "wegate login --name mum")
		w.send(chat.Outgoing{ID: "1", Text: "hi"}, chat.ErrOffline)
		w.pass(2 * time.Hour)
		w.calls(ilinktest.GetUpdates, 5)
		w.calls(ilinktest.SendMessage, 0)
	})
	inWorld(t, "from a send", func(w *world) {
		w.phone.Unlink()
		w.send(chat.Outgoing{ID: "1", Text: "hi"}, chat.ErrOffline)
		w.health(chat.NeedsLogin, "wegate login")
	})
	inWorld(t, "a passing one heals", func(w *world) {
		w.server.Inject(ilinktest.GetUpdates, ilinktest.StaleToken, 1)
		w.start()
		w.health(chat.NeedsLogin, "")
		w.phone.Say("hi")
		w.pass(5 * time.Minute)
		w.health(chat.Connected, "")
		w.send(chat.Outgoing{ID: "1", Text: "hi"}, nil)
	})
}

func TestTranslation(t *testing.T) {
	type items = []ilinktest.Item
	const earlier, earlierID = "one, two, one, two", "42"
	jpeg := []byte("\xff\xd8\xff\xe0 photo")
	this := func(q ilinktest.Quote) items { return items{ilinktest.Text("this").Quoting(q)} }
	quoted := func(id, text string) chat.Message {
		return chat.Message{Text: "this", Quote: &chat.Quote{ID: id, Text: text}}
	}
	part := &ilinktest.Selection{Text: earlier, From: 5, To: 13, Relative: true}
	oldText, oldImage := ilinktest.Text(earlier), ilinktest.Image(jpeg)
	audio, image := []chat.Attachment{{Kind: chat.Audio}}, []chat.Attachment{{Kind: chat.Image, Size: 10}}

	for name, c := range map[string]struct {
		items items
		want  chat.Message
		file  string
	}{
		"voice":             {items{ilinktest.Voice("你好")}, chat.Message{Text: "你好", Voice: true, Attachments: audio}, "voice.silk"},
		"voice, no words":   {items{ilinktest.Voice("")}, chat.Message{Attachments: audio}, "voice.silk"},
		"image with text":   {items{oldImage, ilinktest.Text("a"), ilinktest.Text("b")}, chat.Message{Text: "a\nb", Attachments: image}, "image.jpg"},
		"video":             {items{ilinktest.Video([]byte("\x00\x00\x00\x0cftypisom"))}, chat.Message{Attachments: []chat.Attachment{{Kind: chat.Video, Size: 12}}}, "video.mp4"},
		"hostile name":      {items{ilinktest.File("../../x", jpeg)}, chat.Message{Attachments: []chat.Attachment{{Kind: chat.File, Name: "../../x", Size: 10}}}, "../../x"},
		"sticker":           {items{{Kind: 99}}, chat.Message{Unreadable: true}, ""},
		"no items":          {nil, chat.Message{Unreadable: true}, ""},
		"quote by id":       {this(ilinktest.Quote{ID: earlierID, Title: "one…"}), quoted(earlierID, ""), ""},
		"quote never seen":  {this(ilinktest.Quote{ID: "7", Title: "one…", Part: part}), quoted("7", "one…"), ""},
		"part by id":        {this(ilinktest.Quote{ID: earlierID, ServerID: true, Part: part}), quoted(earlierID, "two, one"), ""},
		"inline quote":      {this(ilinktest.Quote{Inline: &oldText}), quoted("", earlier), ""},
		"part, inline":      {this(ilinktest.Quote{Inline: &oldText, Part: part}), quoted("", "two, one"), ""},
		"inline quoted jpg": {this(ilinktest.Quote{Inline: &oldImage}), chat.Message{Text: "this", Attachments: image}, "image.jpg"},
		"empty shell":       {this(ilinktest.Quote{}), quoted("", ""), ""},
	} {
		for _, batches := range []string{"one batch", "two batches"} {
			inWorld(t, name+" in "+batches, func(w *world) {
				w.phone.Deliver(ilinktest.Message{ID: earlierID, Items: items{oldText}})
				if batches == "two batches" {
					w.start()
				}
				sent := w.phone.Deliver(ilinktest.Message{Items: c.items, At: time.Now().Add(-time.Hour)})
				if batches == "one batch" {
					w.start()
				}
				w.inbox.Next(w)
				got, want := w.inbox.Next(w), c.want
				want.ID, want.Conversation, want.Sender, want.SentAt, want.ReplyToken = sent.ID, mei, mei, sent.At, sent.ContextToken
				if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(chat.Attachment{}, "Ref")); diff != "" {
					w.Fatalf("(-want +got):\n%s", diff)
				}
				for _, a := range got.Attachments {
					if name, err := w.channel.Download(w.Context(), a, new(bytes.Buffer)); err != nil || name != c.file {
						w.Errorf("Download gave %q and %v, want %q", name, err, c.file)
					}
				}
			})
		}
	}
	inWorld(t, "a group is not its sender's direct chat", func(w *world) {
		w.phone.Deliver(ilinktest.Message{Group: "g1", Items: items{oldText}})
		w.phone.Stranger("x@im.wechat").Say("hi")
		w.start()
		if group, stranger := w.inbox.Next(w), w.inbox.Next(w); !group.InGroup() || group.Sender != mei || stranger.Sender.ID != "x@im.wechat" {
			w.Errorf("got %+v and %+v", group, stranger)
		}
	})
}
