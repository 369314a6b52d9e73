package chattest

import (
	"context"
	"slices"
	"sync"
	"testing"

	"wegate/internal/chat"
)

// Inbox is a [chat.Inbox] in memory. Its zero value is ready to use.
type Inbox struct {
	mu       sync.Mutex
	batches  []chat.Batch
	messages []chat.Message
	taken    int
	refusal  error
	refused  []chat.Message
}

// Receive implements [chat.Inbox]. Unlike the store, it keeps duplicates.
func (in *Inbox) Receive(_ context.Context, b chat.Batch) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.refusal != nil {
		in.refused = append(in.refused, b.Messages...)
		return in.refusal
	}
	in.batches = append(in.batches, b)
	in.messages = append(in.messages, b.Messages...)
	return nil
}

// Recall implements [chat.Inbox] over the messages received.
func (in *Inbox) Recall(_ context.Context, c chat.Conversation, id string) (string, bool) {
	for _, m := range in.Messages() {
		if m.Conversation == c && m.ID == id {
			return m.Text, true
		}
	}
	return "", false
}

// Refuse makes Receive fail with err, until it is called with nil.
func (in *Inbox) Refuse(err error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.refusal = err
}

// Refused returns the messages for which Receive failed.
func (in *Inbox) Refused() []chat.Message {
	in.mu.Lock()
	defer in.mu.Unlock()
	return slices.Clone(in.refused)
}

// Batches returns the batches received, oldest first.
func (in *Inbox) Batches() []chat.Batch {
	in.mu.Lock()
	defer in.mu.Unlock()
	return slices.Clone(in.batches)
}

// Messages returns the messages received, oldest first.
func (in *Inbox) Messages() []chat.Message {
	in.mu.Lock()
	defer in.mu.Unlock()
	return slices.Clone(in.messages)
}

// Next waits for the oldest message that it has not returned yet.
func (in *Inbox) Next(t testing.TB) (m chat.Message) {
	t.Helper()
	Eventually(t, "a message arrives", func() bool {
		in.mu.Lock()
		defer in.mu.Unlock()
		if in.taken == len(in.messages) {
			return false
		}
		m = in.messages[in.taken]
		in.taken++
		return true
	})
	return m
}
