package approval

import (
	"context"
	"errors"
	"sync"
	"time"

	"wegate/internal/agent"
	"wegate/internal/chat"
	"wegate/internal/outbox"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

// Turn asks on behalf of one turn, and remembers what that has been allowed.
type Turn struct {
	Broker   *Broker
	Message  chat.Message // that the turn answers
	Project  string
	Timeout  time.Duration
	Language i18n.Language
	// GrantsPower reports whether a call must be asked about although all are allowed.
	GrantsPower func(agent.ToolCall) bool

	mu       sync.Mutex
	all      chan struct{}   // closed once the owner has allowed the rest of the turn
	commands map[string]bool // those that have been allowed
}

// allowedAll returns a channel that is closed once the rest of the turn is allowed.
func (t *Turn) allowedAll() chan struct{} {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.all == nil {
		t.all = make(chan struct{})
	}
	return t.all
}

func (t *Turn) allowAll() {
	all := t.allowedAll()
	t.mu.Lock()
	defer t.mu.Unlock()
	if !isClosed(all) {
		close(all)
	}
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// wait sends the text that compose makes, and waits for the reply. If moot is closed
// first, that counts as a yes.
func (t *Turn) wait(ctx context.Context, q *agent.Question, moot <-chan struct{}, compose func(ticket, timeLeft string) string) (Reply, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, t.Timeout, ErrNoAnswer)
	defer cancel()
	deadline, _ := ctx.Deadline() // the agent or the turn may end the wait sooner

	b := t.Broker
	p := b.open(t.Message.Conversation, Request{Project: t.Project, Question: q})
	defer b.close(p)
	post := outbox.Post{
		To: p.in, Purpose: chat.Approval, InReplyTo: t.Message.ID, Project: t.Project,
		Text: compose(p.Ticket, t.Language.Duration(time.Until(deadline))),
	}
	if q == nil || q.Plan { // a question has no buttons for yes and no
		post.Ticket = p.Ticket
	}
	sent, err := b.Outbox.Send(post, nil)
	if err != nil {
		return Reply{}, err
	}
	defer b.Store.WriteLater(func(tx *store.Tx) error { return tx.Withdraw(sent) })

	select {
	case reply := <-p.reply:
		if reply.Verdict == YesToAll && (q == nil || q.Plan) {
			t.allowAll()
		}
		return reply, nil
	case <-moot:
		return Reply{Verdict: Yes}, nil
	case <-ctx.Done():
	}
	if !errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return Reply{}, ctx.Err()
	}
	if q == nil {
		b.noteExpired(p.in)
	}
	return Reply{}, ErrNoAnswer
}
