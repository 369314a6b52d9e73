package gateway

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"wegate/internal/admit"
	"wegate/internal/agent"
	"wegate/internal/billing"
	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/failure"
	"wegate/internal/markdown"
	"wegate/internal/outbox"
	"wegate/internal/store"
	"wegate/internal/turn"
	"wegate/internal/words"
	"wegate/vaults"
)

// finish stores how the turn ended together with what the user is told, and
// sends that. cause is why there is no answer, if there is none.
func (x *exchange) finish(req turn.Request, result turn.Result, cause error) error {
	x.note(result, cause)
	if cause == nil && x.asked.handOver != "" {
		return x.insist(func() error { return x.passOn(result) })
	}
	post := outbox.Post{To: x.who.Conversation, Purpose: chat.Answer, InReplyTo: x.last().ID, Project: x.record.Project, Session: x.session.ID}
	if cause == nil {
		post.Text, post.Files = x.answer(req, result)
	} else {
		post.Text, post.Failure = x.apology(req, result, cause), string(failure.ClassOf(cause))
	}
	ledger, err := billing.Open(x.rules.Config, x.Store)
	if err != nil {
		x.Log.Warn("the record of unpaid providers could not be read", "error", err)
	}
	ledger.Note(billing.OutcomeOf(result, cause == nil), x.record.EndedAt)
	posts := x.withReminder(post, ledger)

	parcels := make([]outbox.Parcel, len(posts))
	for i, p := range posts {
		parcels[i] = x.Outbox.Pack(p)
	}
	if x.record.Post = parcels[0].Post; posts[0].Text != x.record.Answer {
		x.record.Reply = posts[0].Text
	}
	err = x.insist(func() error {
		return x.Outbox.Commit(func(tx *store.Tx) error {
			return errors.Join(tx.EndTurn(x.record), tx.SetSession(x.session), ledger.Save(tx))
		}, parcels...)
	})
	x.logTurn()
	x.adviseOwner(result)
	return err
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
		t.Status, x.session.Answered = store.TurnAnswered, t.ID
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
	if x.session.LastAt = t.EndedAt; r.Bookmarks != nil {
		x.session.Agents = r.Bookmarks
	}
}

// label marks an answer from outside the conversation's default project.
func (g *Gateway) label(who admit.Visitor, project string) string {
	if project == who.Home() {
		return ""
	}
	return "[" + project + "]\n\n"
}

// opening is what comes before the agent's own words.
func (x *exchange) opening() string {
	plan := x.last().Plan
	if plan.Lead == "" {
		return x.label(x.who, plan.Project)
	}
	return x.label(x.who, plan.Project) + plan.Lead + "\n\n"
}

// answer returns the agent's answer as the chat gets it.
func (x *exchange) answer(req turn.Request, result turn.Result) (text string, files []string) {
	text = result.Answer
	for _, name := range x.asked.files {
		if path, err := x.leavable(name); err == nil { // it may have been swapped since
			files = append(files, path)
		}
	}
	if !x.requestReply(x.last()) { // a program or a terminal gets it unchanged
		var pictures []string
		text, pictures = markdown.Readable(text, x.locate)
		for _, path := range pictures {
			if len(files) < maxFiles && !slices.Contains(files, path) {
				files = append(files, path)
			}
		}
	}
	return x.opening() + agent.Paragraphs(text, x.remarks(result.Remarks(req), x.savedElsewhere(result))), files
}

// locate finds a picture that an answer embeds, if it may be sent.
func (x *exchange) locate(target string) (string, bool) {
	if path, err := x.leavable(target); err == nil {
		return path, true
	}
	found, ok := vaults.Open(x.project.Dir).Locate(target)
	if !ok {
		return "", false
	}
	path, err := x.leavable(found)
	return path, err == nil
}

