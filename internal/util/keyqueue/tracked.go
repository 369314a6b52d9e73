package keyqueue

import (
	"context"
	"sync"
	"time"
)

// Tracked is a Queue whose work can be waited for.
type Tracked[K comparable] struct {
	*Queue[K]

	mu      sync.Mutex
	pending map[K]int     // the Wakes for which the work has yet to be done
	settled chan struct{} // closed when pending becomes empty
}

// NewTracked is New for Tracked.
func NewTracked[K comparable](work Work[K]) *Tracked[K] {
	t := &Tracked[K]{pending: map[K]int{}}
	t.Queue = New(func(key K) time.Duration {
		served := t.count(key, 0)
		defer t.count(key, -served)
		return work(key)
	})
	return t
}

// Wake is [Queue.Wake], counted for Settle.
func (t *Tracked[K]) Wake(key K) {
	t.count(key, +1)
	t.Queue.Wake(key)
}

func (t *Tracked[K]) count(key K, change int) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pending[key] += change
	if t.pending[key] == 0 {
		delete(t.pending, key)
	}
	if len(t.pending) == 0 && t.settled != nil {
		close(t.settled)
		t.settled = nil
	}
	return t.pending[key]
}

// Settle waits until the work has been done for every Wake, or until Stop or
// the end of ctx. It does not wait for work that asked to be called again later.
func (t *Tracked[K]) Settle(ctx context.Context) {
	t.mu.Lock()
	if len(t.pending) > 0 && t.settled == nil {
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
