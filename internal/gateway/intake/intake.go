// Package intake takes each conversation's messages in their order of arrival.
// It admits the sender, answers chat commands, pairs media with their captions,
// and queues the rest for a project. Explain is its dry run.
package intake

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"wegate/internal/access"
	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/gateway/admission"
	"wegate/internal/gateway/attachments"
	"wegate/internal/gateway/commands"
	"wegate/internal/gateway/dispatch"
	"wegate/internal/outbox"
	"wegate/internal/store"
	"wegate/internal/turn"
	"wegate/internal/turn/scheduler"
	"wegate/internal/util/keyqueue"
	"wegate/internal/util/redact"
)

const (
	// afterFault is how long a conversation waits when the store has failed it.
	afterFault = 2 * time.Second
	// MaxRestarts is how many starts of wegate may find a message unrouted before
	// it is taken for the cause, and set aside.
	MaxRestarts = 5
)

// Options are the parts that an Intake works with. Its caller owns them.
type Options struct {
	Rules      func() *access.Rules           // those in force now
	Channel    func(name string) chat.Channel // nil if there is none by that name
	Store      *store.Store
	Outbox     *outbox.Outbox
	Downloader *attachments.Downloader
	Dispatcher *dispatch.Dispatcher
	Scheduler  *scheduler.Scheduler
	Briefer    *turn.Briefer
	Commands   commands.Services
	Admission  *admission.Service
	Jobs       Jobs
	Secrets    *redact.Filter
	Log        *slog.Logger
}

// Jobs stores a run together with also. The run's result will answer m.
type Jobs interface {
	StartOnMessage(job *config.Job, m chat.Message, also func(*store.Tx) error) error
	RetryForMessage(runs []int64, m chat.Message, also func(*store.Tx) error) error
	StartByName(job *config.Job, payload string, m chat.Message, also func(*store.Tx) error) error
}

// Intake takes in the messages of every conversation.
type Intake struct {
	opts    Options
	decider decider
	queue   *keyqueue.Queue[chat.Conversation]
	tasks   *tasks
	started time.Time
}

// New returns an intake that is ready for messages.
func New(opts Options) *Intake {
	in := &Intake{opts: opts, tasks: newTasks(), started: time.Now()}
	in.decider = decider{
		store:    opts.Store,
		quotes:   quoteFinder{store: opts.Store, flush: opts.Outbox.Flush},
		briefer:  opts.Briefer,
		services: opts.Commands,
	}
	in.queue = keyqueue.New(in.processInbox)
	return in
}

// Wake takes c's unrouted messages.
func (in *Intake) Wake(c chat.Conversation) { in.queue.Wake(c) }

// Close takes no more messages. It waits for commands in progress until ctx ends.
func (in *Intake) Close(ctx context.Context) {
	in.queue.Stop()
	in.tasks.close(ctx)
}

// Inbox returns where the channel with this name puts what it receives.
func (in *Intake) Inbox(channel string) chat.Inbox {
	return inbox{channel: channel, store: in.opts.Store, quotes: in.decider.quotes, wake: in.Wake, giveRoom: in.opts.Commands.Changes.GiveRoom}
}

type inbox struct {
	channel string
	store   *store.Store
	quotes  quoteFinder
	wake    func(chat.Conversation)
	// giveRoom frees what it can, in case the store has failed on a full disk.
	giveRoom func()
}

// Receive implements chat.Inbox.
func (i inbox) Receive(_ context.Context, b chat.Batch) error {
	if err := i.store.Receive(i.channel, b, time.Now()); err != nil {
		i.giveRoom()
		return err
	}
	for _, m := range b.Messages {
		i.wake(m.Conversation)
	}
	return nil
}

// Recall implements chat.Inbox.
func (i inbox) Recall(_ context.Context, c chat.Conversation, id string) (string, bool) {
	q := i.quotes.byID(c, id)
	return q.text, q.text != ""
}

// processInbox takes a conversation's unrouted messages.
func (in *Intake) processInbox(c chat.Conversation) time.Duration {
	// c has written, so held sends may go. That comes last, so that /more still sees them waiting.
	defer in.opts.Outbox.Resume(c)
	again, err := in.takeAll(c)
	if err != nil {
		in.opts.Log.Error("messages wait, because the store has failed", "conversation", c, "error", err)
		in.opts.Commands.Changes.GiveRoom()
		return afterFault
	}
	return again
}

