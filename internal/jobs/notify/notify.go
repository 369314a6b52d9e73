// Package notify takes the news of a run to its targets: chats and webhooks
// through the outbox, and notifier programs from the store.
package notify

import (
	"context"
	"log/slog"
	"slices"

	"wegate/internal/access"
	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/outbox"
	"wegate/internal/store"
	"wegate/internal/util/keyqueue"
	"wegate/internal/util/markdown"
	"wegate/internal/util/redact"
	"wegate/routing"
)

// Options are the parts that a Courier works with.
type Options struct {
	Rules   func() *access.Rules
	Store   *store.Store
	Outbox  *outbox.Outbox
	Secrets *redact.Filter
	Log     *slog.Logger
}

// Sender stores notices, and sees each through to its end.
type Sender struct {
	Options
	lanes *keyqueue.Tracked[string] // by target
	ctx   context.Context
	abort context.CancelFunc
}

// New returns a courier. It does nothing until it is given news, or resumed.
func New(o Options) *Sender {
	c := &Sender{Options: o}
	c.ctx, c.abort = context.WithCancel(context.Background())
	c.lanes = keyqueue.NewTracked(c.follow)
	return c
}

// Resume takes up the notices that an earlier process left.
func (c *Sender) Resume() error {
	pending, err := c.Store.PendingNotices()
	for _, n := range pending {
		c.lanes.Wake(n.Target)
	}
	return err
}

// Settle waits until each new notice has been tried once, or until ctx ends.
func (c *Sender) Settle(ctx context.Context) { c.lanes.Settle(ctx) }

// Close stops the work. What is left stays stored.
func (c *Sender) Close() {
	c.abort()
	c.lanes.Stop()
}

// Report is what there is to tell of one run.
type Report struct {
	Run     int64
	Project string // where a message that quotes it goes
	Text    string
	Rank    store.Rank

	Targets  []config.Target
	Fallback config.Target // zero if there is none
	// Throttled records the notices for Targets without sending them.
	Throttled bool

	// Asker, if not nil, gets Answer as the answer to their message, and no notice.
	Asker   *store.Asker
	Answer  string
	Failure string // as in chat.Outgoing
}

// Send stores the news, together with also, and starts sending it.
func (c *Sender) Send(news Report, also func(*store.Tx) error) error {
	b := batch{Sender: c, rules: c.Rules()}
	if a := news.Asker; a != nil {
		b.post(store.Notice{Run: news.Run, Target: a.Conversation.String()}, outbox.Post{
			To: a.Conversation, Purpose: chat.Answer, InReplyTo: a.MessageID, Text: news.Answer, Failure: news.Failure, Project: news.Project,
		})
	}
	for _, target := range news.Targets {
		n := store.Notice{Run: news.Run, Text: news.Text, Rank: news.Rank}
		if !slices.Contains(news.Targets, news.Fallback) {
			n.Fallback = news.Fallback.String()
		}
		b.add(n, target, news.Project, news.Throttled)
	}
	return b.commit(also)
}

// batch is notices that are stored together.
type batch struct {
	*Sender
	rules   *access.Rules
	notices []store.Notice
	parcels []outbox.PreparedPost
	told    []chat.Conversation
}

func (b *batch) add(n store.Notice, target config.Target, project string, throttled bool) {
	n.Target = target.String()
	to, err := b.rules.Address(target)
	switch {
	case err == nil && slices.Contains(b.told, to):
		return
	case throttled:
		n.State = store.Throttled
	case target.Kind == config.ToNotifier:
		n.State, n.Pending = store.Waiting, true
	case err != nil:
		n.State, n.Detail, n.Pending = store.Failed, err.Error(), n.Fallback != ""
		b.Log.Warn("a notice has nowhere to go", "run", n.Run, "target", n.Target, "error", err)
	default:
		n.Pending = true
		b.post(n, outbox.Post{To: to, Purpose: chat.Notice, Text: n.Text, Rank: n.Rank, Project: project})
		return
	}
	b.notices = append(b.notices, n)
}

func (b *batch) post(n store.Notice, p outbox.Post) {
	if p.To.Channel == routing.WeChat || p.To.Channel == routing.WeCom { // a program or a terminal gets it unchanged
		p.Text, _ = markdown.Readable(p.Text, nil)
	}
	parcel := b.Outbox.Prepare(p)
	n.Post = parcel.Post
	b.notices, b.parcels, b.told = append(b.notices, n), append(b.parcels, parcel), append(b.told, p.To)
}

func (b *batch) commit(also func(*store.Tx) error) error {
	err := b.Outbox.Commit(func(tx *store.Tx) error {
		if err := also(tx); err != nil {
			return err
		}
		for _, n := range b.notices {
			if err := tx.SetNotice(n); err != nil {
				return err
			}
		}
		return nil
	}, b.parcels...)
	if err != nil {
		for _, parcel := range b.parcels {
			b.Outbox.Discard(parcel)
		}
		return err
	}
	for _, n := range b.notices {
		if n.Pending {
			b.lanes.Wake(n.Target)
		}
	}
	return nil
}
