// Package chattest holds the suite that every [chat.Channel] passes, and an
// Inbox for a channel's own tests.
package chattest

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"wegate/internal/chat"
)

// Fixture is a channel that is not running yet, and the user at its other end.
// The user writes in a direct chat. A nil optional function leaves out the
// cases that need it.
type Fixture struct {
	Channel chat.Channel
	// Say makes the user write. It is called once the channel is connected, and
	// must wait neither for the Inbox nor for an answer.
	Say func(text string)
	// Shown returns the texts that the user has seen so far, oldest first.
	Shown func() []string
	// Secrets must appear in no error and no Health.
	Secrets []string
	// Redelivers says that a message which the Inbox refused comes again without
	// the user's help.
	Redelivers bool

	// SayFile makes the user send a file. Optional.
	SayFile func(name string, data []byte)
	// Files returns the contents of the files that the user has got. Optional.
	Files func() [][]byte
	// FailSend makes the next send meet a passing fault, unshown. Optional.
	FailSend func()
	// Disconnect breaks the connection on which the channel receives. Optional.
	Disconnect func()
}

// Run runs the suite, with a fresh Fixture for each case. A Limits.RequestReply
// channel gets one Answer to each message before the user writes again.
func Run(t *testing.T, fixture func(t *testing.T) Fixture) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			s := &scene{Fixture: fixture(t), t: t, inbox: new(Inbox)}
			s.stop = Start(t, s.Channel, s.inbox)
			Eventually(t, "the channel connects", func() bool { return s.health().State == chat.Connected })
			c.run(s)
			s.stop()
			s.health()
		})
	}
}

// patience is far beyond any honest wait, so that a busy machine fails nothing.
const patience = time.Minute

// Start runs c until stop is called or the test ends, and fails the test unless
// Run then returns nil.
func Start(t testing.TB, c chat.Channel, in chat.Inbox) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error, 1)
	go func() { done <- c.Run(ctx, in) }()
	stop = sync.OnceFunc(func() {
		cancel()
		select {
		case err := <-done:
			if err != nil {
				t.Errorf("Run returned %v, want nil", err)
			}
		case <-time.After(patience):
			t.Error("Run did not return after its context ended")
		}
	})
	t.Cleanup(stop)
	return stop
}

// Eventually waits for cond, and fails the test if it never holds.
func Eventually(t testing.TB, what string, cond func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !cond(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// scene is one case's running Fixture.
type scene struct {
	Fixture
	t     *testing.T
	inbox *Inbox
	stop  func()
	sends int
}

// say makes the user write, and returns the message that arrives.
func (s *scene) say(text string) chat.Message {
	s.t.Helper()
	s.Say(text)
	return s.inbox.Next(s.t)
}

func (s *scene) answerTo(m chat.Message, text string) chat.Outgoing {
	s.sends++
	return chat.Outgoing{
		ID: fmt.Sprintf("send-%d", s.sends), To: m.Conversation, Group: m.InGroup(),
		Purpose: chat.Answer, InReplyTo: m.ID, ReplyToken: m.ReplyToken, Text: text,
	}
}

// deliver sends out, and waits until the user sees its text.
func (s *scene) deliver(out chat.Outgoing) {
	s.t.Helper()
	if _, err := s.Channel.Send(s.t.Context(), out); err != nil {
		s.t.Fatalf("Send: %v", err)
	}
	Eventually(s.t, fmt.Sprintf("the user sees %.40q", out.Text), func() bool { return s.timesShown(out.Text) > 0 })
}

func (s *scene) timesShown(text string) int {
	return strings.Count(strings.Join(s.Shown(), "\n"), text)
}

func (s *scene) health() chat.Health {
	h := s.Channel.Health()
	s.keepsSecrets(h.Detail)
	return h
}

func (s *scene) keepsSecrets(text string) {
	for _, secret := range s.Secrets {
		if strings.Contains(text, secret) {
			s.t.Errorf("a secret appears in %q", text)
		}
	}
}