// apology says why there is no answer. For a turn that the user stopped, whose
// /stop has been answered, it is empty unless there is more to tell.
func (x *exchange) apology(req turn.Request, result turn.Result, cause error) string {
	lang, text := x.rules.Language, ""
	switch {
	case errors.Is(cause, errGone):
		return lang.Say(sayProjectGone, x.record.Project)
	case errors.Is(cause, errInterrupted):
		text = lang.Say(sayInterrupted, words.Clip(x.record.Text, 40))
	case errors.Is(cause, errNothingCame):
	case errors.Is(cause, context.Canceled) && result.Receipt.Empty() && !x.requestReply(x.last()):
		return ""
	default:
		text = result.Apology(req, cause)
	}
	return x.opening() + x.remarks(text)
}

// remarks joins lines with those about attachments that did not arrive.
func (x *exchange) remarks(lines ...string) string {
	for _, p := range x.problems {
		lines = append(lines, p.Say(x.rules.Language, x.rules.MaxAttachment))
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

// withReminder adds the reminder of an unpaid provider to a real reply to the
// owner, when one is due.
func (x *exchange) withReminder(post outbox.Post, ledger *billing.Ledger) []outbox.Post {
	if post.Failure != "" || !x.who.Owner {
		return []outbox.Post{post}
	}
	reminder := ledger.Remind(x.record.EndedAt, !x.who.Private)
	if reminder != "" && !x.rules.BillingNotice.PSOnly && !x.requestReply(x.last()) {
		return []outbox.Post{post, {To: post.To, Purpose: chat.Notice, Text: reminder}}
	}
	post.Text = agent.Paragraphs(post.Text, reminder)
	return []outbox.Post{post}
}

// passOn ends a turn that handed its messages over, and queues them again.
func (x *exchange) passOn(result turn.Result) error {
	from, to := x.project, x.rules.Project(x.asked.handOver)
	x.record.Status, x.record.Rejected, x.record.Answer = store.TurnHandedOver, result.Answer, ""
	lead := x.rules.Language.Say(sayHandedOver, from.Name, to.Name)
	if line := result.Receipt.Line(x.rules.Language); line != "" {
		lead += "\n" + from.Name + ": " + line
	}
	var ended int64
	err := x.Store.Write(func(tx *store.Tx) (err error) {
		if err := errors.Join(tx.EndTurn(x.record), tx.SetSession(x.session)); err != nil {
			return err
		}
		ended, err = x.requeue(tx, to, lead)
		return err
	})
	if err == nil {
		x.logTurn()
		x.endSession(ended)
		x.dispatch.Kick(place{x.who.Conversation, to.Name})
	}
	return err
}

func (x *exchange) requeue(tx *store.Tx, to *config.Project, lead string) (ended int64, err error) {
	c, now := x.who.Conversation, x.record.EndedAt
	session, ended, err := sessionFor(tx, c, to, func(s store.Session) bool { return idle(s.LastAt, now, x.rules.SessionIdle) })
	if err != nil {
		return 0, err
	}
	for _, m := range x.batch {
		m.State, m.Turn = store.Queued, 0
		m.Plan.Project, m.Plan.Session, m.Plan.Reason, m.Plan.Matched, m.Plan.Lead = to.Name, session, byHandOver, x.project.Name, lead
		if err := tx.SetMessage(m); err != nil {
			return 0, err
		}
	}
	course, err := tx.Course(c)
	if err != nil || course.LastProject != x.project.Name { // a later message has gone elsewhere
		return ended, err
	}
	course.LastProject = to.Name
	return ended, tx.SetCourse(c, course)
}

func (x *exchange) logTurn() {
	t := x.record
	attrs := []any{
		"id", t.ID, "conversation", t.Conversation.String(), "project", t.Project, "reason", string(t.Reason), "agent", t.Agent,
		"status", string(t.Status), "tools", len(t.Tools), "took", t.EndedAt.Sub(t.StartedAt).Round(time.Millisecond),
	}
	if t.Error != "" {
		attrs = append(attrs, "error", words.Clip(t.Error, 300))
	}
	x.Log.Info("turn", attrs...)
}
