// Package scheduler runs every turn, of a chat or of a job. It holds turns to
// max_turns and to their time limit, stops them on request and at shutdown,
// survives their panics, and keeps their records and the ledger of unpaid
// providers.
package scheduler

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"

	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/store"
	"wegate/internal/turn"
	"wegate/internal/util/redact"
)

// ErrPaused ends a chat turn that a shutdown cuts off. It resumes at the next start.
var ErrPaused = errors.New("wegate is shutting down")

// Options are the parts that a Scheduler works with. Its caller owns them.
type Options struct {
	Config  func() *config.Config // the one in force now
	Runner  *turn.Runner
	Store   *store.Store
	Secrets *redact.Filter
	Log     *slog.Logger
	// Ended, if set, is told of each turn that has ended. It must not wait.
	Ended func(store.Turn, []turn.Failure)
}

// Scheduler knows the turns in progress. Its methods may be called concurrently.
type Scheduler struct {
	opts   Options
	slots  slots
	ledger sync.Mutex // held by a turn that may give the reminder of an unpaid provider

	mu      sync.Mutex
	chats   []*Turn // oldest first
	closing bool
	// stopped holds the rows of messages that were stopped before their turn began.
	stopped map[int64]bool
}

// New returns a scheduler with no turns.
func New(opts Options) *Scheduler {
	s := &Scheduler{opts: opts, stopped: map[int64]bool{}}
	s.slots.limit = func() int { return opts.Config().MaxTurns }
	return s
}

// EnterChat registers the turn that will answer some messages. The caller closes it.
func (s *Scheduler) EnterChat(messages []store.Message) *Turn {
	t := s.newTurn(context.Background())
	t.messages = messages
	t.onClose = func() { s.leave(t) }
	s.mu.Lock()
	defer s.mu.Unlock()
	s.chats = append(s.chats, t)
	if s.closing {
		t.cancel(ErrPaused)
	}
	if s.stopped[messages[0].Row] {
		t.cancel(context.Canceled)
	}
	for _, m := range messages {
		delete(s.stopped, m.Row)
	}
	return t
}

func (s *Scheduler) leave(t *Turn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.chats = slices.DeleteFunc(s.chats, func(other *Turn) bool { return other == t })
}

// InProgress returns the messages of each of c's turns, oldest turn first.
func (s *Scheduler) InProgress(c chat.Conversation) [][]store.Message {
	s.mu.Lock()
	defer s.mu.Unlock()
	var turns [][]store.Message
	for _, t := range s.chats {
		if t.messages[0].Conversation == c {
			turns = append(turns, t.messages)
		}
	}
	return turns
}

// Stop cancels the turns of some queued messages, now or as soon as they begin.
// It does not wait for them.
func (s *Scheduler) Stop(messages []store.Message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, m := range messages {
		if t := s.turnOfLocked(m.Row); t != nil {
			t.cancel(context.Canceled)
		} else {
			s.stopped[m.Row] = true
		}
	}
}

// StopAndWait cancels the turn of a message, if it is in progress, and waits
// until that is stored. It takes at most agent.CancelGrace longer than a receipt.
func (s *Scheduler) StopAndWait(row int64) {
	s.mu.Lock()
	t := s.turnOfLocked(row)
	s.mu.Unlock()
	if t != nil {
		t.cancel(context.Canceled)
		<-t.closed
	}
}

func (s *Scheduler) turnOfLocked(row int64) *Turn {
	for _, t := range s.chats {
		if slices.ContainsFunc(t.messages, func(m store.Message) bool { return m.Row == row }) {
			return t
		}
	}
	return nil
}

// PauseWaiting pauses every chat turn that has no slot yet, now and from now on.
func (s *Scheduler) PauseWaiting() {
	s.pause(func(t *Turn) bool { return !s.slots.granted(t.slot) })
}

// PauseAll pauses the chat turns that run, too.
func (s *Scheduler) PauseAll() {
	s.pause(func(*Turn) bool { return true })
}

func (s *Scheduler) pause(which func(*Turn) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closing = true
	for _, t := range s.chats {
		if which(t) {
			t.cancel(ErrPaused)
		}
	}
}
