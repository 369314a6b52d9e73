package notify

import (
	"context"
	"errors"
	"fmt"
	"time"

	"wegate/internal/agent"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
	"wegate/internal/util/proc"
)

const (
	notifierTimeout = time.Minute
	// How long the outbox is waited for: before a fallback is used, and if there is none.
	beforeFallback  = 30 * time.Second
	withoutFallback = 5 * time.Second
	// A notifier that fails is tried again after 10 s, 40 s, 160 s and 640 s.
	firstRetry  = 10 * time.Second
	maxAttempts = 5
	// maxPrinted is how much a notifier may print, which nobody reads.
	maxPrinted = 4 << 20
	afterFault = 2 * time.Second
)

// follow is the work of a target's lane: it handles the pending notices in order.
func (s *Sender) follow(target string) (again time.Duration) {
	pending, err := s.opts.Store.PendingNotices()
	for _, n := range pending {
		switch {
		case n.Target != target || err != nil || again > 0:
		case n.Post == "" && n.State == store.Waiting:
			again, err = s.runNotifier(n)
		default:
			err = s.awaitOrFallBack(n)
		}
	}
	if err != nil && s.ctx.Err() == nil {
		s.opts.Log.Error("notices wait, because the store has failed", "target", target, "error", err)
		return afterFault
	}
	return again
}

// awaitOrFallBack waits for the outbox to deliver a notice, and sends it to the
// fallback if it does not. The notice itself still goes out when it can.
func (s *Sender) awaitOrFallBack(n store.Notice) error {
	delivered, err := s.delivered(n)
	if err != nil {
		return err
	}
	b := s.newBatch()
	if fallback, err := b.rules.ParseTarget(n.Fallback); err == nil && !delivered {
		b.add(store.Notice{Run: n.Run, Text: n.Text, Rank: n.Rank, StandsFor: n.Target}, fallback, "", false)
	}
	n.Pending = false
	return s.commit(b, func(tx *store.Tx) error { return tx.SetNotice(n) })
}

func (s *Sender) delivered(n store.Notice) (bool, error) {
	sends, err := s.opts.Store.Post(n.Post)
	if err != nil || len(sends) == 0 {
		return n.Post != "", err // only what has gone out is ever pruned
	}
	wait := withoutFallback
	if n.Fallback != "" {
		wait = beforeFallback
	}
	ctx, cancel := context.WithTimeout(s.ctx, wait)
	defer cancel()
	s.opts.Outbox.Flush(ctx, sends[0].To)
	d, err := s.opts.Store.Delivery(n.Post)
	return d.State == store.Accepted, errors.Join(err, s.ctx.Err())
}

// runNotifier makes one attempt, and returns how long to wait before the next.
func (s *Sender) runNotifier(n store.Notice) (again time.Duration, err error) {
	fault := s.pipe(n.Target, n.Text)
	if fault != nil && s.ctx.Err() != nil {
		return 0, s.ctx.Err()
	}
	n.Attempts++
	n.State = store.Accepted
	n.Detail = ""
	n.Pending = false
	if fault != nil {
		n.State = store.Failed
		n.Detail = i18n.Clip(s.opts.Secrets.CleanError(fault.Error()), 500)
		if n.Attempts < maxAttempts {
			n.State = store.Waiting
			n.Pending = true
			again = firstRetry << (2 * (n.Attempts - 1))
		} else {
			n.Pending = n.Fallback != ""
			defer s.lanes.Wake(n.Target)
		}
		s.opts.Log.Warn("a notifier failed", "notifier", n.Target, "run", n.Run, "attempt", n.Attempts, "error", n.Detail)
	}
	return again, s.opts.Store.Commit(func(tx *store.Tx) error { return tx.SetNotice(n) })
}

func (s *Sender) pipe(name, text string) error {
	rules := s.opts.Rules()
	notifier, known := rules.Notifiers[name]
	if !known {
		return fmt.Errorf("[notifiers.%s] has left the config", name)
	}
	ctx, cancel := context.WithTimeout(s.ctx, notifierTimeout)
	defer cancel()
	launch := agent.Launch{Command: notifier.Command, Env: rules.ChildEnv(notifier.Env), Dir: rules.Home}
	_, err := proc.Run(ctx, launch, text+"\n", maxPrinted)
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("it did not finish within %s", notifierTimeout)
	}
	return err
}
