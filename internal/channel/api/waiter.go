package api

import (
	"context"
	"fmt"
	"sync/atomic"

	"wegate/internal/chat"
)

// waiter is a request that waits for its answer. Handing it something never
// blocks, since the answer may come while the request is still in Receive.
type waiter struct {
	conversation chat.Conversation
	request      context.Context
	answer       chan chat.Outgoing
	draft        atomic.Pointer[string] // the newest
	drafted      chan struct{}
}

func (c *Channel) await(request context.Context, m chat.Message) *waiter {
	w := &waiter{conversation: m.Conversation, request: request, answer: make(chan chat.Outgoing, 1), drafted: make(chan struct{}, 1)}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.waiters[m.ID] = w
	return w
}

func (c *Channel) waiter(id string) *waiter {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.waiters[id]
}

// forget reports whether the message still had a waiter.
func (c *Channel) forget(id string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, waiting := c.waiters[id]
	delete(c.waiters, id)
	return waiting
}

// Send implements chat.Channel.
func (c *Channel) Send(_ context.Context, out chat.Outgoing) (chat.Delivery, error) {
	isAnswer := out.Purpose == chat.Answer && out.Path == ""
	if isAnswer {
		c.uploads.drop(out.InReplyTo)
	}
	w := c.waiter(out.InReplyTo)
	switch {
	case w == nil || w.conversation != out.To || w.request.Err() != nil:
		return chat.Delivery{}, chat.ErrHungUp
	case !isAnswer:
		return chat.Delivery{}, fmt.Errorf("%w: an API request takes one answer, in text", chat.ErrRejected)
	case !c.forget(out.InReplyTo):
		return chat.Delivery{}, chat.ErrHungUp
	}
	w.answer <- out
	return chat.Delivery{}, nil
}

// Working implements chat.Presenter.
func (c *Channel) Working(ctx context.Context, m chat.Message, drafts <-chan string) {
	w := c.waiter(m.ID)
	for {
		select {
		case <-ctx.Done():
			return
		case draft, open := <-drafts:
			if !open {
				drafts = nil
			} else if w != nil {
				w.offer(draft)
			}
		}
	}
}

func (w *waiter) offer(draft string) {
	w.draft.Store(&draft)
	select {
	case w.drafted <- struct{}{}:
	default: // it has yet to see the last one
	}
}
