package notify

import (
	"context"
	"errors"
	"fmt"
	"time"

	"wegate/internal/agent"
	"wegate/internal/agent/failure"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
	"wegate/internal/util/proc"
)

const (
	notifierTimeout = time.Minute
	// How long the outbox is waited for: before a fallback is used, and if there is none.
	beforeFallback = 30 * time.Second
	forTheRecord   = 5 * time.Second
	// A notifier that fails is tried again after 10 s, 40 s, 160 s and 640 s.
	firstRetry  = 10 * time.Second
	maxAttempts = 5
	// maxPrinted is how much a notifier may print, which nobody reads.
	maxPrinted = 4 << 20
	afterFault = 2 * time.Second
)

// follow is the work of a target's lane: it sees to the pending notices in order.
func (c *Sender) follow(target string) (again time.Duration) {
	pending, err := c.Store.PendingNotices()
	for _, n := range pending {
		switch {
		case n.Target != target || err != nil || again > 0:
		case n.Post == "" && n.State == store.Waiting:
			again, err = c.runNotifier(n)
		default:
			err = c.escort(n)
		}
	}
	if err != nil && c.ctx.Err() == nil {
		c.Log.Error("notices wait, because the store has failed", "target", target, "error", err)
		return afterFault
	}
	return again
}

// escort waits for the outbox to do what it can with a notice, and turns to the
// fallback if that was not enough. The notice itself still goes out when it can.
func (c *Sender) escort(n store.Notice) error {
	delivered, err := c.delivered(n)
	if err != nil {
		return err
	}
	b := batch{Sender: c, rules: c.Rules()}
	if fallback, err := b.rules.ParseTarget(n.Fallback); err == nil && !delivered {
		b.add(store.Notice{Run: n.Run, Text: n.Text, Rank: n.Rank, StandsFor: n.Target}, fallback, "", false)
	}
	n.Pending = false
	return b.commit(func(tx *store.Tx) error { return tx.SetNotice(n) })
}

func (c *Sender) delivered(n store.Notice) (bool, error) {
	sends, err := c.Store.Post(n.Post)
	if err != nil || len(sends) == 0 {
		return n.Post != "", err // only what has gone out is ever pruned
	}
	patience := forTheRecord
	if n.Fallback != "" {
		patience = beforeFallback
	}
	ctx, cancel := context.WithTimeout(c.ctx, patience)
	defer cancel()
	c.Outbox.Flush(ctx, sends[0].To)
	d, err := c.Store.Delivery(n.Post)
	return d.State == store.Accepted, errors.Join(err, c.ctx.Err())
}

// runNotifier makes one attempt, and returns how long to wait before the next.
func (c *Sender) runNotifier(n store.Notice) (again time.Duration, err error) {
	fault := c.pipe(n.Target, n.Text)
	if fault != nil && c.ctx.Err() != nil {
		return 0, c.ctx.Err()
	}
	n.Attempts++
	n.State, n.Detail, n.Pending = store.Accepted, "", false
	if fault != nil {
		n.State, n.Detail = store.Failed, i18n.Clip(failure.Redact(c.Secrets.Clean(fault.Error())), 500)
		if n.Attempts < maxAttempts {
			n.State, n.Pending, again = store.Waiting, true, firstRetry<<(2*(n.Attempts-1))
		} else {
			n.Pending = n.Fallback != ""
			defer c.lanes.Wake(n.Target)
		}
		c.Log.Warn("a notifier failed", "notifier", n.Target, "run", n.Run, "attempt", n.Attempts, "error", n.Detail)
	}
	return again, c.Store.Commit(func(tx *store.Tx) error { return tx.SetNotice(n) })
}

func (c *Sender) pipe(name, text string) error {
	rules := c.Rules()
	notifier, known := rules.Notifiers[name]
	if !known {
		return fmt.Errorf("[notifiers.%s] has left the config", name)
	}
	ctx, cancel := context.WithTimeout(c.ctx, notifierTimeout)
	defer cancel()
	launch := agent.Launch{Command: notifier.Command, Env: rules.ChildEnv(notifier.Env), Dir: rules.Home}
	_, err := proc.Run(ctx, launch, text+"\n", maxPrinted)
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("it did not finish within %s", notifierTimeout)
	}
	return err
}
