package dispatch

import (
	"errors"
	"time"

	"wegate/internal/agent"
	"wegate/internal/agent/failure"
	"wegate/internal/channel"
	"wegate/internal/chat"
	"wegate/internal/outbox"
	"wegate/internal/store"
	"wegate/internal/turn/check"
)

// finish stores how the turn ended together with what the user is told, and
// sends that. cause is why there is no answer, if there is none.
func (d *Dispatcher) finish(t *chatTurn, cause error) error {
	t.scheduled.End(t.rules.Config, &t.result, cause)
	t.session.LastAt = t.record.EndedAt
	switch t.record.Status {
	case store.TurnHandedOver:
		return d.retryCommit(t, func() error { return d.handOver(t) })
	case store.TurnAnswered:
		t.session.Answered = t.record.ID
	}

	posts := d.posts(t, cause)
	var prepared []outbox.PreparedPost
	for _, p := range posts {
		prepared = append(prepared, d.opts.Outbox.Prepare(p))
	}
	t.record.Post = prepared[0].Post
	t.record.SentFiles = posts[0].Files
	if posts[0].Text != t.record.Answer {
		t.record.Reply = &posts[0].Text
	}
	err := d.retryCommit(t, func() error { return d.opts.Outbox.Commit(t.save, prepared...) })

	for _, refusal := range t.result.Refusals {
		toldInAnswer := refusal.Blocked != nil && t.caller.Private
		if !refusal.Asked && !toldInAnswer {
			d.opts.Adviser.Advise(t.project.Name, t.caller.Conversation.String(), refusal)
		}
	}
	return err
}

// save stores the ended turn and its session.
func (t *chatTurn) save(tx *store.Tx) error {
	if err := t.scheduled.Save(tx); err != nil {
		return err
	}
	return t.saveSession(tx)
}

// posts returns the answer, or the reason why there is none, and then any notice.
func (d *Dispatcher) posts(t *chatTurn, cause error) []outbox.Post {
	post := outbox.Post{
		To:        t.caller.Conversation,
		Purpose:   chat.Answer,
		InReplyTo: t.last().ID,
		Project:   t.record.Project,
		Session:   t.session.ID,
	}
	if cause != nil {
		post.Text = t.failureText(cause)
		// A check's refusal is for a person to read, and few programs show an error's text.
		if _, refused := errors.AsType[*check.Refusal](cause); !refused || !channel.TraitsOf(post.To).Program {
			post.Failure = string(failure.ClassOf(cause))
		}
		return []outbox.Post{post}
	}

	post.Text, post.Files = t.answer(d.changedElsewhere(t))
	if !t.caller.Owner {
		return []outbox.Post{post}
	}
	reminder := t.scheduled.BillingReminder(!t.caller.Private)
	if reminder != "" && !t.rules.BillingNotice.PSOnly && !t.requestReply {
		return []outbox.Post{post, {To: post.To, Purpose: chat.Notice, Text: reminder}}
	}
	post.Text = agent.Paragraphs(post.Text, reminder)
	return []outbox.Post{post}
}

// retryCommit repeats a commit until the store takes it, as when a full disk has
// been cleared, so that an answer is not made twice.
func (d *Dispatcher) retryCommit(t *chatTurn, commit func() error) error {
	for {
		err := commit()
		if err == nil || errors.Is(err, store.ErrPanicked) || d.queue.Stopping() {
			return err
		}
		d.opts.Log.Error("an answer cannot be stored yet", "turn", t.record.ID, "error", err)
		d.opts.Changes.GiveRoom()
		time.Sleep(afterFault)
	}
}
