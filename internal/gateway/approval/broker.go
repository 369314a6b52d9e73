// Package approval puts an agent's requests, plans and questions to the owner in
// chat, and waits for the answer.
package approval

import (
	"crypto/rand"
	"errors"
	"math/big"
	"slices"
	"strconv"
	"sync"
	"time"

	"wegate/internal/agent"
	"wegate/internal/chat"
	"wegate/internal/outbox"
	"wegate/internal/store"
)

const (
	// clockSlack allows for a channel's clock that is behind, or in whole seconds.
	clockSlack = 30 * time.Second
	// lateAnswerTime is how long after a request has expired a yes is taken to mean it.
	lateAnswerTime = time.Hour
)

// ErrNoAnswer means that the owner stayed silent, which agrees to nothing.
var ErrNoAnswer = errors.New("no answer in time")

// Broker holds the requests that wait for an answer. They end with their turn,
// so they are not stored.
type Broker struct {
	Outbox *outbox.Outbox
	Store  *store.Store
	// Started is when this run of wegate began. Words from before were meant for
	// a request of an earlier run.
	Started time.Time

	mu      sync.Mutex
	pending []*pending
	expired map[chat.Conversation]time.Time // when its last request for approval ran out
}

// Request is something that waits for the owner.
type Request struct {
	Ticket  string
	Project string
	Since   time.Time
	// Question is the plan or question. It is nil for a request for approval.
	Question *agent.Question
}

// Reply is the owner's answer to a Request.
type Reply struct {
	Verdict Verdict
	Words   string // as they were typed
}

type pending struct {
	Request
	in    chat.Conversation
	reply chan Reply
}

func (b *Broker) open(c chat.Conversation, r Request) *pending {
	b.mu.Lock()
	defer b.mu.Unlock()
	r.Since = time.Now()
	p := &pending{Request: r, in: c, reply: make(chan Reply, 1)}
	// Random, so that a button from before a restart does not fit a new request.
	for p.Ticket == "" || slices.ContainsFunc(b.pending, func(q *pending) bool { return q.Ticket == p.Ticket }) {
		n, _ := rand.Int(rand.Reader, big.NewInt(9000)) // never fails
		p.Ticket = strconv.FormatInt(1000+n.Int64(), 10)
	}
	b.pending = append(b.pending, p)
	return p
}

func (b *Broker) close(p *pending) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.pending = slices.DeleteFunc(b.pending, func(q *pending) bool { return q == p })
}

// Open lists c's requests, oldest first.
func (b *Broker) Open(c chat.Conversation) []Request {
	return b.list(func(p *pending) bool { return p.in == c })
}

// Pending lists the requests that m can answer without naming a ticket: those of
// its conversation that were open when it was sent, unless one has yet to be shown.
func (b *Broker) Pending(m chat.Message) []Request {
	open := b.list(func(p *pending) bool { return p.in == m.Conversation && m.SentAt.After(p.Since.Add(-clockSlack)) })
	if len(open) == 0 || m.SentAt.Before(b.Started.Truncate(time.Second)) {
		return nil
	}
	waiting, err := b.Store.WaitingSends(m.Conversation)
	if err != nil || slices.ContainsFunc(waiting, func(s store.Send) bool { return s.Purpose == chat.Approval && outbox.Withheld(s) }) {
		return nil
	}
	return open
}

func (b *Broker) list(wanted func(*pending) bool) (requests []Request) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, p := range b.pending {
		if wanted(p) {
			requests = append(requests, p.Request)
		}
	}
	return requests
}

// Answer gives the reply to a ticket of c. It reports whether one was open.
// The caller has checked that the owner is speaking.
func (b *Broker) Answer(c chat.Conversation, ticket string, reply Reply) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	for i, p := range b.pending {
		if p.in == c && p.Ticket == ticket {
			p.reply <- reply
			b.pending = slices.Delete(b.pending, i, i+1)
			delete(b.expired, c)
			return true
		}
	}
	return false
}

func (b *Broker) noteExpired(c chat.Conversation) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.expired == nil {
		b.expired = map[chat.Conversation]time.Time{}
	}
	b.expired[c] = time.Now()
}

// JustExpired reports whether a request for approval ran out a short while ago, with
// nothing from c since.
func (b *Broker) JustExpired(c chat.Conversation) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	at, ok := b.expired[c]
	return ok && time.Since(at) < lateAnswerTime
}

// ForgetExpired notes that c has moved on from a request that ran out.
func (b *Broker) ForgetExpired(c chat.Conversation) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.expired, c)
}
