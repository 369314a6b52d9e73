// Package outbox sends what wegate has to say. Everything is stored before it
// is sent, goes out in order within each conversation, and is retried under the
// same id until the channel takes it.
package outbox

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"wegate/internal/chat"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
	"wegate/internal/util/keyqueue"
)

// Options are the parts that an Outbox works with.
type Options struct {
	Store *store.Store
	// Channel returns the channel that serves c, or nil if there is none now.
	// heardOn names the one through which c last wrote, if it has.
	Channel  func(c chat.Conversation, heardOn string) chat.Channel
	Spool    string // a folder for copies of the files that wait
	Language func() i18n.Language
	Log      *slog.Logger
	// Sent, if set, is told of each send that a channel has taken.
	Sent func(channel string, confirmed bool)
}

// Outbox is the one way out for every channel.
type Outbox struct {
	opts    Options
	workers *keyqueue.Queue[chat.Conversation]
	ctx     context.Context // ends the sends in flight
	abort   context.CancelFunc

	mu     sync.Mutex
	queues map[chat.Conversation]*queue // only those for which something may wait
}

// queue is what is remembered of a conversation between passes.
type queue struct {
	failingSince time.Time       // zero unless its last try met a passing fault
	flushers     []chan struct{} // closed when nothing more can be done for now
	inPass       bool
	resumed      bool // the user has written during the pass
}

// New returns an outbox. It sends nothing until it is woken.
func New(opts Options) *Outbox {
	o := &Outbox{opts: opts, queues: map[chat.Conversation]*queue{}}
	o.ctx, o.abort = context.WithCancel(context.Background())
	o.workers = keyqueue.New(o.pass)
	return o
}

// Close stops sending. What has not gone out stays stored.
func (o *Outbox) Close() {
	o.abort()
	o.workers.Stop()
}

// Send stores a post, synced, and starts sending it. If also is not nil, it
// commits together with the post.
func (o *Outbox) Send(p Post, also func(*store.Tx) error) (post string, err error) {
	prepared := o.Prepare(p)
	return prepared.Post, o.Commit(also, prepared)
}

// Commit is Send for posts that are already prepared.
func (o *Outbox) Commit(also func(*store.Tx) error, posts ...PreparedPost) error {
	err := o.opts.Store.Commit(func(tx *store.Tx) error {
		for _, p := range posts {
			if err := tx.Enqueue(p.sends); err != nil {
				return err
			}
		}
		if also == nil {
			return nil
		}
		return also(tx)
	})
	for _, p := range posts {
		if err == nil && len(p.sends) > 0 {
			o.workers.Wake(p.sends[0].To)
		}
	}
	return err
}

// Resume tries again to send what waits for c, because c has written.
func (o *Outbox) Resume(c chat.Conversation) {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch q := o.queues[c]; {
	case q == nil: // nothing waits
	case q.inPass:
		q.resumed = true
	default:
		o.workers.Wake(c)
	}
}

// ResumeAll tries again for every conversation, after a start or a new login.
func (o *Outbox) ResumeAll() error {
	waiting, err := o.opts.Store.WaitingConversations()
	for _, c := range waiting {
		o.workers.Wake(c)
	}
	return err
}

// Flush waits until all that is stored for c has gone out or cannot go now, or
// until ctx ends. It waits through pacing and passing faults.
func (o *Outbox) Flush(ctx context.Context, c chat.Conversation) {
	done := make(chan struct{})
	o.update(c, func(q *queue) { q.flushers = append(q.flushers, done) })
	o.workers.Wake(c)
	select {
	case <-done:
	case <-ctx.Done():
	case <-o.ctx.Done():
	}
}

// FlushAll is Flush for every conversation that this process has sent to.
func (o *Outbox) FlushAll(ctx context.Context) {
	waiting, _ := o.opts.Store.WaitingConversations() // on a fault they stay stored
	var wg sync.WaitGroup
	for _, c := range waiting {
		if o.workers.Active(c) {
			wg.Go(func() { o.Flush(ctx, c) })
		}
	}
	wg.Wait()
}

func (o *Outbox) update(c chat.Conversation, change func(*queue)) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.queues[c] == nil {
		o.queues[c] = &queue{}
	}
	change(o.queues[c])
}

// pass sends what it can to c, and releases those who asked
// for a flush before it began.
func (o *Outbox) pass(c chat.Conversation) time.Duration {
	var asked int
	o.update(c, func(q *queue) {
		asked = len(q.flushers)
		q.inPass = true
		q.resumed = false
	})
	rest := o.drain(c)
	o.update(c, func(q *queue) {
		q.inPass = false
		if q.resumed && !rest.empty {
			o.workers.Wake(c)
		}
		if rest.soon {
			return
		}
		for _, done := range q.flushers[:asked] {
			close(done)
		}
		q.flushers = q.flushers[asked:]
		if rest.empty && len(q.flushers) == 0 {
			delete(o.queues, c)
		}
	})
	return rest.again
}
