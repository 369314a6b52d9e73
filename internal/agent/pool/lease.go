package pool

import (
	"context"
	"errors"
	"reflect"
	"sync"
	"sync/atomic"

	"wegate/internal/agent"
	"wegate/internal/agent/failure"
)

// Lease is the sole use of a session, until Release.
type Lease struct {
	// Session belongs to the pool: its Close does nothing.
	Session agent.Session
	// Fresh says that the session has no history. One with an empty ID never has.
	Fresh bool
	// Lost says that the agent no longer had Setup.Resume, so this is a new session.
	Lost bool

	pool    *Pool
	watch   func(id string) func() bool
	slot    *slot
	session *session
	once    sync.Once
}

// Release gives the session back; err is the error of its last Ask. A session
// that may be broken is closed, so that the next Acquire resumes it. After
// agent.ErrSessionLost the next lease is Lost. Only the first call counts.
func (l *Lease) Release(err error) {
	l.once.Do(func() {
		p, s := l.pool, l.session
		p.watch(s.host, l.watch, s.ID())
		p.retireIfStale(s.host, err)
		p.mu.Lock()
		l.slot.releases++
		switch {
		case errors.Is(err, agent.ErrSessionLost):
			s.vanished.Store(true)
		case !s.survives(err):
			p.discardLocked(l.slot)
		}
		p.mu.Unlock()
		p.leave(s.host)
		p.free(l.slot)
	})
}

// session is a driver's session with what the pool knows of it.
type session struct {
	agent.Session
	host    *host
	setup   agent.Setup // as it was asked for
	resumed bool
	lost    bool // it stands in for setup.Resume

	asked    atomic.Bool
	spent    atomic.Bool // it is to be closed
	vanished atomic.Bool // a turn found that the agent no longer has it
}

func (s *session) Ask(ctx context.Context, p agent.Prompt, o agent.Observer) (agent.Outcome, error) {
	s.asked.Store(true)
	return s.Session.Ask(ctx, p, o)
}

func (s *session) Close() error { return nil }

func (s *session) fresh() bool { return !s.resumed && !s.asked.Load() || s.ID() == "" }

// serves reports whether s is as good as a session newly opened with want.
func (s *session) serves(want agent.Setup) bool {
	if m, ok := s.Session.(agent.LivenessChecker); ok && !m.Alive() || s.spent.Load() || s.vanished.Load() {
		return false
	}
	if len(want.MCP)+len(s.setup.MCP) > 0 && !reflect.DeepEqual(want.MCP, s.setup.MCP) {
		return false
	}
	if s.resumed || s.asked.Load() {
		return want.Resume == s.ID()
	}
	// The first turn takes it that the session has been told want.Briefing.
	return want.Briefing == s.setup.Briefing && (want.Resume == s.setup.Resume || want.Resume == s.ID() && !s.lost)
}

// survives reports whether a turn that ended in err leaves the session usable.
func (s *session) survives(err error) bool {
	if _, refused := errors.AsType[*failure.Error](err); err == nil || refused || errors.Is(err, agent.ErrTooManySteps) {
		return true
	}
	// A cancel may have ended in a kill, which only a LivenessChecker can tell us.
	_, knowsLiveness := s.Session.(agent.LivenessChecker)
	return knowsLiveness && (errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded))
}
