package api

import (
	"context"
	"fmt"
	"sync"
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

// waiters are the requests that wait. The zero value has none.
type waiters struct {
	mu   sync.Mutex
	byID map[string]*waiter // by message id
}

func (ws *waiters) add(request context.Context, m chat.Message) *waiter {
	w := &waiter{conversation: m.Conversation, request: request, answer: make(chan chat.Outgoing, 1), drafted: make(chan struct{}, 1)}
	ws.mu.Lock()
	defer ws.mu.Unlock()
	if ws.byID == nil {
		ws.byID = map[string]*waiter{}
	}
	ws.byID[m.ID] = w
	return w
}

func (ws *waiters) find(id string) *waiter {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	return ws.byID[id]
}

// forget reports whether the message still had a waiter.
func (ws *waiters) forget(id string) bool {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	_, waiting := ws.byID[id]
	delete(ws.byID, id)
	return waiting
}

// Send implements chat.Channel.
func (c *Channel) Send(_ context.Context, out chat.Outgoing) (chat.Delivery, error) {
	isAnswer := out.Purpose == chat.Answer && out.Path == ""
	if isAnswer {
		c.uploads.drop(out.InReplyTo)
	}
	w := c.waiters.find(out.InReplyTo)
	switch {
	case w == nil || w.conversation != out.To || w.request.Err() != nil:
		return chat.Delivery{}, chat.ErrHungUp
	case !isAnswer:
		return chat.Delivery{}, fmt.Errorf("%w: an API request takes one answer, in text", chat.ErrRejected)
	case !c.waiters.forget(out.InReplyTo):
		return chat.Delivery{}, chat.ErrHungUp
	}
	w.answer <- out
	return chat.Delivery{}, nil
}

// Working implements chat.Presenter.
func (c *Channel) Working(ctx context.Context, m chat.Message, drafts <-chan string) {
	w := c.waiters.find(m.ID)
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
