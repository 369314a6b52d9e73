package scheduler

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"wegate/internal/store"
	"wegate/internal/turn"
	"wegate/internal/turn/billing"
	"wegate/internal/util/redact"
)

// Turn is one turn in progress. Its owner calls, in this order, WaitForSlot,
// Begin, Run, End, Save and Close; after an error, it may go on at Begin or End.
type Turn struct {
	// Record is what Begin and Save store. The owner fills in who asked, and what.
	Record store.Turn

	runner  *turn.Runner
	store   *store.Store
	secrets *redact.Filter
	log     *slog.Logger
	ended   func(store.Turn, []turn.Failure) // may be nil

	ctx      context.Context
	cancel   context.CancelCauseFunc
	slots    *slots
	slot     *slot
	messages []store.Message // those that a chat turn answers
	acted    atomic.Bool     // the agent may have changed something
	onClose  func()
	closed   chan struct{}

	failures    []turn.Failure  // set by End
	ledger      *billing.Ledger // set by End
	ledgerLock  *sync.Mutex
	holdsLedger bool
}

func (s *Scheduler) newTurn(ctx context.Context) *Turn {
	t := &Turn{
		runner:     s.opts.Runner,
		store:      s.opts.Store,
		secrets:    s.opts.Secrets,
		log:        s.opts.Log,
		ended:      s.opts.Ended,
		slots:      &s.slots,
		slot:       newSlot(),
		onClose:    func() {},
		closed:     make(chan struct{}),
		ledgerLock: &s.ledger,
	}
	t.ctx, t.cancel = context.WithCancelCause(ctx)
	return t
}

// Context ends when the turn is stopped or paused.
func (t *Turn) Context() context.Context { return t.ctx }

// Suspended returns ErrPaused or ErrRestarted if the turn has been cut off in
// order to be resumed, and otherwise nil.
func (t *Turn) Suspended() error {
	if cause := context.Cause(t.ctx); errors.Is(cause, ErrPaused) || errors.Is(cause, ErrRestarted) {
		return cause
	}
	return nil
}

// WaitForSlot waits until fewer than max_turns turns run.
func (t *Turn) WaitForSlot() error { return t.slots.acquire(t.ctx, t.slot) }

// Begin stores that the turn is running, so that a crash is noticed.
func (t *Turn) Begin() error {
	t.Record.Status = store.TurnRunning
	if t.Record.ID != 0 {
		t.Record.Tools = store.EndCalls(t.Record.Tools)
		return t.store.Write(func(tx *store.Tx) error { return tx.SetTurn(t.Record) })
	}
	t.Record.StartedAt = time.Now()
	var id int64
	err := t.store.Write(func(tx *store.Tx) (err error) {
		id, err = tx.NewTurn(t.Record)
		return err
	})
	if err == nil {
		t.Record.ID = id
	}
	return err
}

// Run runs the agent within a time limit, and then gives up the turn's slot.
func (t *Turn) Run(req turn.Request, limit time.Duration) (result turn.Result, err error) {
	defer t.slots.release(t.slot)
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
		}
	}()
	ctx, cancel := context.WithTimeout(t.ctx, limit)
	defer cancel()
	req.Session.Turn = t.Record.ID
	req.Subscribers = append(slices.Clip(req.Subscribers), recorder(t.store, t.Record), t.noteActions(req.Config))
	return t.runner.Run(ctx, req)
}

// Close frees all that the turn holds.
func (t *Turn) Close() {
	t.slots.release(t.slot)
	t.cancel(nil)
	if t.holdsLedger {
		t.ledgerLock.Unlock()
	}
	t.onClose()
	close(t.closed)
	if t.ledger != nil {
		t.logEnd()
	}
	if t.ledger != nil && t.ended != nil {
		t.ended(t.Record, t.failures)
	}
}

// RunForJob takes a job's turn from the wait for a slot to its stored record.
// The wait does not count against the time limit. The error is the turn's.
func (s *Scheduler) RunForJob(ctx context.Context, record store.Turn, req turn.Request, limit time.Duration) (turn.Result, error) {
	t := s.newTurn(ctx)
	defer t.Close()
	t.Record = record
	if err := t.WaitForSlot(); err != nil {
		return turn.Result{}, err
	}
	if err := t.Begin(); err != nil {
		return turn.Result{}, err
	}
	result, err := t.Run(req, limit)
	t.runner.End(req.Session.Key)
	t.End(req.Config, &result, err)
	if err := t.store.Write(t.Save); err != nil {
		t.log.Warn("the record of a job's turn could not be stored", "job", record.Job, "error", err)
	}
	return result, err
}
