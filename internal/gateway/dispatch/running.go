package dispatch

import (
	"slices"
	"sync"

	"wegate/internal/chat"
)

// running holds the turns in progress, for the messages that concern one.
type running struct {
	mu    sync.Mutex
	turns []*chatTurn
}

// add registers a turn until remove is called.
func (r *running) add(t *chatTurn) (remove func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.turns = append(r.turns, t)
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.turns = slices.DeleteFunc(r.turns, func(other *chatTurn) bool { return other == t })
	}
}

func (r *running) all() []*chatTurn {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.turns)
}

// notify tells c's turns that more words may wait for them.
func (r *running) notify(c chat.Conversation) {
	for _, t := range r.all() {
		if t.first.Conversation == c {
			t.steering.notify()
		}
	}
}
