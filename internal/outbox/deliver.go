package outbox

import (
	"errors"
	"strings"
	"time"

	"wegate/internal/chat"
	"wegate/internal/store"
)

const (
	firstRetry   = 250 * time.Millisecond
	slowestRetry = 30 * time.Second
	offlineRetry = 2 * time.Second // costs no request: the channel knows that it is down

	// A send that fails for this long, while its channel is otherwise well, is
	// given up, so that it cannot block the queue.
	giveUpAfter = 30 * time.Minute
)

// Why a send waits, as `wegate send`, `turns` and `status` show it.
const (
	whyHeld      = "the channel takes no more until the user next writes"
	whyReserved  = "the last sends of the budget are kept for the turn in progress"
	whyNoChannel = "no channel serves this conversation: run `wegate login`, or check the config"
)

// pause says why drain has stopped.
type pause struct {
	empty bool
	again time.Duration // when to try again by itself; zero for never
	soon  bool          // the wait is short, so a flush waits through it
}

// drain sends to c until nothing waits or nothing can go now.
func (o *Outbox) drain(c chat.Conversation) pause {
	for o.ctx.Err() == nil {
		stop, err := o.next(c)
		if err != nil {
			o.opts.Log.Error("outbox", "conversation", c, "error", err)
			return pause{again: retryAfter(o.failing(c))}
		}
		if stop != nil {
			return *stop
		}
	}
	return pause{}
}

// next takes one step for c. It returns nil if another should follow at once.
func (o *Outbox) next(c chat.Conversation) (*pause, error) {
	waiting, err := o.opts.Store.WaitingSends(c)
	if err != nil || len(waiting) == 0 {
		return &pause{empty: true}, err
	}
	window, err := o.opts.Store.SendWindow(c)
	if err != nil {
		return nil, err
	}
	channel := o.opts.Channel(c, window.Channel)
	if channel == nil {
		return &pause{}, o.noteWait(waiting, whyNoChannel)
	}
	limits := channel.Limits()
	left := limits.Budget - window.Spent
	if window.Held || limits.Budget > 0 && left <= 0 {
		return &pause{}, o.noteWait(waiting, whyHeld)
	}
	if merged, err := o.digest(waiting); merged || err != nil {
		return nil, err
	}
	send, ok := o.choose(waiting, limits.Budget, left)
	if !ok {
		return &pause{}, o.noteWait(waiting, whyReserved)
	}
	if wait := time.Until(window.SentAt.Add(limits.Gap)); wait > 0 && wait <= limits.Gap {
		return &pause{again: wait, soon: true}, nil
	}

	out := o.outgoing(send, window)
	if limits.Budget > 0 && left == 1 && out.Path == "" && (len(waiting) > 1 || o.unanswered(c)) {
		out.Text += "\n\n" + o.opts.Language().Say(sayMoreWaits)
	}
	delivery, err := channel.Send(o.ctx, out)
	if err != nil {
		return o.refused(channel, send, waiting, window, err)
	}
	if o.opts.Sent != nil {
		o.opts.Sent(channel.Name(), !delivery.Unconfirmed)
	}
	if err := o.accepted(send, delivery); err != nil || len(waiting) > 1 {
		return nil, err
	}
	return &pause{empty: true}, nil // a send that was stored meanwhile starts another pass
}

// choose returns the oldest send that the budget has room for. While a message
// awaits its answer, the last send is kept for that answer and the one before
// for an approval, so those two may overtake notices.
func (o *Outbox) choose(waiting []store.Send, budget, left int) (store.Send, bool) {
	const reserve = 2
	if budget <= reserve || left > reserve {
		return waiting[0], true
	}
	for _, send := range waiting {
		if send.Purpose == chat.Answer || send.Purpose == chat.Approval && left == reserve {
			return send, true
		}
	}
	return waiting[0], !o.unanswered(waiting[0].To)
}

func (o *Outbox) unanswered(c chat.Conversation) bool {
	n, _ := o.opts.Store.Unanswered(c) // a fault shows at the next write
	return n > 0
}

func (o *Outbox) outgoing(s store.Send, window store.SendWindow) chat.Outgoing {
	out := chat.Outgoing{
		ID: s.ClientID, To: s.To, Group: window.Group, ReplyToken: window.ReplyToken,
		Purpose: s.Purpose, InReplyTo: s.InReplyTo, Ticket: s.Ticket, Failure: s.Failure, Text: s.Text,
	}
	if s.File != "" {
		out.Text = ""
		out.Path = o.spool().path(s)
		out.Name = s.File
	}
	return out
}

func (o *Outbox) accepted(s store.Send, d chat.Delivery) error {
	s.State = store.Accepted
	s.Detail = ""
	s.ExternalID = d.ID
	if d.Unconfirmed {
		s.State, s.Detail = store.Unconfirmed, "the channel did not confirm it, so it may not have been shown"
		o.opts.Log.Warn("a send was not confirmed, and may not have been shown", "conversation", s.To)
	}
	// If this write is lost, the send is repeated under its id, and shows once.
	return o.settle(s, func(tx *store.Tx) error { return tx.RecordSend(s.To, time.Now()) })
}

