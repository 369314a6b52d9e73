// Package dispatch makes turns of queued messages, and posts of their results.
// The turns of one conversation in one project run one at a time, and so, beside
// them, do its captures.
package dispatch

import (
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"wegate/internal/access"
	"wegate/internal/agent/failure"
	"wegate/internal/changes"
	"wegate/internal/chat"
	"wegate/internal/gateway/approval"
	"wegate/internal/gateway/attachments"
	"wegate/internal/outbox"
	"wegate/internal/store"
	"wegate/internal/turn"
	"wegate/internal/turn/scheduler"
	"wegate/internal/turn/tools"
	"wegate/internal/util/i18n"
	"wegate/internal/util/keyqueue"
	"wegate/internal/util/redact"
)

// afterFault is how long a queue waits when the store has failed it.
const afterFault = 2 * time.Second

// Options are the parts that a Dispatcher works with. Its caller owns them.
type Options struct {
	Rules      func() *access.Rules           // those in force now
	Channel    func(name string) chat.Channel // nil if there is none by that name
	Store      *store.Store
	Outbox     *outbox.Outbox
	Scheduler  *scheduler.Scheduler
	Runner     *turn.Runner
	Changes    *changes.Service
	Downloader *attachments.Downloader
	Approvals  *approval.Broker
	Adviser    Adviser
	Reminders  tools.Reminders
	Secrets    *redact.Filter
	Log        *slog.Logger
}

// Dispatcher runs the turns of chats.
type Dispatcher struct {
	opts       Options
	queue      *keyqueue.Queue[queueKey]
	running    running
	presenters sync.WaitGroup // the goroutines that show turns in progress
	capReports sync.Mutex     // so that the owner is not told twice
}

type queueKey struct {
	conversation chat.Conversation
	project      string
	// captures have a queue of their own, so that a /note never waits for an agent.
	captures bool
}

// New returns a dispatcher that does nothing until it is woken.
func New(opts Options) *Dispatcher {
	d := &Dispatcher{opts: opts}
	d.queue = keyqueue.New(d.runQueued)
	return d
}

// Wake runs the queue of c's that holds messages with this plan.
func (d *Dispatcher) Wake(c chat.Conversation, plan store.Plan) {
	d.queue.Wake(keyOf(c, plan))
	d.running.notify(c)
}

func keyOf(c chat.Conversation, plan store.Plan) queueKey {
	return queueKey{c, plan.Project, plan.Capture}
}

// Close begins no more turns, and waits for those in progress.
func (d *Dispatcher) Close() {
	d.queue.Stop()
	d.presenters.Wait()
}

// runQueued runs turns until no message is queued under a key.
func (d *Dispatcher) runQueued(key queueKey) (again time.Duration) {
	for !d.queue.Stopping() {
		more, err := d.runNext(key)
		switch {
		case errors.Is(err, scheduler.ErrRestarted):
		case errors.Is(err, scheduler.ErrPaused):
			return afterFault
		case err != nil:
			d.opts.Log.Error("a turn waits, because the store has failed", "conversation", key.conversation, "error", err)
			return afterFault
		case !more:
			return 0 // a message that came meanwhile has woken the queue
		}
	}
	return 0
}

// runNext runs one turn, and reports whether more messages are queued.
func (d *Dispatcher) runNext(key queueKey) (more bool, err error) {
	queued, err := d.opts.Store.OpenMessages(key.conversation, store.Queued)
	if err != nil {
		return false, err
	}
	rules := d.opts.Rules()
	batch, more := d.nextBatch(rules, queued, key)
	if len(batch) == 0 {
		return false, nil
	}
	reached, err := findCap(d.opts.Store, rules, batch[len(batch)-1])
	if err != nil {
		return false, err
	}
	if reached != nil {
		return more, d.refuseAtCap(rules, batch, reached)
	}
	scheduled := d.opts.Scheduler.EnterChat(batch)
	defer scheduled.Close()
	defer func() {
		if p := recover(); p != nil {
			err = d.quarantine(scheduled, batch, fmt.Errorf("panic: %v\n%s", p, debug.Stack()))
		}
	}()
	err = d.run(d.newChatTurn(rules, batch, scheduled))
	if errors.Is(err, store.ErrPanicked) {
		err = d.quarantine(scheduled, batch, err)
	}
	return more, err
}

// quarantine closes messages on which wegate itself has failed, so that they block nothing.
func (d *Dispatcher) quarantine(scheduled *scheduler.Turn, batch []store.Message, cause error) error {
	last := batch[len(batch)-1]
	d.opts.Log.Error("set a message aside", "conversation", last.Conversation, "message", last.Row, "error", cause)
	record := scheduled.Record
	record.Status = store.TurnFailed
	record.EndedAt = time.Now()
	record.ErrorClass = failure.Other
	record.Error = d.opts.Secrets.CleanError(cause.Error())
	post := outbox.Post{
		To:        last.Conversation,
		Purpose:   chat.Answer,
		InReplyTo: last.ID,
		Text:      d.opts.Secrets.Clean(d.opts.Rules().Language.Say(SaySetAside, i18n.Clip(last.Text, 40))),
		Failure:   string(failure.Other),
	}
	_, err := d.opts.Outbox.Send(post, func(tx *store.Tx) error {
		for _, m := range batch {
			m.State = store.Done
			m.Turn = record.ID
			if err := tx.SetMessage(m); err != nil {
				return err
			}
		}
		return tx.SetTurn(record)
	})
	return err
}

// isRequestReply reports whether m's sender waits for exactly one answer to it.
func (d *Dispatcher) isRequestReply(m store.Message) bool {
	channel := d.opts.Channel(m.Channel)
	return channel != nil && channel.Limits().RequestReply
}
