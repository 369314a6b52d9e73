package pool

import (
	"context"
	"sync"
	"time"

	"wegate/internal/agent"
	"wegate/internal/agent/failure"
)

// host is one Agent, which has at most one process. It is current until it is
// retired; then it takes no more turns, and closes once its last one is over.
type host struct {
	key     key
	stamp   string
	born    int  // its place in the order of creation
	private bool // serves one session
	counted bool // towards Max
	agent   func() (agent.Agent, error)
	gone    chan struct{}

	// Guarded by Pool.mu.
	slots   map[*slot]bool         // those whose session is here
	busy    int                    // sessions that are leased, opening or closing
	movedOn map[string]func() bool // by the id of each session that it has loaded
	proven  bool                   // a session has opened
	closing bool
	usedAt  time.Time
}

// enterLocked returns spec's host, which stays open until leave.
func (p *Pool) enterLocked(spec Spec) *host {
	k := spec.hostKey()
	if h := p.hosts[k]; h != nil {
		if h.stamp == spec.Stamp {
			h.busy++
			return h
		}
		p.retireLocked(h, "its set-up changed")
	}
	p.births++
	h := &host{
		key: k, stamp: spec.Stamp, born: p.births, private: spec.ProcessPerSession, counted: !spec.NoProcess,
		agent: sync.OnceValues(spec.New), gone: make(chan struct{}), slots: map[*slot]bool{}, movedOn: map[string]func() bool{}, busy: 1,
	}
	p.hosts[k] = h
	p.trimLocked()
	return h
}

func (p *Pool) leave(h *host) {
	p.mu.Lock()
	defer p.mu.Unlock()
	h.busy--
	h.usedAt = time.Now()
	switch {
	case h.busy > 0 || h.closing:
		return
	case p.leaving[h]:
		p.closeLocked(h)
	case len(h.slots) == 0 && (h.private || !h.proven):
		p.retireLocked(h, "it has no session")
	}
	p.trimLocked()
	if p.sweeper == nil && !p.warm[h.key] {
		p.sweepLocked()
	}
}

// watch notes where a session stands that h has loaded.
func (p *Pool) watch(h *host, watch func(string) func() bool, id string) {
	if watch == nil || id == "" {
		return
	}
	movedOn := watch(id)
	p.mu.Lock()
	defer p.mu.Unlock()
	h.movedOn[id] = movedOn
}

// retireIfBehind retires spec's host if its session has been continued elsewhere.
func (p *Pool) retireIfBehind(spec Spec) {
	var movedOn func() bool
	p.mu.Lock()
	h := p.hosts[spec.hostKey()]
	if h != nil {
		movedOn = h.movedOn[spec.Setup.Resume]
	}
	p.mu.Unlock()
	if movedOn != nil && movedOn() {
		p.retire(h, "its session was continued elsewhere")
	}
}

// retireIfStale retires h after an error that a new login mends, since a process
// keeps the login with which it started.
func (p *Pool) retireIfStale(h *host, err error) {
	class := failure.ClassOf(err)
	if h.counted && (class == failure.Auth || class == failure.UsageWindow || class == failure.Billing) {
		p.retire(h, "its login was refused or its allowance is used up")
	}
}

// retire retires h, unless that has been done.
func (p *Pool) retire(h *host, why string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.hosts[h.key] == h {
		p.retireLocked(h, why)
	}
}

func (p *Pool) retireLocked(h *host, why string) {
	p.log.Debug("closing an agent", "agent", h.key.agent, "why", why)
	delete(p.hosts, h.key)
	p.leaving[h] = true
	if h.busy == 0 {
		p.closeLocked(h)
	}
}

func (p *Pool) closeLocked(h *host) {
	if h.closing {
		return
	}
	h.closing = true
	for sl := range h.slots {
		p.detachLocked(sl)
	}
	p.work.Go(func() {
		if a, err := h.agent(); err == nil {
			if err := a.Close(); err != nil {
				p.log.Warn("the agent did not close cleanly", "agent", h.key.agent, "error", err)
			}
		}
		p.mu.Lock()
		delete(p.leaving, h)
		p.mu.Unlock()
		close(h.gone)
	})
}

// predecessors returns the retired hosts whose place h took: those that are
// closing, and those that are still finishing a turn.
func (p *Pool) predecessors(h *host) (closing, busy []*host) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for old := range p.leaving {
		switch {
		case old.key != h.key || old.born >= h.born:
		case old.closing:
			closing = append(closing, old)
		default:
			busy = append(busy, old)
		}
	}
	return closing, busy
}

func awaitGone(ctx context.Context, hosts []*host) error {
	for _, h := range hosts {
		select {
		case <-h.gone:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// trimLocked closes idle hosts while there are too many: the least recently
// used first, and warmed ones last.
func (p *Pool) trimLocked() {
	for len(p.hosts) > p.max {
		var count int
		var victim *host
		for _, h := range p.hosts {
			if !h.counted {
				continue
			}
			count++
			if h.busy == 0 && (victim == nil || p.goesBeforeLocked(h, victim)) {
				victim = h
			}
		}
		if count <= p.max || victim == nil {
			return
		}
		p.retireLocked(victim, "too many are open")
	}
}

func (p *Pool) goesBeforeLocked(a, b *host) bool {
	if p.warm[a.key] != p.warm[b.key] {
		return p.warm[b.key]
	}
	return a.usedAt.Before(b.usedAt)
}

// sweepLocked closes the hosts that have been idle too long, and sets the timer
// for the next one.
func (p *Pool) sweepLocked() {
	if p.sweeper != nil {
		p.sweeper.Stop()
		p.sweeper = nil
	}
	var next time.Duration
	for _, h := range p.hosts {
		switch left := p.idle - time.Since(h.usedAt); {
		case h.busy > 0 || p.warm[h.key]:
		case left <= 0:
			p.retireLocked(h, "it is idle")
		case next == 0 || left < next:
			next = left
		}
	}
	if next > 0 {
		p.sweeper = time.AfterFunc(next, func() {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.sweepLocked()
		})
	}
}
