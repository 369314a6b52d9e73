package scheduler

import (
	"errors"

	"wegate/internal/config"
	"wegate/internal/turn"
)

// ErrRestarted ends a chat turn that is to begin again at once, with more messages.
var ErrRestarted = errors.New("the turn begins again, with media that have just come")

// HasActed reports whether the turn of a queued message may have changed something.
func (s *Scheduler) HasActed(row int64) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := s.turnOfLocked(row)
	return t != nil && t.acted.Load()
}

// Restart cuts off the turn of the message row, so that it begins again with the
// message added. It leaves a turn that has acted, or that has both already.
func (s *Scheduler) Restart(row, added int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if t := s.turnOfLocked(row); t != nil && t != s.turnOfLocked(added) && !t.acted.Load() {
		t.cancel(ErrRestarted)
	}
}

// noteActions returns the subscriber that sets t.acted.
func (t *Turn) noteActions(cfg *config.Config) turn.Subscriber {
	return func(event turn.Event) {
		switch e := event.(type) {
		case turn.Prompted:
			if cfg.Agents[e.Agent].Type == config.Command { // its actions cannot be seen
				t.acted.Store(true)
			}
		case turn.CallChanged:
			if e.Call.MayHaveActed() {
				t.acted.Store(true)
			}
		}
	}
}
