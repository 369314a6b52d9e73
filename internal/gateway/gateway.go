// Package gateway wires up the way of a message:
//
//	channel → intake → dispatch → outbox
//
// Each step reads its work from the store and leaves its result there, so after
// a crash the same code simply goes on.
package gateway

import (
	"context"
	"log/slog"
	"time"

	"wegate/internal/access"
	"wegate/internal/changes"
	"wegate/internal/chat"
	"wegate/internal/gateway/admission"
	"wegate/internal/gateway/approval"
	"wegate/internal/gateway/attachments"
	"wegate/internal/gateway/commands"
	"wegate/internal/gateway/dispatch"
	"wegate/internal/gateway/intake"
	"wegate/internal/outbox"
	"wegate/internal/store"
	"wegate/internal/turn"
	"wegate/internal/turn/scheduler"
	"wegate/internal/turn/tools"
	"wegate/internal/util/redact"
)

// Options are the parts that a Gateway works with. Its caller owns them.
type Options struct {
	Rules      func() *access.Rules           // those in force now
	Channel    func(name string) chat.Channel // nil if there is none by that name
	Store      *store.Store
	Outbox     *outbox.Outbox
	Scheduler  *scheduler.Scheduler
	Runner     *turn.Runner
	Changes    *changes.Service
	Downloader *attachments.Downloader
	Adviser    dispatch.Adviser
	Admission  *admission.Service
	Jobs       Jobs
	Reminders  Reminders
	Secrets    *redact.Filter
	Log        *slog.Logger
}

// Jobs is what chats ask of jobs.
type Jobs interface {
	intake.Jobs
	commands.Jobs
}

// Reminders is what chats and their agents ask of reminders.
type Reminders interface {
	commands.Reminders
	tools.Reminders
}

// Gateway takes messages from channels to agents, and answers back.
type Gateway struct {
	opts       Options
	intake     *intake.Intake
	dispatcher *dispatch.Dispatcher
}

// New returns a gateway that is ready for messages.
func New(o Options) *Gateway {
	approvals := &approval.Broker{Outbox: o.Outbox, Store: o.Store, Started: time.Now()}
	dispatcher := dispatch.New(dispatch.Options{
		Rules:      o.Rules,
		Channel:    o.Channel,
		Store:      o.Store,
		Outbox:     o.Outbox,
		Scheduler:  o.Scheduler,
		Runner:     o.Runner,
		Changes:    o.Changes,
		Downloader: o.Downloader,
		Approvals:  approvals,
		Adviser:    o.Adviser,
		Reminders:  o.Reminders,
		Secrets:    o.Secrets,
		Log:        o.Log,
	})
	services := commands.Services{
		Admission:  o.Admission,
		Store:      o.Store,
		Scheduler:  o.Scheduler,
		Approvals:  approvals,
		Dispatcher: dispatcher,
		Runner:     o.Runner,
		Changes:    o.Changes,
		Jobs:       o.Jobs,
		Reminders:  o.Reminders,
	}
	in := intake.New(intake.Options{
		Rules:      o.Rules,
		Channel:    o.Channel,
		Store:      o.Store,
		Outbox:     o.Outbox,
		Downloader: o.Downloader,
		Dispatcher: dispatcher,
		Scheduler:  o.Scheduler,
		Briefer:    o.Runner.Briefer(),
		Commands:   services,
		Admission:  o.Admission,
		Jobs:       o.Jobs,
		Secrets:    o.Secrets,
		Log:        o.Log,
	})
	return &Gateway{opts: o, intake: in, dispatcher: dispatcher}
}

// Inbox returns where the channel with this name puts what it receives.
func (g *Gateway) Inbox(channel string) chat.Inbox { return g.intake.Inbox(channel) }

// Warm gets the default project's agent ready for the owner's next message.
func (g *Gateway) Warm() error {
	rules := g.opts.Rules()
	c, known := rules.OwnerChat()
	if !known {
		c = chat.Terminal
	}
	return g.dispatcher.Warm(rules, rules.Caller(c, c))
}

// Recover takes up what the last run left: messages that were not routed, turns
// that were not finished, and answers that were not sent.
func (g *Gateway) Recover() error {
	var open []store.Message
	err := g.opts.Store.Write(func(tx *store.Tx) (err error) {
		open, err = tx.Recover()
		if err != nil {
			return err
		}
		return tx.WithdrawApprovals()
	})
	if err != nil {
		return err
	}
	for _, m := range open {
		if m.State == store.Queued {
			g.opts.Downloader.Fetch(m, g.opts.Rules().MaxAttachment)
			g.dispatcher.Wake(m.Conversation, m.Plan)
		}
	}
	for _, m := range open {
		if m.State == store.Unrouted {
			g.intake.Wake(m.Conversation)
		}
	}
	return g.opts.Outbox.ResumeAll()
}

// CloseTerminal ends what an earlier process left open for the terminal. The
// person there saw it die, and does not expect it to run again.
func (g *Gateway) CloseTerminal() error {
	open, err := g.opts.Store.Unanswered(chat.Terminal)
	if err != nil || open == 0 {
		return err
	}
	return g.opts.Store.Write(func(tx *store.Tx) error { return tx.Abandon(chat.Terminal, time.Now()) })
}

// Close begins no more turns, and lets those in progress finish until ctx ends.
// The rest are paused, and resume at the next start. Meanwhile commands such as
// /yes and /stop still work.
func (g *Gateway) Close(ctx context.Context) {
	g.opts.Scheduler.PauseWaiting()
	cancelPause := context.AfterFunc(ctx, g.opts.Scheduler.PauseAll)
	defer cancelPause()
	g.dispatcher.Close()
	g.intake.Close(ctx)
}
