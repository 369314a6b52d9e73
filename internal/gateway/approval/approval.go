// Package approval asks the owner, in chat, whether an agent may do something.
package approval

import (
	"context"
	"crypto/rand"
	"errors"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"wegate/internal/agent"
	"wegate/internal/chat"
	"wegate/internal/outbox"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

// Broker holds the requests that wait for an answer. They end with their turn,
// so they are not stored.
type Broker struct {
	Outbox *outbox.Outbox
	Store  *store.Store

	mu      sync.Mutex
	pending []*pending
}

type pending struct {
	in      chat.Conversation
	ticket  string
	since   time.Time
	verdict chan bool
}

// Request is one question to the owner.
type Request struct {
	Message  chat.Message // whose turn asks
	Project  string
	Call     agent.ToolCall
	Timeout  time.Duration
	Language i18n.Language
}

// ErrNoAnswer means that the owner stayed silent, which denies.
var ErrNoAnswer = errors.New("no answer in time")

// Ask puts the request to the conversation and waits for the verdict.
func (b *Broker) Ask(ctx context.Context, r Request) (bool, error) {
	p := b.open(r.Message.Conversation)
	defer b.close(p)
	post, err := b.Outbox.Send(outbox.Post{
		To: p.in, Purpose: chat.Approval, InReplyTo: r.Message.ID, Ticket: p.ticket, Project: r.Project,
		Text: r.Language.Say(sayAsk, r.Project, Describe(r.Language, r.Call), p.ticket, int(r.Timeout.Seconds())),
	}, nil)
	if err != nil {
		return false, err
	}
	defer b.Store.WriteLater(func(tx *store.Tx) error { return tx.Withdraw(post) })
	select {
	case allowed := <-p.verdict:
		return allowed, nil
	case <-time.After(r.Timeout):
		return false, ErrNoAnswer
	case <-ctx.Done():
		return false, ctx.Err()
	}
}

func (b *Broker) open(c chat.Conversation) *pending {
	b.mu.Lock()
	defer b.mu.Unlock()
	p := &pending{in: c, since: time.Now(), verdict: make(chan bool, 1)}
	// Random, so that a button from before a restart does not fit a new request.
	for p.ticket == "" || slices.ContainsFunc(b.pending, func(q *pending) bool { return q.ticket == p.ticket }) {
		n, _ := rand.Int(rand.Reader, big.NewInt(9000)) // never fails
		p.ticket = strconv.FormatInt(1000+n.Int64(), 10)
	}
	b.pending = append(b.pending, p)
	return p
}

func (b *Broker) close(p *pending) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.pending = slices.DeleteFunc(b.pending, func(q *pending) bool { return q == p })
}

// clockSlack allows for a channel's clock that is behind, or in whole seconds.
const clockSlack = 30 * time.Second

// Pending lists the tickets that m can answer: those of its conversation that
// were open when it was sent.
func (b *Broker) Pending(m chat.Message) (tickets []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, p := range b.pending {
		if p.in == m.Conversation && m.SentAt.After(p.since.Add(-clockSlack)) {
			tickets = append(tickets, p.ticket)
		}
	}
	return tickets
}

// IsOpen reports whether a ticket of c waits for its verdict.
func (b *Broker) IsOpen(c chat.Conversation, ticket string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.ContainsFunc(b.pending, func(p *pending) bool { return p.in == c && p.ticket == ticket })
}

// Answer gives the verdict on a ticket of c. It reports whether one was open.
// The caller has checked that the owner is speaking.
func (b *Broker) Answer(c chat.Conversation, ticket string, allow bool) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	for i, p := range b.pending {
		if p.in == c && p.ticket == ticket {
			p.verdict <- allow
			b.pending = slices.Delete(b.pending, i, i+1)
			return true
		}
	}
	return false
}

// Verdict reads a plain yes or no, such as 好 or 不要.
func Verdict(text string) (allow, ok bool) {
	switch strings.ToLower(strings.Trim(text, " \t\n。.!！~～")) {
	case "好", "好的", "可以", "允许", "同意", "行", "是", "y", "yes", "ok":
		return true, true
	case "不要", "不", "不行", "不可以", "不允许", "拒绝", "否", "n", "no":
		return false, true
	}
	return false, false
}

// Describe shows exactly what a call would do, in a block that its own text
// cannot break out of.
func Describe(lang i18n.Language, c agent.ToolCall) string {
	verb, detail := sayUseTool, c.String()
	switch {
	case c.Command != "":
		verb = sayRun
	case c.Kind == agent.Edit:
		verb = sayEdit
	case c.Kind == agent.Read:
		verb = sayRead
	}
	if c.Command == "" && len(c.Paths) > 0 {
		detail = strings.Join(c.Paths, "\n")
	}
	fence := "```"
	for strings.Contains(detail, fence) {
		fence += "`"
	}
	return lang.Say(verb) + "\n" + fence + "\n" + detail + "\n" + fence
}
