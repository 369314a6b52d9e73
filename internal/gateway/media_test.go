package gateway

import (
	"crypto/rand"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"wegate/internal/chat"
	"wegate/internal/store"
)

var photo = chat.Message{Attachments: []chat.Attachment{{Kind: chat.Image, Ref: "GIF89a"}}}

// receive takes a message of mei's, and lets only a moment pass.
func (b *fixture) receive(m chat.Message) {
	m.ID = rand.Text()
	m.Sender = mei
	m.Conversation = mei
	m.SentAt = time.Now()
	b.check(b.Inbox("channel").Receive(b.t.Context(), chat.Batch{Messages: []chat.Message{m}}))
	time.Sleep(200 * time.Millisecond)
}

// notesFile returns the path of a file in the project notes.
func (b *fixture) notesFile(name string) string {
	return filepath.Join(b.opts.Rules().Project("notes").Dir, name)
}

func (b *fixture) writeInNotes(name, text string) {
	b.t.Helper()
	b.check(os.MkdirAll(filepath.Dir(b.notesFile(name)), 0o755))
	b.check(os.WriteFile(b.notesFile(name), []byte(text), 0o644))
}

func (b *fixture) wantDailyNote(want string) {
	b.t.Helper()
	if got, err := os.ReadFile(b.notesFile("2026-06-02.md")); string(got) != want {
		b.t.Errorf("the note holds %q (%v), want %q", got, err, want)
	}
}

// slowUntilAsked has the provider refuse for a moment, unless a request holds the text.
func (b *fixture) slowUntilAsked(text string) {
	b.model.play(func(string, []modelMessage) reply {
		if strings.Contains(b.model.requests[len(b.model.requests)-1], text) {
			return reply{text: "seen"}
		}
		return reply{status: http.StatusServiceUnavailable, text: "busy"}
	})
}

func TestWordsAndThePhotosRightAfterThemAreOneTurn(t *testing.T) {
	run(t, "", `agent = "a"`, func(b *fixture) {
		b.slowUntilAsked("120000 1.gif")
		b.receive(chat.Message{Text: "这两张有什么不同"})
		if len(b.model.seen()) != 1 {
			b.t.Fatal("the words waited")
		}
		b.receive(photo)
		b.receive(photo)
		if shown := b.after(time.Minute); shown != "seen" {
			b.t.Errorf("shown: %q", shown)
		}
		requests := b.model.seen()
		b.expect(requests[len(requests)-1], "这两张有什么不同", "image-20260602-120000.gif")
		turns, err := b.Store.Turns(store.TurnFilter{})
		b.check(err)
		if len(turns) != 1 || len(turns[0].Messages) != 3 || turns[0].Status != store.TurnAnswered || turns[0].Interruptions != 0 {
			b.t.Errorf("there are %d turns; the last is %s, with the messages %v", len(turns), turns[0].Status, turns[0].Messages)
		}
	})
}

func TestAPhotoLeavesATurnThatHasBegunToAct(t *testing.T) {
	run(t, "", "agent = \"a\"\npermissions = \"ask\"", func(b *fixture) {
		b.model.always(reply{tool: "write_file", args: `{"path":"a.md","content":"x"}`})
		b.receive(chat.Message{Text: "记下来"})
		b.expect(b.after(time.Second), "/yes")
		b.model.always(reply{text: "done"})
		b.receive(photo)
		b.expect(b.say("/yes"), "done", "created a.md")
		b.expect(b.after(time.Minute), "done")
		b.expect(b.model.seen()[0], "!.gif")
	})
}

func TestPhotoNamesAreDatedAndUniqueInTheVault(t *testing.T) {
	run(t, "", `agent = "capture"`, func(b *fixture) {
		b.writeInNotes(".obsidian/app.json", "{}")
		b.writeInNotes("old/image-20260602-120000.gif", "old")
		b.writeInNotes("old/报告.pdf", "old")
		b.receive(chat.Message{Text: "看", Attachments: []chat.Attachment{photo.Attachments[0], {Kind: chat.File, Name: "报告.pdf", Ref: "x"}}})
		b.after(time.Second)
		b.wantDailyNote("看\n![[image-20260602-120000 1.gif]]\n![[报告 1.pdf]]\n")
	})
}

func TestALateCaptionTakesItsPhotoAlong(t *testing.T) {
	const embed = "![](attachments/image-20260602-120000.gif)\n"
	for caption, want := range map[string]string{"/note 晚饭": "晚饭\n" + embed, "/note": embed, "这是什么": ""} {
		t.Run(caption, func(t *testing.T) {
			run(t, "", `agent = "a"`, func(b *fixture) {
				b.receive(photo)
				b.expect(b.after(time.Minute), "ok")
				b.receive(chat.Message{Text: caption})
				b.after(time.Second)
				if want != "" {
					b.wantDailyNote(want)
					return
				}
				turns, err := b.Store.Turns(store.TurnFilter{Limit: 1})
				b.check(err)
				b.expect(turns[0].Prompt, caption, "image-20260602-120000.gif")
			})
		})
	}
}

func TestAPhotoRightAfterANoteGoesInThatNote(t *testing.T) {
	run(t, "", `agent = "a"`, func(b *fixture) {
		b.receive(chat.Message{Text: "/note 晚饭"})
		b.after(5 * time.Second)
		b.receive(photo)
		b.after(time.Minute)
		b.receive(chat.Message{Text: "/note 别的事"})
		b.after(time.Second)
		b.wantDailyNote("晚饭\n\n![](attachments/image-20260602-120005.gif)\n\n别的事\n")
		if asked := b.model.seen(); len(asked) != 0 {
			b.t.Errorf("the model was asked %q", asked)
		}
	})
}
