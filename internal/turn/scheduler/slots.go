package scheduler

import (
	"context"
	"slices"
	"sync"
)

// slots is a semaphore whose size can change. It serves the longest waiting first.
type slots struct {
	limit func() int

	mu      sync.Mutex
	holders []*slot
	waiters []*slot
}

// slot is one turn's claim.
type slot struct{ ready chan struct{} }

func newSlot() *slot { return &slot{ready: make(chan struct{})} }

// acquire waits until fewer than limit others hold a slot. The caller releases
// it, also after an error.
func (s *slots) acquire(ctx context.Context, claim *slot) error {
	s.mu.Lock()
	s.waiters = append(s.waiters, claim)
	s.grantLocked()
	s.mu.Unlock()
	select {
	case <-claim.ready:
	case <-ctx.Done():
	}
	return ctx.Err()
}

// release gives up a slot, or the wait for one. Calling it again does no harm.
func (s *slots) release(claim *slot) {
	s.mu.Lock()
	defer s.mu.Unlock()
	same := func(other *slot) bool { return other == claim }
	s.holders = slices.DeleteFunc(s.holders, same)
	s.waiters = slices.DeleteFunc(s.waiters, same)
	s.grantLocked()
}

func (s *slots) granted(claim *slot) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Contains(s.holders, claim)
}

func (s *slots) grantLocked() {
	for len(s.waiters) > 0 && len(s.holders) < s.limit() {
		next := s.waiters[0]
		s.waiters = slices.Delete(s.waiters, 0, 1)
		s.holders = append(s.holders, next)
		close(next.ready)
	}
}
