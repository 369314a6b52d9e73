package dispatch

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"wegate/internal/agent"
	"wegate/internal/store"
)

// steering offers a running turn the words that its sender has queued since. They stay
// queued until the turn is stored, so after a crash they get a turn of their own.
type steering struct {
	store   *store.Store
	batch   []store.Message
	trusted bool
	arrived chan struct{}

	mu    sync.Mutex
	taken []store.Message
}

// notify says that another message has been queued in the conversation.
func (s *steering) notify() {
	select {
	case s.arrived <- struct{}{}:
	default:
	}
}

// Source implements turn.Steering.
func (s *steering) Source() agent.Steering { return agent.Steering{Arrived: s.arrived, Offer: s.offer} }

// GiveBack implements turn.Steering.
func (s *steering) GiveBack() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.taken = nil
}

func (s *steering) offer(take func(words string) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	waiting := s.waitingLocked()
	var words []string
	for _, m := range waiting {
		words = append(words, m.Plan.Words)
	}
	text := agent.Paragraphs(words...)
	if !s.trusted {
		text = agent.EscapeMentions(text)
	}
	if text != "" && take(text) {
		s.taken = append(s.taken, waiting...)
	}
}

// waitingLocked returns the sender's next messages in the session, up to the first that
// needs a turn of its own.
func (s *steering) waitingLocked() (waiting []store.Message) {
	last := s.batch[len(s.batch)-1]
	queued, _ := s.store.OpenMessages(last.Conversation, store.Queued) // after a fault they wait for their turn
	for _, m := range queued {
		isTaken := slices.ContainsFunc(s.taken, func(taken store.Message) bool { return taken.Row == m.Row })
		if m.Row <= last.Row || isTaken || m.Sender != last.Sender || m.Plan.Session != last.Plan.Session || m.Plan.Capture {
			continue
		}
		if !isPlainWords(m) {
			break
		}
		waiting = append(waiting, m)
	}
	return waiting
}

// isPlainWords reports whether a message has no media, quote, command or link to prepare.
func isPlainWords(m store.Message) bool {
	p := m.Plan
	plain := store.Plan{Project: p.Project, Reason: p.Reason, Matched: p.Matched, Session: p.Session, Words: p.Words}
	words := strings.TrimSpace(p.Words)
	return reflect.DeepEqual(p, plain) && m.Turn == 0 && !m.HasMedia() && !strings.HasPrefix(words, "/") && !strings.Contains(words, "://")
}

// addTo makes the messages that the agent took a part of the turn's record.
func (s *steering) addTo(record *store.Turn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, m := range s.taken {
		record.Messages = append(record.Messages, m.Row)
		record.Text = agent.Paragraphs(record.Text, m.Plan.Words)
	}
}
