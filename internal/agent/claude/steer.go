package claude

import (
	"sync"

	"wegate/internal/agent/stdio"
)

// steering tracks the messages that were added to a running turn. Claude reads
// one after its next tool call, or else right after its result.
type steering struct {
	mu      sync.Mutex
	tracked bool // this version of Claude says when it has read a message
	closed  bool
	unread  map[string]bool // by the message's id
}

// steer adds words to the turn, unless it is too late.
func (t *turn) steer(conn *stdio.Conn, words string) bool {
	s := &t.steering
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.tracked || s.closed {
		return false
	}
	m := newUserMessage([]inputBlock{{Type: "text", Text: words}})
	if s.unread == nil {
		s.unread = map[string]bool{}
	}
	s.unread[m.UUID] = true
	conn.Send(m)
	return true
}

// follow takes a command_lifecycle event.
func (s *steering) follow(e event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tracked = true
	if e.State != "queued" {
		delete(s.unread, e.Command)
	}
}

// closeIfIdle refuses further words if Claude has read all so far, and reports whether it has.
func (s *steering) closeIfIdle() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = len(s.unread) == 0
	return s.closed
}
