// Package gateway is the way of a message:
//
//	inbox → admit → route → turn → outbox
//
// Each step reads its work from the store and leaves its result there, so after
// a crash the same code simply goes on. intake.go admits and routes, one
// conversation at a time; dispatch.go runs the turns, one session at a time.
// Chat commands leave at intake, and never wait for a turn.
package gateway

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"wegate/internal/access"
	"wegate/internal/changes"
	"wegate/internal/chat"
	"wegate/internal/gateway/approval"
	"wegate/internal/gateway/attachments"
	"wegate/internal/outbox"
	"wegate/internal/store"
	"wegate/internal/turn"
	"wegate/internal/util/keyqueue"
	"wegate/internal/util/redact"
	"wegate/routing"
)

// Parts are what a Gateway works with. Its caller owns them.
type Parts struct {
	Rules   func() *access.Rules           // those in force now
	Channel func(name string) chat.Channel // nil if there is none by that name
	Store   *store.Store
	Outbox  *outbox.Outbox
	Runner  *turn.Runner
	Changes *changes.Service
	Dock    *attachments.Downloader
	Secrets *redact.Filter
	Log     *slog.Logger

	Jobs      Jobs
	Reminders Reminders
}

// Gateway takes messages from channels to agents, and answers back.
type Gateway struct {
	Parts
	desk     *approval.Broker
	intake   *keyqueue.Queue[chat.Conversation]
	dispatch *keyqueue.Queue[place]
	running  *running
	started  time.Time
	billing  sync.Mutex     // held while a turn may give the reminder
	showing  sync.WaitGroup // the goroutines that show turns in progress
}

// place is a conversation in a project. Its turns run one at a time.
type place struct {
	conversation chat.Conversation
	project      string
}

// afterFault is how long a lane waits when the store has failed it.
const afterFault = 2 * time.Second

// New returns a gateway that is ready for messages.
func New(parts Parts) *Gateway {
	g := &Gateway{Parts: parts, started: time.Now(), desk: &approval.Broker{Outbox: parts.Outbox, Store: parts.Store}}
	g.running = newRunning(func() int { return parts.Rules().MaxTurns })
	g.intake = keyqueue.New(g.takeIn)
	g.dispatch = keyqueue.New(g.runTurns)
	return g
}

// Inbox returns where the channel with this name puts what it receives.
func (g *Gateway) Inbox(channel string) chat.Inbox { return inbox{g, channel} }

type inbox struct {
	*Gateway
	channel string
}

// Receive implements chat.Inbox.
func (in inbox) Receive(_ context.Context, b chat.Batch) error {
	if err := in.Store.Receive(in.channel, b, time.Now()); err != nil {
		return err
	}
	for _, m := range b.Messages {
		in.intake.Wake(m.Conversation)
	}
	return nil
}

// Recall implements chat.Inbox.
func (in inbox) Recall(_ context.Context, c chat.Conversation, id string) (string, bool) {
	q := in.quotedByID(c, id)
	return q.text, q.text != ""
}

// Recover takes up what the last run left: messages that were not routed, turns
// that were not finished, and answers that were not sent.
func (g *Gateway) Recover() error {
	var open []store.Message
	err := g.Store.Write(func(tx *store.Tx) (err error) {
		if open, err = tx.Recover(); err != nil {
			return err
		}
		return tx.WithdrawApprovals()
	})
	if err != nil {
		return err
	}
	for _, m := range open {
		if m.State == store.Queued {
			g.Dock.Fetch(m, g.Rules().MaxAttachment)
			g.dispatch.Wake(place{m.Conversation, m.Plan.Project})
		}
	}
	for _, m := range open {
		if m.State == store.Unrouted {
			g.intake.Wake(m.Conversation)
		}
	}
	return g.Outbox.ResumeAll()
}

// CloseTerminal ends what an earlier process left open for the terminal. The
// person there saw it die, and must not have it run again behind their back.
func (g *Gateway) CloseTerminal() error {
	terminal := chat.Conversation{Channel: routing.Terminal}
	if n, err := g.Store.Unanswered(terminal); err != nil || n == 0 {
		return err
	}
	return g.Store.Write(func(tx *store.Tx) error { return tx.Abandon(terminal, time.Now()) })
}

// Close begins no more turns, and lets those in progress finish until ctx ends.
// The rest are paused, and resume at the next start. Meanwhile commands such as
// /yes and /stop still work.
func (g *Gateway) Close(ctx context.Context) {
	g.running.close()
	defer context.AfterFunc(ctx, g.running.pauseAll)()
	g.dispatch.Stop()
	g.intake.Stop()
	g.showing.Wait()
}
