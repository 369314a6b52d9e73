package alerts

import (
	"time"

	"wegate/internal/config"
	"wegate/internal/store"
)

const (
	// steady is how long a fault must stay away before it counts as new. One that
	// comes back sooner is flapping, and its end is reported only after this long.
	steady = 30 * time.Minute
	// lasting is how long a flapping fault must last to be reported before that.
	lasting = 5 * time.Minute
)

// fault is something that is wrong now.
type fault struct {
	key             string
	text, clearText string
	// grace is how long it may last before it is worth a message.
	grace time.Duration
	// channel names the channel that it breaks, if it breaks one.
	channel string
	// informed are the targets that learn of it in another way.
	informed []config.Target
}

// alert is what is known of one fault, over its comings and goings.
type alert struct {
	store.Alert
	// latest is the fault as this process last saw it. Until then it is zero.
	latest  fault
	unsaved bool
}

// raise reports whether the fault is news.
func (a *alert) raise(f fault, now time.Time) bool {
	a.latest = f
	a.Text = f.text
	a.ClearText = f.clearText
	if a.Active {
		return false
	}
	if !a.Reported && !a.ReportedAt.IsZero() {
		a.Flapping = true
	}
	a.change(true, now)
	return true
}

// clear reports whether the fault's end is news.
func (a *alert) clear(now time.Time) bool {
	if !a.Active {
		return false
	}
	a.change(false, now)
	return true
}

func (a *alert) change(active bool, now time.Time) {
	a.Active = active
	a.Since = now
	a.unsaved = true
}

// isDue reports whether the fault, or its end, should be reported now.
func (a *alert) isDue(now time.Time) bool {
	lasted := now.Sub(a.Since).Abs() // the clock may have been set back
	switch {
	case a.Active == a.Reported:
		return false
	case !a.Active:
		return !a.Flapping || lasted >= steady
	case a.latest.key == "" || lasted < a.latest.grace:
		return false
	}
	return !a.Flapping || lasted >= lasting || now.Sub(a.ReportedAt).Abs() >= steady
}

// isOver reports whether nothing of the alert needs to be remembered.
func (a *alert) isOver(now time.Time) bool {
	return !a.Active && !a.Reported && (a.ReportedAt.IsZero() || now.Sub(a.Since).Abs() >= steady)
}