// refused handles a send that failed. It returns what next does.
func (o *Outbox) refused(channel chat.Channel, s store.Send, waiting []store.Send, window store.SendWindow, cause error) (*pause, error) {
	switch {
	case o.ctx.Err() != nil:
		return &pause{}, nil
	case errors.Is(cause, chat.ErrHungUp):
		s.State, s.Detail = store.Withdrawn, cause.Error()
		return nil, o.settle(s, nil)
	case errors.Is(cause, chat.ErrRejected):
		return nil, o.giveUp(s, cause)
	case errors.Is(cause, chat.ErrOffline):
		return &pause{again: offlineRetry}, o.noteWait(waiting, cause.Error())
	case errors.Is(cause, chat.ErrHeld):
		return nil, o.hold(s, window, cause)
	}
	lasted := o.failing(s.To)
	if channel.Health().State != chat.Connected {
		o.update(s.To, func(q *queue) { q.failingSince = time.Now().Add(-min(lasted, time.Minute)) }) // an outage is not the send's fault
	} else if lasted > giveUpAfter {
		return nil, o.giveUp(s, cause)
	}
	again := retryAfter(lasted)
	o.opts.Log.Warn("a send failed, and will be retried", "conversation", s.To, "in", again, "error", cause)
	return &pause{again: again, soon: true}, o.noteWait([]store.Send{s}, cause.Error())
}

// hold keeps a conversation's sends until its user next writes.
func (o *Outbox) hold(s store.Send, window store.SendWindow, cause error) error {
	reason, known := errors.AsType[chat.HoldReason](cause)
	if !known && s.File != "" && s.Refused != 0 && s.Refused != window.Heard+1 {
		return o.giveUp(s, cause) // the user has written since, so it is the file
	}
	s.Refused = window.Heard + 1
	if known {
		s.Detail = whyHeld + ": " + string(reason)
		s.Held = true
	}
	if window.Heard == 0 { // as after a first login, which is no fault
		o.opts.Log.Info("sends wait for the user's first message", "conversation", s.To)
	} else {
		o.opts.Log.Warn("sends are held until the user next writes", "conversation", s.To, "error", cause)
	}
	return o.opts.Store.Write(func(tx *store.Tx) error {
		if err := tx.SetSend(s); err != nil {
			return err
		}
		return tx.Hold(s.To, window.Heard)
	})
}

// giveUp marks a send as failed. In a file's place it sends the file's Text,
// and in an answer's a notice that it is missing.
func (o *Outbox) giveUp(s store.Send, cause error) error {
	o.opts.Log.Error("a send was given up", "conversation", s.To, "error", cause)
	s.State, s.Detail = store.Failed, cause.Error()
	text := s
	switch {
	case s.File != "":
	case s.Purpose == chat.Answer:
		text.Purpose, text.Text = chat.Notice, o.opts.Language().Say(sayAnswerNotSent)
	default:
		return o.settle(s, nil)
	}
	var instead []store.Send
	for _, piece := range split(text.Text, safeLimits) {
		text.ClientID = "wegate-" + newID()
		text.File = ""
		text.Text = piece
		instead = append(instead, text)
	}
	return o.settle(s, func(tx *store.Tx) error { return tx.Enqueue(instead) })
}

// settle stores a send's final state, and drops the copy of its file.
func (o *Outbox) settle(s store.Send, also func(*store.Tx) error) error {
	write := o.opts.Store.Write
	if s.File != "" {
		write = o.opts.Store.Commit // it cannot be repeated once the copy is gone
	}
	err := write(func(tx *store.Tx) error {
		if err := tx.SetSend(s); err != nil || also == nil {
			return err
		}
		return also(tx)
	})
	if err != nil {
		return err
	}
	o.update(s.To, func(q *queue) { q.failingSince = time.Time{} })
	o.spool().remove(s)
	return nil
}

// noteWait records why sends wait.
func (o *Outbox) noteWait(waiting []store.Send, why string) error {
	var changed []store.Send
	for _, s := range waiting {
		if !strings.HasPrefix(s.Detail, why) { // a hold's reason may follow
			s.Detail = why
			s.Held = s.Held || why == whyHeld
			changed = append(changed, s)
		}
	}
	if len(changed) == 0 {
		return nil
	}
	return o.opts.Store.Write(func(tx *store.Tx) error { return tx.SetSends(changed) })
}

// failing notes a passing fault, and returns how long c's faults have lasted.
func (o *Outbox) failing(c chat.Conversation) (lasted time.Duration) {
	o.update(c, func(q *queue) {
		if q.failingSince.IsZero() {
			q.failingSince = time.Now()
		}
		lasted = time.Since(q.failingSince)
	})
	return lasted
}

func retryAfter(lasted time.Duration) time.Duration {
	return min(max(firstRetry, lasted/2), slowestRetry)
}
