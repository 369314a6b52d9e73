package chattest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"

	"wegate/internal/chat"
)

var cases = []struct {
	name string
	run  func(*scene)
}{
	{"a message arrives whole and is answered", roundTrip},
	{"the same words twice are two messages", repeats},
	{"messages keep their order", order},
	{"text at the limit is shown whole", longestText},
	{"a refused message is not acknowledged", refusal},
	{"conversations are served at once", concurrency},
	{"a passing fault is retried", passingFault},
	{"it outlasts a broken connection", reconnect},
	{"an attachment downloads", download},
	{"a file is sent", sendFile},
	{"Working ends with its context", working},
}

func roundTrip(s *scene) {
	const text = `日语学习 駅はどこですか "a\b" <c> & $(d) %s 😀`
	name := s.Channel.Name()
	m := s.say(text)
	if m.Text != text || m.ID == "" || m.SentAt.IsZero() || m.InGroup() || m.Unreadable || m.Voice {
		s.t.Errorf("got %+v, want a plain direct message %q with an id and a time", m, text)
	}
	var stored chat.Message
	data, err := json.Marshal(m)
	if err := errors.Join(err, json.Unmarshal(data, &stored)); err != nil {
		s.t.Fatalf("the message cannot be stored: %v", err)
	}
	stored.SentAt, stored.ReplyToken = m.SentAt, m.ReplyToken
	if m.Conversation.Channel == "" || !reflect.DeepEqual(stored, m) {
		s.t.Errorf("stored as %+v, want %+v in a conversation", stored, m)
	}
	s.keepsSecrets(string(data))
	s.deliver(s.answerTo(m, `车站在那边 "a\b" <c> & %d 😀`))
	if name == "" || s.Channel.Name() != name {
		s.t.Errorf("Name was %q, then %q; want one stable name", name, s.Channel.Name())
	}
}

func repeats(s *scene) {
	first := s.say("好")
	s.deliver(s.answerTo(first, "first answer"))
	second := s.say("好")
	s.deliver(s.answerTo(second, "second answer"))
	if first.ID == second.ID || first.Conversation != second.Conversation {
		s.t.Errorf("got %+v and %+v, want two ids in one conversation", first, second)
	}
}

func order(s *scene) {
	texts := []string{"one", "two", "three"}
	oneAtATime := s.Channel.Limits().RequestReply
	if !oneAtATime {
		for _, text := range texts {
			s.Say(text)
		}
	}
	for _, text := range texts {
		if oneAtATime {
			s.Say(text)
		}
		m := s.inbox.Next(s.t)
		if m.Text != text {
			s.t.Fatalf("got %q, want %q", m.Text, text)
		}
		s.deliver(s.answerTo(m, "re "+text))
	}
}

func longestText(s *scene) {
	n, limits := 20000, s.Channel.Limits()
	if limits.TextRunes > 0 {
		n = min(n, limits.TextRunes)
	}
	if limits.TextBytes > 0 {
		n = min(n, limits.TextBytes/len("长"))
	}
	s.deliver(s.answerTo(s.say("写长一点"), strings.Repeat("长", n-1)+"完"))
}

func refusal(s *scene) {
	s.inbox.Refuse(errors.New("the disk is full"))
	s.Say("keep this")
	Eventually(s.t, "the message is offered", func() bool { return len(s.inbox.Refused()) > 0 })
	s.health()
	s.inbox.Refuse(nil)
	if s.Redelivers {
		m, refused := s.inbox.Next(s.t), s.inbox.Refused()[0]
		if m.ID != refused.ID || m.Text != "keep this" {
			s.t.Fatalf("got %+v, want %+v again", m, refused)
		}
		s.deliver(s.answerTo(m, "kept"))
	}
	s.Say("and this")
	m := s.inbox.Next(s.t)
	for m.Text != "and this" { // a channel may offer the refused one again without promising to
		m = s.inbox.Next(s.t)
	}
	s.deliver(s.answerTo(m, "still here"))
}

// concurrency gives the race detector every method at once.
func concurrency(s *scene) {
	m := s.say("hello")
	var wg sync.WaitGroup
	defer wg.Wait()
	for range 4 {
		wg.Go(func() { _, _, _ = s.health(), s.Channel.Limits(), s.Channel.Name() })
	}
	if !s.Channel.Limits().RequestReply {
		for i := range 3 {
			out := s.answerTo(m, fmt.Sprintf("notice %d", i))
			out.Purpose, out.InReplyTo = chat.Notice, ""
			wg.Go(func() {
				if _, err := s.Channel.Send(s.t.Context(), out); err != nil {
					s.t.Errorf("Send: %v", err)
				}
			})
		}
		Eventually(s.t, "every notice is shown", func() bool { return s.timesShown("notice ") == 3 })
	}
	s.deliver(s.answerTo(m, "the answer"))
}

