package pool

import (
	"context"
	"errors"
	"time"

	"wegate/internal/agent"
)

// slot is the place of one conversation's session with one agent. Only its
// holder opens, uses or closes the session.
type slot struct {
	key  key
	held chan struct{} // has room for one holder

	// Changed under Pool.mu.
	session  *session // nil if none is open
	users    int      // the holder and those who wait
	releases int      // leases that have ended; only the holder changes it
	usedAt   time.Time
}

// joinLocked returns a slot, which must then be passed to hold.
func (p *Pool) joinLocked(k key) *slot {
	sl := p.slots[k]
	if sl == nil {
		sl = &slot{key: k, held: make(chan struct{}, 1)}
		p.slots[k] = sl
	}
	sl.users++
	return sl
}

// hold waits for a slot. Unless it fails, free must follow.
func (p *Pool) hold(ctx context.Context, sl *slot) (err error) {
	select {
	case sl.held <- struct{}{}:
		return nil
	case <-ctx.Done():
		err = ctx.Err()
	case <-p.ctx.Done():
		err = ErrClosed
	}
	p.quit(sl)
	return err
}

func (p *Pool) free(sl *slot) {
	<-sl.held
	p.quit(sl)
}

func (p *Pool) quit(sl *slot) {
	p.mu.Lock()
	defer p.mu.Unlock()
	sl.users--
	sl.usedAt = time.Now()
	p.pruneLocked(sl)
}

func (p *Pool) pruneLocked(sl *slot) {
	if sl.users == 0 && sl.session == nil {
		delete(p.slots, sl.key)
	}
}

// inBackgroundLocked runs f as the holder of a slot that has been joined. If
// the slot is free it is taken at once, so that whoever comes next waits for f.
func (p *Pool) inBackgroundLocked(sl *slot, f func()) {
	var holding bool
	select {
	case sl.held <- struct{}{}:
		holding = true
	default:
	}
	p.work.Go(func() {
		if holding || p.hold(p.ctx, sl) == nil {
			f()
			p.free(sl)
		}
	})
}

func (p *Pool) sessionOf(sl *slot) *session {
	p.mu.Lock()
	defer p.mu.Unlock()
	return sl.session
}

// fill gives a held slot the session that spec describes. Unless it fails, the
// caller must leave that session's host.
func (p *Pool) fill(ctx context.Context, sl *slot, spec Spec) (*session, error) {
	p.retireIfBehind(spec)
	p.mu.Lock()
	if p.ctx.Err() != nil {
		p.mu.Unlock()
		return nil, ErrClosed
	}
	old := sl.session
	h := p.enterLocked(spec)
	p.mu.Unlock()
	if old != nil && old.host == h && old.serves(spec.Setup) {
		return old, nil
	}

	p.drop(sl)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(p.ctx, cancel)()
	s := &session{host: h, setup: spec.Setup}
	err := p.open(ctx, s, old)
	if !p.attach(sl, s, err == nil) {
		if err == nil {
			_ = s.Session.Close() // it may have opened just after its agent closed
		}
		err = ErrClosed
	}
	if err != nil {
		p.retireIfStale(h, err)
		p.leave(h)
		return nil, err
	}
	if s.resumed {
		p.watch(h, spec.Watch, s.ID())
	}
	return s, nil
}

// open opens s in place of old, which may be nil.
func (p *Pool) open(ctx context.Context, s, old *session) error {
	a, err := s.host.agent()
	if err != nil {
		return err
	}
	setup := s.setup
	switch same := old != nil && old.ID() == setup.Resume; {
	case setup.Resume == "":
	case same && old.vanished.Load():
		s.lost = true
	case same && old.fresh():
		// Agents store a session at its first turn, so there is nothing to resume.
	default:
		s.Session, err = p.resume(ctx, a, s.host, setup)
		if s.lost = errors.Is(err, agent.ErrSessionLost); !s.lost {
			s.resumed = true
			return err
		}
	}
	setup.Resume = ""
	s.Session, err = a.Open(ctx, setup)
	return err
}

// resume opens a session that an earlier process may have had. One that is
// closing is waited for. One that is finishing another session's turn has closed
// this session, and is waited for only if that proves not to be enough.
func (p *Pool) resume(ctx context.Context, a agent.Agent, h *host, setup agent.Setup) (agent.Session, error) {
	closing, busy := p.predecessors(h)
	if err := awaitGone(ctx, closing); err != nil {
		return nil, err
	}
	s, err := a.Open(ctx, setup)
	if err == nil || len(busy) == 0 {
		return s, err
	}
	if err := awaitGone(ctx, busy); err != nil {
		return nil, err
	}
	return a.Open(ctx, setup)
}

// attach puts s in its slot, if it opened. It returns false if the pool has closed.
func (p *Pool) attach(sl *slot, s *session, opened bool) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if s.host.closing {
		return false
	}
	if opened {
		sl.session, s.host.slots[sl], s.host.proven = s, true, true
		p.sessions++
		p.boundLocked()
	}
	return true
}

func (p *Pool) detachLocked(sl *slot) {
	delete(sl.session.host.slots, sl)
	sl.session = nil
	p.sessions--
	p.pruneLocked(sl)
}

// boundLocked closes the least recently used session if there are too many.
func (p *Pool) boundLocked() {
	if p.sessions <= maxSessions {
		return
	}
	var oldest *slot
	for _, sl := range p.slots {
		if sl.users == 0 && (oldest == nil || sl.usedAt.Before(oldest.usedAt)) {
			oldest = sl
		}
	}
	if oldest != nil {
		p.discardLocked(oldest)
	}
}

// discardLocked closes a slot's session as soon as nobody holds it.
func (p *Pool) discardLocked(sl *slot) {
	s := sl.session
	if s == nil {
		return
	}
	s.spent.Store(true)
	sl.users++
	p.inBackgroundLocked(sl, func() {
		if p.sessionOf(sl) == s {
			p.drop(sl)
		}
	})
}

// drop closes the session of a held slot.
func (p *Pool) drop(sl *slot) {
	p.mu.Lock()
	s := sl.session
	if s == nil {
		p.mu.Unlock()
		return
	}
	p.detachLocked(sl)
	s.host.busy++
	p.mu.Unlock()
	if err := s.Session.Close(); err != nil {
		p.log.Warn("a session did not close cleanly", "agent", sl.key.agent, "error", err)
	}
	p.leave(s.host)
}
