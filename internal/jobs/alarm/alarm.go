// Package alarm does work at times of the wall clock.
package alarm

import (
	"context"
	"time"
)

// maxWait is the longest wait between two looks at the clock. Go's timers stand
// still while the machine sleeps, so one long timer would ring hours late.
const maxWait = 30 * time.Second

// MaxSetback is how far ahead of the clock a stored time can be and still be
// trusted. Beyond it, the clock was wrong when the time was stored.
const MaxSetback = 24 * time.Hour

// Alarm calls a function when its time has come. With no time set, it never wakes.
type Alarm struct {
	now  func() time.Time
	kick chan struct{}
}

// New returns an alarm that reads the wall clock through now.
func New(now func() time.Time) *Alarm { return &Alarm{now: now, kick: make(chan struct{}, 1)} }

// Kick makes Run call its work again soon, because the times have changed.
func (a *Alarm) Kick() {
	select {
	case a.kick <- struct{}{}:
	default:
	}
}

// Run calls work at once, and then whenever the time that work returned has
// come, until ctx ends. The zero time means only after a Kick.
func (a *Alarm) Run(ctx context.Context, work func(now time.Time) (next time.Time)) {
	for ctx.Err() == nil {
		a.wait(ctx, work(a.wall()))
	}
}

// wall drops the monotonic reading, which does not count sleep either.
func (a *Alarm) wall() time.Time { return a.now().Round(0) }

func (a *Alarm) wait(ctx context.Context, until time.Time) {
	began := a.wall()
	// If the clock is set back, until was worked out from a wrong time.
	for until.IsZero() || a.wall().Before(until) && !a.wall().Before(began) {
		var ring <-chan time.Time
		if !until.IsZero() {
			ring = time.After(min(until.Sub(a.wall()), maxWait))
		}
		select {
		case <-ring:
		case <-a.kick:
			return
		case <-ctx.Done():
			return
		}
	}
}

// Sooner returns the earlier of two times, where zero means never.
func Sooner(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
