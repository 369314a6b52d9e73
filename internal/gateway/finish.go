package gateway

import (
	"cmp"
	"context"
	"errors"
	"time"

	"wegate/internal/agent/failure"
	"wegate/internal/chat"
	"wegate/internal/outbox"
	"wegate/internal/store"
	"wegate/internal/turn"
	"wegate/internal/turn/billing"
	"wegate/internal/util/i18n"
	"wegate/routing"
)

// finish stores how the turn ended together with what the user is told, and
// sends that. cause is why there is no answer, if there is none.
func (x *exchange) finish(req turn.Request, result turn.Result, cause error) error {
	x.note(result, cause)
	if cause == nil && result.HandedTo != "" {
		return x.insist(func() error { return x.passOn(result) })
	}
	ledger, release := x.ledger()
	defer release()
	for i, f := range result.Failures { // the reminder takes over from there
		result.Failures[i].Known = f.Known || x.rules.BillingNotice.Enabled && ledger.Has(f.Agent)
	}
	post := outbox.Post{To: x.who.Conversation, Purpose: chat.Answer, InReplyTo: x.last().ID, Project: x.record.Project, Session: x.session.ID}
	if cause == nil {
		post.Text, post.Files = x.answer(req, result)
		x.record.SentFiles = post.Files
	} else {
		post.Text, post.Failure = x.apology(req, result, cause), string(failure.ClassOf(cause))
	}
	ledger.Note(billing.OutcomeOf(result, cause == nil || errors.Is(cause, turn.ErrNoData)), x.record.EndedAt)
	posts := x.withReminder(post, ledger)
	if errors.Is(cause, turn.ErrNoData) && post.To.Channel == routing.API {
		posts[0].Failure = "" // it is for the user to read, and few clients show an error's text
	}

	parcels := make([]outbox.PreparedPost, len(posts))
	for i, p := range posts {
		parcels[i] = x.Outbox.Prepare(p)
	}
	if x.record.Post = parcels[0].Post; posts[0].Text != x.record.Answer {
		x.record.Reply = &posts[0].Text
	}
	err := x.insist(func() error {
		return x.Outbox.Commit(func(tx *store.Tx) error {
			return errors.Join(tx.EndTurn(x.record), tx.SetSession(x.session), ledger.Save(tx))
		}, parcels...)
	})
	x.logTurn()
	x.adviseOwner(result)
	return err
}

// ledger reads the record of unpaid providers. If there are any, no other turn
// reads it before release, so that two do not both give the day's reminder.
func (x *exchange) ledger() (ledger *billing.Ledger, release func()) {
	ledger, err := billing.Open(x.rules.Config, x.Store)
	if release = func() {}; len(ledger.Unpaid()) > 0 {
		x.billing.Lock()
		release = x.billing.Unlock
		ledger, err = billing.Open(x.rules.Config, x.Store)
	}
	if err != nil {
		x.Log.Warn("the record of unpaid providers could not be read", "error", err)
	}
	return ledger, release
}

// insist retries a commit until the store takes it, as when a full disk has
// been cleared, so that an answer is not made twice.
func (x *exchange) insist(commit func() error) error {
	for {
		err := commit()
		if err == nil || x.dispatch.Stopping() {
			return err
		}
		x.Log.Error("an answer cannot be stored yet", "turn", x.record.ID, "error", err)
		time.Sleep(afterFault)
	}
}

// note puts the result into the turn's record and its session.
func (x *exchange) note(r turn.Result, cause error) {
	t := &x.record
	t.EndedAt, t.Agent, t.Answer, t.Rejected = time.Now(), r.Agent, r.Answer, r.Rejected
	t.Prompt, t.Tools = cmp.Or(r.Prompt, t.Prompt), append(t.Tools, r.Calls...)
	t.Usage, t.Transcript, t.Receipt = r.Usage, r.Transcript, r.Receipt

	var details []error
	for _, f := range r.Failures {
		details = append(details, f)
	}
	switch {
	case cause == nil:
		if t.Status = store.TurnAnswered; r.HandedTo == "" {
			x.session.Answered = t.ID
		}
	case errors.Is(cause, context.Canceled):
		t.Status = store.TurnStopped
	case errors.Is(cause, errInterrupted):
		t.Status = store.TurnInterrupted
	default:
		t.Status, t.ErrorClass = store.TurnFailed, failure.ClassOf(cause)
		if _, listed := errors.AsType[turn.Failure](cause); !listed {
			details = append(details, cause)
		}
	}
	if err := errors.Join(details...); err != nil {
		t.Error = failure.Redact(x.Secrets.Clean(err.Error()))
	}
	if x.session.LastAt = t.EndedAt; r.ResumeStates != nil {
		x.session.Agents = r.ResumeStates
	}
}

func (x *exchange) logTurn() {
	t := x.record
	attrs := []any{
		"id", t.ID, "conversation", t.Conversation.String(), "project", t.Project, "reason", string(t.Reason), "agent", t.Agent,
		"status", string(t.Status), "tools", len(t.Tools), "took", t.EndedAt.Sub(t.StartedAt).Round(time.Millisecond),
	}
	if t.Error != "" {
		attrs = append(attrs, "error", i18n.Clip(t.Error, 300))
	}
	x.Log.Info("turn", attrs...)
}
