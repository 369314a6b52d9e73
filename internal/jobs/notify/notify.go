// Package notify takes the report of a run to its targets: chats and webhooks
// through the outbox, and notifier programs from the store.
package notify

import (
	"context"
	"log/slog"
	"slices"

	"wegate/internal/access"
	"wegate/internal/channel"
	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/outbox"
	"wegate/internal/store"
	"wegate/internal/util/keyqueue"
	"wegate/internal/util/markdown"
	"wegate/internal/util/redact"
)

// Options are the parts that a Sender works with.
type Options struct {
	Rules   func() *access.Rules
	Store   *store.Store
	Outbox  *outbox.Outbox
	Secrets *redact.Filter
	Log     *slog.Logger
}

// Sender stores notices, and follows each until it is delivered or given up.
type Sender struct {
	opts  Options
	lanes *keyqueue.Tracked[string] // by target
	ctx   context.Context
	abort context.CancelFunc
}

// New returns a sender. It does nothing until Send or Resume is called.
func New(o Options) *Sender {
	s := &Sender{opts: o}
	s.ctx, s.abort = context.WithCancel(context.Background())
	s.lanes = keyqueue.NewTracked(s.follow)
	return s
}

// Resume takes up the notices that an earlier process left.
func (s *Sender) Resume() error {
	pending, err := s.opts.Store.PendingNotices()
	for _, n := range pending {
		s.lanes.Wake(n.Target)
	}
	return err
}

// Settle waits until each new notice has been tried once, or until ctx ends.
func (s *Sender) Settle(ctx context.Context) { s.lanes.Settle(ctx) }

// Close stops the work. What is left stays stored.
func (s *Sender) Close() {
	s.abort()
	s.lanes.Stop()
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

// Send stores the report, together with also, and starts sending it.
func (s *Sender) Send(report Report, also func(*store.Tx) error) error {
	b := s.newBatch()
	if a := report.Asker; a != nil {
		b.post(store.Notice{Run: report.Run, Target: a.Conversation.String()}, outbox.Post{
			To: a.Conversation, Purpose: chat.Answer, InReplyTo: a.MessageID, Text: report.Answer, Failure: report.Failure, Project: report.Project,
		})
	}
	for _, target := range report.Targets {
		n := store.Notice{Run: report.Run, Text: report.Text, Rank: report.Rank}
		if !slices.Contains(report.Targets, report.Fallback) {
			n.Fallback = report.Fallback.String()
		}
		b.add(n, target, report.Project, report.Throttled)
	}
	return s.commit(b, also)
}

// batch is notices that are stored together.
type batch struct {
	outbox *outbox.Outbox
	log    *slog.Logger
	rules  *access.Rules

	notices    []store.Notice
	posts      []outbox.PreparedPost
	recipients []chat.Conversation
}

func (s *Sender) newBatch() *batch {
	return &batch{outbox: s.opts.Outbox, log: s.opts.Log, rules: s.opts.Rules()}
}

func (b *batch) add(n store.Notice, target config.Target, project string, throttled bool) {
	n.Target = target.String()
	to, err := b.rules.Address(target)
	switch {
	case err == nil && slices.Contains(b.recipients, to):
		return
	case throttled:
		n.State = store.Throttled
	case target.Kind == config.ToNotifier:
		n.State = store.Waiting
		n.Pending = true
	case err != nil:
		n.State = store.Failed
		n.Detail = err.Error()
		n.Pending = n.Fallback != ""
		b.log.Warn("a notice has nowhere to go", "run", n.Run, "target", n.Target, "error", err)
	default:
		n.Pending = true
		b.post(n, outbox.Post{To: to, Purpose: chat.Notice, Text: n.Text, Rank: n.Rank, Project: project})
		return
	}
	b.notices = append(b.notices, n)
}

func (b *batch) post(n store.Notice, p outbox.Post) {
	if channel.TraitsOf(p.To).Messenger { // a program or a terminal gets it unchanged
		p.Text, _ = markdown.Readable(p.Text, nil)
	}
	prepared := b.outbox.Prepare(p)
	n.Post = prepared.Post
	b.notices = append(b.notices, n)
	b.posts = append(b.posts, prepared)
	b.recipients = append(b.recipients, p.To)
}

// commit stores a batch together with also, and starts following its notices.
func (s *Sender) commit(b *batch, also func(*store.Tx) error) error {
	err := s.opts.Outbox.Commit(func(tx *store.Tx) error {
		if err := also(tx); err != nil {
			return err
		}
		for _, n := range b.notices {
			if err := tx.SetNotice(n); err != nil {
				return err
			}
		}
		return nil
	}, b.posts...)
	if err != nil {
		for _, post := range b.posts {
			s.opts.Outbox.Discard(post)
		}
		return err
	}
	for _, n := range b.notices {
		if n.Pending {
			s.lanes.Wake(n.Target)
		}
	}
	return nil
}
