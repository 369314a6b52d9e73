// Package pool keeps agents and their sessions open between turns, and closes
// them when they are idle, out of date or too many.
package pool

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"wegate/internal/agent"
)

const (
	defaultIdle = 30 * time.Minute
	defaultMax  = 4
	// maxSessions is how many sessions stay open. The rest are resumed on demand.
	maxSessions = 256
)

// ErrClosed is the error of Acquire once Close has been called.
var ErrClosed = fmt.Errorf("%w: wegate is stopping", agent.ErrCutOff)

// Options are a pool's settings.
type Options struct {
	Idle time.Duration // how long an unused agent stays open; 30 minutes if zero
	// Max is how many processes stay open; 4 if zero. Turns never wait for room:
	// there are more only while more are in use.
	Max int
	Log *slog.Logger // silent if nil
}

// Spec says which session is wanted, and how to get it.
type Spec struct {
	Agent string // the key of an agent in a project
	// Stamp changes when the agent's definition does, or what it loads by itself.
	// The process is then replaced, and its sessions are resumed.
	Stamp string
	New   func() (agent.Agent, error)
	// ProcessPerSession gives each session an Agent of its own, from New.
	ProcessPerSession bool
	// NoProcess says that nothing runs between turns, so Max does not count the agent.
	NoProcess bool
	// Watch, if set, notes where a stored session stands. What it returns reports
	// whether another program has continued the session since. A process that has
	// the older history in memory is then replaced.
	Watch func(id string) (movedOn func() bool)

	Session string // the key of the conversation's session
	Setup   agent.Setup
}

// key names a session of an agent or, without session, a process that all share.
type key struct{ agent, session string }

func (s Spec) slotKey() key { return key{s.Agent, s.Session} }

func (s Spec) hostKey() key {
	if s.ProcessPerSession {
		return s.slotKey()
	}
	return key{agent: s.Agent}
}

// Pool holds open agents. Its methods may be called concurrently.
type Pool struct {
	log  *slog.Logger
	ctx  context.Context // ends at Close
	stop context.CancelFunc
	work sync.WaitGroup // added to only under mu, while ctx lasts

	mu       sync.Mutex // never held while calling a driver
	idle     time.Duration
	max      int
	hosts    map[key]*host
	leaving  map[*host]bool // retired, and not yet gone
	warm     map[key]bool   // hosts that idleness does not close
	slots    map[key]*slot
	sessions int         // slots that have one
	births   int         // hosts made so far
	sweeper  *time.Timer // nil unless a sweep is due
}

// New returns an empty pool.
func New(o Options) *Pool {
	p := &Pool{
		log:     cmp.Or(o.Log, slog.New(slog.DiscardHandler)),
		hosts:   map[key]*host{},
		leaving: map[*host]bool{},
		warm:    map[key]bool{},
		slots:   map[key]*slot{},
	}
	p.ctx, p.stop = context.WithCancel(context.Background())
	p.SetLimits(o.Idle, o.Max)
	return p
}

// SetLimits changes Options.Idle and Options.Max, and applies them at once.
func (p *Pool) SetLimits(idle time.Duration, most int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle, p.max = cmp.Or(max(idle, 0), defaultIdle), cmp.Or(max(most, 0), defaultMax)
	p.trimLocked()
	p.sweepLocked()
}

// Acquire returns the session that spec describes, opening it if need be. If
// another lease holds it, Acquire waits. ctx bounds only the acquiring.
func (p *Pool) Acquire(ctx context.Context, spec Spec) (*Lease, error) {
	p.mu.Lock()
	if p.ctx.Err() != nil {
		p.mu.Unlock()
		return nil, ErrClosed
	}
	sl := p.joinLocked(spec.slotKey())
	p.work.Add(1)
	p.mu.Unlock()
	defer p.work.Done()

	if err := p.hold(ctx, sl); err != nil {
		return nil, err
	}
	s, err := p.fill(ctx, sl, spec)
	if err != nil {
		p.free(sl)
		return nil, err
	}
	return &Lease{watch: spec.Watch, Session: s, Fresh: s.fresh(), Lost: s.lost && !s.asked.Load(), pool: p, slot: sl, session: s}, nil
}

// Warm opens spec's session in the background, and from then on idleness does
// not close its agent. An Acquire in the meantime waits for that same session.
func (p *Pool) Warm(spec Spec) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ctx.Err() != nil {
		return
	}
	p.warm[spec.hostKey()] = true
	sl := p.joinLocked(spec.slotKey())
	releases := sl.releases
	p.inBackgroundLocked(sl, func() {
		if s := p.sessionOf(sl); s != nil && !s.spent.Load() && sl.releases != releases {
			return // a turn came first, and knows better than spec
		}
		s, err := p.fill(p.ctx, sl, spec)
		if err == nil {
			p.leave(s.host)
		} else if p.ctx.Err() == nil {
			p.log.Warn("the agent could not be started ahead of time", "agent", spec.Agent, "error", err)
		}
	})
}

// UnpinWarm lets idleness close every warmed agent again, as when the default
// project changes.
func (p *Pool) UnpinWarm() {
	p.mu.Lock()
	defer p.mu.Unlock()
	clear(p.warm)
	p.sweepLocked()
}

// Forget closes, in the background, the sessions with this Spec.Session. A turn
// in progress finishes first.
func (p *Pool) Forget(session string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for k, sl := range p.slots {
		if k.session == session {
			p.discardLocked(sl)
		}
	}
}

// Close closes every agent and waits for them. Turns in progress are cut off.
func (p *Pool) Close() {
	p.mu.Lock()
	for _, h := range p.hosts {
		p.retireLocked(h, "stopping")
	}
	for h := range p.leaving {
		p.closeLocked(h)
	}
	p.sweepLocked() // with no host left, this stops the timer
	p.stop()
	p.mu.Unlock()
	p.work.Wait()
}
