// Package terminal is the channel behind `wegate chat`.
package terminal

import (
	"context"
	"crypto/rand"
	"sync"
	"time"

	"wegate/internal/chat"
	"wegate/routing"
)

// Channel carries messages whose sender waits in Say.
type Channel struct {
	ready chan struct{} // closed once in is set
	in    chat.Inbox

	mu      sync.Mutex
	waiting map[string]*waiter // by message id
}

type waiter struct {
	replies chan chat.Outgoing
	gone    chan struct{}
}

// New returns the channel.
func New() *Channel { return &Channel{ready: make(chan struct{}), waiting: map[string]*waiter{}} }

// Name implements chat.Channel.
func (*Channel) Name() string { return string(routing.Terminal) }

// Limits implements chat.Channel.
func (*Channel) Limits() chat.Limits { return chat.Limits{RequestReply: true, NoFiles: true} }

// Health implements chat.Channel.
func (c *Channel) Health() chat.Health {
	select {
	case <-c.ready:
		return chat.Health{State: chat.Connected}
	default:
		return chat.Health{State: chat.Connecting}
	}
}

// Run implements chat.Channel. It may be called only once.
func (c *Channel) Run(ctx context.Context, in chat.Inbox) error {
	c.in = in
	close(c.ready)
	<-ctx.Done()
	return nil
}

// Say sends a message, and passes on each request for approval and then the answer.
func (c *Channel) Say(ctx context.Context, text string, show func(chat.Outgoing) error) error {
	select {
	case <-c.ready:
	case <-ctx.Done():
		return ctx.Err()
	}
	me := chat.Conversation{Channel: routing.Terminal}
	m := chat.Message{ID: rand.Text(), Conversation: me, Sender: me, SentAt: time.Now(), Text: text}
	w := &waiter{replies: make(chan chat.Outgoing), gone: make(chan struct{})}
	c.mu.Lock()
	c.waiting[m.ID] = w
	c.mu.Unlock()
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.waiting, m.ID)
		close(w.gone)
	}()
	if err := c.in.Receive(ctx, chat.Batch{Messages: []chat.Message{m}}); err != nil {
		return err
	}
	for {
		select {
		case out := <-w.replies:
			if err := show(out); err != nil || out.Purpose == chat.Answer {
				return err
			}
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Send implements chat.Channel.
func (c *Channel) Send(ctx context.Context, out chat.Outgoing) (chat.Delivery, error) {
	c.mu.Lock()
	w := c.waiting[out.InReplyTo]
	c.mu.Unlock()
	if w == nil {
		return chat.Delivery{}, chat.ErrHungUp
	}
	select {
	case w.replies <- out:
		return chat.Delivery{}, nil
	case <-w.gone:
		return chat.Delivery{}, chat.ErrHungUp
	case <-ctx.Done():
		return chat.Delivery{}, ctx.Err()
	}
}
