package scheduler

import (
	"cmp"
	"context"
	"errors"
	"time"

	"wegate/internal/agent"
	"wegate/internal/agent/failure"
	"wegate/internal/config"
	"wegate/internal/store"
	"wegate/internal/turn"
	"wegate/internal/turn/billing"
	"wegate/internal/turn/check"
	"wegate/internal/util/i18n"
)

// ErrInterrupted ends a turn that crashes have cut off too often to resume it unasked.
var ErrInterrupted = errors.New("the turn was interrupted twice")

// recorder stores a turn's events as they come, so that they survive a crash.
// A turn without preparations or calls is stored only at its start and end.
func recorder(st *store.Store, record store.Turn) turn.Subscriber {
	earlierCalls := len(record.Tools) // those of the attempts before this one
	promptStored := true
	storeRecord := func() {
		snapshot := record
		st.WriteLater(func(tx *store.Tx) error { return tx.SetTurn(snapshot) })
		promptStored = true
	}
	waiting := map[int]bool{} // by position
	storeCall := func(e turn.CallChanged) {
		if !promptStored {
			storeRecord()
		}
		if waiting[e.Position] && e.Call.Status == agent.Running {
			e.Call.Status = agent.Waiting
		}
		id := record.ID
		st.WriteLater(func(tx *store.Tx) error { return tx.SetCall(id, earlierCalls+e.Position, e.Call) })
	}
	return func(event turn.Event) {
		switch e := event.(type) {
		case turn.Prepared:
			record.Prepared = e.Preparations
			storeRecord()
		case turn.Prompted:
			record.Agent = e.Agent
			record.Prompt = e.Prompt
			promptStored = false
		case turn.CallChanged:
			storeCall(e)
		case turn.Awaited:
			waiting[e.Position] = e.Waiting
			storeCall(e.CallChanged)
		}
	}
}

// addWork puts into the record what an attempt did, however it ended.
func (t *Turn) addWork(result *turn.Result) {
	r := &t.Record
	r.Prompt = cmp.Or(result.Prompt, r.Prompt)
	r.Tools = append(r.Tools, result.Calls...)
	if result.Prepared != nil {
		r.Prepared = result.Prepared
	}
}

// Pause puts into the record that a shutdown cut the turn off. Unlike a crash,
// that does not count as an interruption.
func (t *Turn) Pause(result *turn.Result) {
	t.addWork(result)
	t.Record.Status = store.TurnPaused
}

// End puts the result into the record and the ledger. cause is why there is no
// answer, if there is none. End marks the failures that the owner knows of.
func (t *Turn) End(cfg *config.Config, result *turn.Result, cause error) {
	t.slots.release(t.slot)
	t.addWork(result)
	r := &t.Record
	r.EndedAt = time.Now()
	r.Agent = result.Agent
	r.Answer = result.Answer
	r.Rejected = result.Rejected
	r.Usage = result.Usage
	r.Transcript = result.Transcript
	r.Receipt = result.Receipt
	r.Status = statusOf(result, cause)

	var details []error
	for _, f := range result.Failures {
		details = append(details, f)
		if r.Status == store.TurnAnswered {
			r.StoodInFor = append(r.StoodInFor, f.Agent)
		}
	}
	if r.Status == store.TurnFailed {
		r.ErrorClass = failure.ClassOf(cause)
		if _, listed := errors.AsType[turn.Failure](cause); !listed {
			details = append(details, cause)
		}
	}
	if err := errors.Join(append(details, result.ToolsError)...); err != nil {
		r.Error = t.secrets.CleanError(err.Error())
		r.ErrorZH = t.secrets.CleanError(i18n.Chinese.Explain(err))
	}

	t.failures = result.Failures
	t.openLedger(cfg)
	for i, f := range result.Failures {
		if cfg.BillingNotice.Enabled && t.ledger.Has(f.Agent) {
			result.Failures[i].Known = true // the reminder tells of it from now on
		}
	}
	_, refused := errors.AsType[*check.Refusal](cause)
	t.ledger.Note(billing.OutcomeOf(*result, cause == nil || refused), r.EndedAt)
}

func statusOf(result *turn.Result, cause error) store.TurnStatus {
	switch {
	case cause == nil && result.HandedTo != "":
		return store.TurnHandedOver
	case cause == nil:
		return store.TurnAnswered
	case errors.Is(cause, context.Canceled):
		return store.TurnStopped
	case errors.Is(cause, ErrInterrupted):
		return store.TurnInterrupted
	}
	return store.TurnFailed
}

// openLedger reads the unpaid providers. If there are any, no other turn reads
// them before this one closes, so that two do not both give the day's reminder.
func (t *Turn) openLedger(cfg *config.Config) {
	ledger, err := billing.Open(cfg, t.store)
	if len(ledger.Unpaid()) > 0 && !t.holdsLedger {
		t.ledgerLock.Lock()
		t.holdsLedger = true
		ledger, err = billing.Open(cfg, t.store)
	}
	if err != nil {
		t.log.Warn("the record of unpaid providers could not be read", "error", err)
	}
	t.ledger = ledger
}

// BillingReminder returns the reminder of an unpaid provider, if one is due, and
// counts it as given.
func (t *Turn) BillingReminder(inGroup bool) string {
	return t.ledger.Remind(t.Record.EndedAt, inGroup)
}

// Save stores the final record and the ledger, and closes the turn's messages.
func (t *Turn) Save(tx *store.Tx) error {
	if err := tx.EndTurn(t.Record); err != nil {
		return err
	}
	return t.ledger.Save(tx)
}

func (t *Turn) logEnd() {
	r := t.Record
	asker := []any{"conversation", r.Conversation.String()}
	if r.Job != "" {
		asker = []any{"job", r.Job}
	}
	attrs := append([]any{"id", r.ID}, asker...)
	attrs = append(attrs, "project", r.Project, "reason", string(r.Reason), "agent", r.Agent, "status", string(r.Status),
		"tools", len(r.Tools), "took", r.EndedAt.Sub(r.StartedAt).Round(time.Millisecond))
	if r.Error != "" {
		attrs = append(attrs, "error", i18n.Clip(r.Error, 300))
	}
	t.log.Info("turn", attrs...)
}
