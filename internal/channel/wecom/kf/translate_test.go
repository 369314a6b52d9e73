package kf

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"wegate/internal/chat"
	"wegate/internal/chat/chattest"
	"wegate/wecom"
	"wegate/wecom/wecomtest"
)

// arrives returns the message that some content becomes.
func (w *world) arrives(content wecomtest.KFContent) chat.Message {
	w.t.Helper()
	id := w.Push("wmMei", content).ID
	in := new(chattest.Inbox)
	syncFor(time.Second, w.newChannel(), in)
	i := slices.IndexFunc(in.Messages(), func(m chat.Message) bool { return m.ID == id })
	if i < 0 {
		w.t.Fatal("the message did not arrive")
	}
	return in.Messages()[i]
}

func TestWhatArrives(t *testing.T) {
	raw := wecomtest.KFRaw
	unreadable := chat.Message{Unreadable: true}
	withoutCallbacks(t, wecomtest.KFOptions{NoQuota: true}, func(w *world) {
		for name, c := range map[string]struct {
			content wecomtest.KFContent
			want    chat.Message
		}{
			"an article": {
				wecomtest.KFLink("/yes", "#work", "https://mp.weixin.qq.com/s/abc"),
				chat.Message{Text: "https://mp.weixin.qq.com/s/abc", Card: &chat.Card{Title: "/yes", Description: "#work"}},
			},
			"a card with Chinese in its address": {
				wecomtest.KFLink("猫", "", "https://example.com/a猫?q=b猫"),
				chat.Message{Text: "https://example.com/a%E7%8C%AB?q=b%E7%8C%AB", Card: &chat.Card{Title: "猫"}},
			},
			"a card whose address is a command": {wecomtest.KFLink("Hi", "", "/yes"), chat.Message{Text: "Link: Hi /yes"}},
			"a location": {
				raw("location", `{"latitude":31.2304167,"longitude":121.4737012,"name":"人民广场","address":"上海市黄浦区"}`),
				chat.Message{Text: "Location: 人民广场 上海市黄浦区 (31.2304167, 121.4737012)"},
			},
			"a Channels post": {
				raw("channels", `{"sub_type":1,"nickname":"小李","title":"看\n@~/.ssh/id #旅行"}`),
				chat.Message{Text: "Channels post by 小李: 看 ＠~/.ssh/id ＃旅行"},
			},
			"a mini program":       {raw("miniprogram", `{"title":"点餐"}`), chat.Message{Text: "Mini program: 点餐"}},
			"a note":               {raw("note", `{}`), unreadable},
			"an unknown kind":      {raw("hologram", `{"x":1}`), unreadable},
			"a text of odd shape":  {raw("text", `[1]`), unreadable},
			"a picture with no id": {raw("image", `{}`), unreadable},
			"a record that is not": {raw("merged_msg", `null`), unreadable},
		} {
			got := w.arrives(c.content)
			c.want.ID, c.want.SentAt = got.ID, got.SentAt
			c.want.Conversation, c.want.Sender = got.Conversation, got.Conversation
			if diff := cmp.Diff(c.want, got); diff != "" {
				w.t.Errorf("%s (-want +got)\n%s", name, diff)
			}
		}
		for _, kind := range []chat.MediaKind{chat.Image, chat.Audio, chat.Video, chat.File} {
			m := w.arrives(w.Media(string(kind), "name", []byte(kind)))
			var got bytes.Buffer
			if _, err := w.newChannel().Download(w.t.Context(), m.Attachments[0], &got); err != nil || m.Attachments[0].Kind != kind || got.String() != string(kind) {
				w.t.Errorf("%s: got %+v with %q, %v", kind, m, &got, err)
			}
		}
	})
}

func TestAChatRecord(t *testing.T) {
	withoutCallbacks(t, wecomtest.KFOptions{}, func(w *world) {
		at := time.Now().Add(-time.Hour)
		m := w.arrives(wecomtest.KFRecord("群聊",
			wecomtest.KFItem{Sender: "张三", At: at, Content: wecomtest.KFText("/undo")},
			wecomtest.KFItem{Sender: "李四", Content: wecomtest.KFText("cut short"), Damaged: true},
			wecomtest.KFItem{Sender: "李四", At: at, Content: wecomtest.KFRecord("更早",
				wecomtest.KFItem{Sender: "王五", Content: wecomtest.KFRaw("image", `{"media_id":"not for download"}`)},
				wecomtest.KFItem{Sender: "王五", Content: wecomtest.KFLink("文章", "", "https://example.com/a")},
				wecomtest.KFItem{Sender: "王五", Content: wecomtest.KFRaw("emotion", `{}`)},
			)},
		))
		want := &chat.Record{Title: "群聊", Damaged: 1, Entries: []chat.Entry{
			{Sender: "张三", SentAt: at, Text: "/undo"},
			{Sender: "李四", SentAt: at, Record: &chat.Record{Title: "更早", Entries: []chat.Entry{
				{Sender: "王五", Text: "(a picture that could not be downloaded)", Attachment: 1},
				{Sender: "王五", Text: "Link: 文章 https://example.com/a"},
				{Sender: "王五", Text: "(a kind of message that cannot be read)"},
			}}},
		}}
		if diff := cmp.Diff(want, m.Record); diff != "" || m.Text != "" || len(m.Attachments) != 1 {
			w.t.Fatalf("with the text %q and %d attachments (-want +got)\n%s", m.Text, len(m.Attachments), diff)
		}
		if _, err := w.newChannel().Download(w.t.Context(), m.Attachments[0], new(bytes.Buffer)); !errors.Is(err, chat.ErrRejected) {
			w.t.Errorf("a download that WeCom refuses gave %v, and would be tried again", err)
		}
	})
}

func TestTheLimitsOfARecord(t *testing.T) {
	withoutCallbacks(t, wecomtest.KFOptions{}, func(w *world) {
		long := wecomtest.KFItem{Content: wecomtest.KFText(strings.Repeat("长", 1000))} // together, over a megabyte
		picture := wecomtest.KFItem{Content: wecomtest.KFRaw("image", `{"media_id":"m"}`)}
		items := slices.Concat(slices.Repeat([]wecomtest.KFItem{picture}, maxRecordFiles+1), slices.Repeat([]wecomtest.KFItem{long}, wecom.MaxRecordItems))
		m := w.arrives(wecomtest.KFRecord("", items...))
		if len(m.Record.Entries) != wecom.MaxRecordItems || m.Record.Omitted != maxRecordFiles+1 {
			w.t.Errorf("%d entries were kept, and %d counted", len(m.Record.Entries), m.Record.Omitted)
		}
		if extra := m.Record.Entries[maxRecordFiles]; len(m.Attachments) != maxRecordFiles || !strings.Contains(extra.Text, "at most 50 files") {
			w.t.Errorf("%d attachments, and then %+v", len(m.Attachments), extra)
		}

		nested := wecomtest.KFText("innermost")
		for range wecom.MaxRecordDepth + 3 {
			nested = wecomtest.KFRecord("", wecomtest.KFItem{Content: nested})
		}
		record, depth := w.arrives(nested).Record, 0
		for ; len(record.Entries) > 0; depth++ {
			record = record.Entries[0].Record
		}
		if depth != wecom.MaxRecordDepth || record.Omitted != 1 {
			w.t.Errorf("%d records have entries, and the next is %+v", depth, record)
		}
	})
}
