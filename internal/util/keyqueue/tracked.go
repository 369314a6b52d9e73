package keyqueue

import (
	"context"
	"sync"
	"time"
)

// Tracked is Lanes whose work can be waited for.
type Tracked[K comparable] struct {
	*Queue[K]

	mu      sync.Mutex
	unheard map[K]int     // kicks that no finished call of the work began after
	settled chan struct{} // closed when unheard becomes empty
}

// NewTracked is New for Tracked.
func NewTracked[K comparable](work Work[K]) *Tracked[K] {
	t := &Tracked[K]{unheard: map[K]int{}}
	t.Queue = New(func(key K) time.Duration {
		heard := t.count(key, 0)
		defer t.count(key, -heard)
		return work(key)
	})
	return t
}

// Wake is Lanes.Kick.
func (t *Tracked[K]) Wake(key K) {
	t.count(key, +1)
	t.Queue.Wake(key)
}

func (t *Tracked[K]) count(key K, change int) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.unheard[key] += change; t.unheard[key] == 0 {
		delete(t.unheard, key)
	}
	if len(t.unheard) == 0 && t.settled != nil {
		close(t.settled)
		t.settled = nil
	}
	return t.unheard[key]
}

// Settle waits until the work has been done for every Kick, or until Stop or
// the end of ctx. It does not wait for work that asked to be called again later.
func (t *Tracked[K]) Settle(ctx context.Context) {
	t.mu.Lock()
	if len(t.unheard) > 0 && t.settled == nil {
		t.settled = make(chan struct{})
	}
	settled := t.settled
	t.mu.Unlock()
	if settled == nil {
		return
	}
	select {
	case <-settled:
	case <-ctx.Done():
	case <-t.stopped:
	}
}