func passingFault(s *scene) {
	out := s.answerTo(s.say("hello"), "sent twice, shown once")
	if s.FailSend != nil {
		s.FailSend()
		_, err := s.Channel.Send(s.t.Context(), out)
		if err == nil || errors.Is(err, chat.ErrRejected) || errors.Is(err, chat.ErrHeld) || errors.Is(err, chat.ErrHungUp) {
			s.t.Fatalf("Send returned %v, want a passing fault", err)
		}
		s.keepsSecrets(err.Error())
		Eventually(s.t, "the channel is connected", func() bool { return s.health().State == chat.Connected })
	}
	s.deliver(out)
	if n := s.timesShown(out.Text); n != 1 {
		s.t.Errorf("shown %d times, want once", n)
	}
}

func reconnect(s *scene) {
	if s.Disconnect != nil {
		s.Disconnect()
		Eventually(s.t, "the channel reconnects", func() bool { return s.health().State == chat.Connected })
	}
	s.deliver(s.answerTo(s.say("still there?"), "yes, still here"))
}

// sample is no whole number of cipher blocks.
func sample() []byte { return bytes.Repeat([]byte("周报\x00\xff 1"), 7001) }

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("the disk is full") }

func download(s *scene) {
	if s.SayFile == nil {
		return
	}
	downloader, ok := s.Channel.(chat.Downloader)
	if !ok {
		s.t.Fatal("the channel gets files, but is no Downloader")
	}
	s.SayFile("周报 [1].txt", sample())
	m := s.inbox.Next(s.t)
	if len(m.Attachments) != 1 || m.Attachments[0].Kind != chat.File {
		s.t.Fatalf("got %+v, want one file", m.Attachments)
	}
	a := m.Attachments[0]
	var got bytes.Buffer
	name, err := downloader.Download(s.t.Context(), a, &got)
	if err != nil || !bytes.Equal(got.Bytes(), sample()) {
		s.t.Fatalf("Download gave %d bytes and %v, want the %d that were sent", got.Len(), err, len(sample()))
	}
	if name != "周报 [1].txt" && a.Name != "周报 [1].txt" {
		s.t.Errorf("named %q in the message and %q by Download, want the sender's name", a.Name, name)
	}
	if _, err = downloader.Download(s.t.Context(), a, fullDisk{}); err == nil {
		s.t.Fatal("Download to a failing writer returned nil")
	}
	s.keepsSecrets(err.Error())
	if _, err = downloader.Download(s.t.Context(), chat.Attachment{Kind: chat.File, Ref: "?"}, &got); err == nil {
		s.t.Error("Download of a damaged Ref returned nil")
	}
}

func sendFile(s *scene) {
	if s.Files == nil {
		return
	}
	out := s.answerTo(s.say("send the report"), "")
	out.Path, out.Name = filepath.Join(s.t.TempDir(), "report"), "周报.txt"
	if _, err := s.Channel.Send(s.t.Context(), out); !errors.Is(err, chat.ErrRejected) {
		s.t.Errorf("sending a missing file returned %v, want ErrRejected so that it blocks no queue", err)
	}
	if err := os.WriteFile(out.Path, sample(), 0o600); err != nil {
		s.t.Fatal(err)
	}
	if _, err := s.Channel.Send(s.t.Context(), out); err != nil {
		s.t.Fatalf("Send: %v", err)
	}
	Eventually(s.t, "the user has the file", func() bool {
		return slices.ContainsFunc(s.Files(), func(got []byte) bool { return bytes.Equal(got, sample()) })
	})
}

func working(s *scene) {
	m := s.say("think about it")
	if presenter, ok := s.Channel.(chat.Presenter); ok {
		ctx, cancel := context.WithCancel(s.t.Context())
		drafts, done := make(chan string, 1), make(chan struct{})
		drafts <- "I have"
		go func() {
			defer close(done)
			presenter.Working(ctx, m, drafts)
		}()
		cancel()
		Eventually(s.t, "Working returns", func() bool {
			select {
			case <-done:
				return true
			default:
				return false
			}
		})
	}
	s.deliver(s.answerTo(m, "I have thought"))
}