// takeAll returns how soon the wait of any media for a caption will be over.
func (in *Intake) takeAll(c chat.Conversation) (again time.Duration, err error) {
	messages, err := in.opts.Store.OpenMessages(c, store.Unrouted)
	if err != nil || len(messages) == 0 {
		return 0, err
	}
	restarted := messages[0].Restarts > 0
	if messages[0].Restarts >= MaxRestarts {
		if err := in.quarantine(in.incoming(messages[0]), errors.New("wegate stopped each time it met the message")); err != nil {
			return 0, err
		}
		messages = messages[1:]
	}
	waiting := &captions{wait: in.opts.Rules().WeChat.CaptionWait}
	for _, m := range messages {
		if err := in.routeUncaptioned(waiting.overdueAt(m.SentAt)); err != nil {
			return 0, err
		}
		if err := in.guard(in.incoming(m), func(m *incoming) error { return in.take(m, waiting) }); err != nil {
			return 0, err
		}
	}
	if err := in.joinWaitingMedia(waiting); err != nil {
		return 0, err
	}
	overdue, again := waiting.overdueNow(in.listeningSince)
	if err := in.routeUncaptioned(overdue); err != nil {
		return 0, err
	}
	if again == 0 || !restarted {
		return again, nil
	}
	// What is left waits for a caption, so it is not what brought wegate down.
	return again, in.opts.Store.Write(func(tx *store.Tx) error { return tx.ClearRestarts(c) })
}

func (in *Intake) incoming(m store.Message) *incoming {
	channel := in.opts.Channel(m.Channel)
	return newIncoming(in.opts.Rules(), m, channel != nil && channel.Limits().RequestReply)
}

// guard runs a step on a message, so that a panic fails only that message. Its
// error is the store's.
func (in *Intake) guard(m *incoming, step func(*incoming) error) error {
	err := catchPanic(func() error { return step(m) })
	if errors.Is(err, errPanicked) || errors.Is(err, store.ErrPanicked) {
		return in.quarantine(m, err)
	}
	return err
}

var errPanicked = errors.New("panic")

func catchPanic(step func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("%w: %v\n%s", errPanicked, p, debug.Stack())
		}
	}()
	return step()
}

// routeUncaptioned queues media for which no caption came.
func (in *Intake) routeUncaptioned(groups [][]store.Message) error {
	for _, media := range groups {
		if err := in.guard(in.incomingMedia(media), in.queueUncaptioned); err != nil {
			return err
		}
	}
	return nil
}

// take deals with one message.
func (in *Intake) take(m *incoming, waiting *captions) error {
	if m.isFromStranger() {
		return in.rejectStranger(m)
	}
	in.opts.Downloader.Fetch(m.Message, m.rules.MaxAttachment)
	if m.awaitsCaption() {
		waiting.add(m.Message)
		return nil
	}
	outcome, ready, err := in.outcomeOf(m)
	if err != nil {
		in.tasks.forget(m.Row) // so that it is tried again
		return err
	}
	if !ready {
		return nil
	}
	if outcome.Turn != nil && len(outcome.Turn.Plan.Repeats) == 0 && m.Card == nil { // a card is no caption
		m.media = waiting.claim(m.Sender)
	}
	if err := in.apply(m, outcome); err != nil {
		return err
	}
	in.tasks.forget(m.Row)
	return nil
}

// outcomeOf decides what becomes of a message. Whatever may wait for a folder
// runs as a task. If that is slow, the outcome is not ready: later messages go
// ahead, and the task wakes the conversation when it has ended.
func (in *Intake) outcomeOf(m *incoming) (outcome commands.Outcome, ready bool, err error) {
	if running := in.tasks.find(m.Row); running != nil {
		return running.result()
	}
	call, isCommand := in.decider.commandIn(m)
	if !isCommand {
		outcome = withoutCommand(m)
		outcome.Notice = commands.Reminder(in.decider.request(m))
		return outcome, true, nil
	}
	if call.Yields() { // finding out whether it does reads the project's folder
		outcome.Work = func(context.Context) (commands.Outcome, error) { return in.decider.runCommand(m, call) }
	} else {
		outcome, err = in.decider.runCommand(m, call)
	}
	if err != nil || outcome.Work == nil {
		return outcome, true, err
	}
	return in.tasks.start(m.Row, outcome, func() { in.Wake(m.Conversation) }).result()
}
