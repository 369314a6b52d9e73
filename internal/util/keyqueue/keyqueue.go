// Package keyqueue runs work one piece at a time for each key, and side by side
// for different keys. An idle key costs nothing.
package keyqueue

import (
	"sync"
	"time"
)

// Work does all that is pending for a key. To be called again without a Kick,
// it returns how long to wait first; otherwise it returns zero.
type Work[K comparable] func(key K) (again time.Duration)

// Queue owns one goroutine for each key that has work.
type Queue[K comparable] struct {
	work    Work[K]
	stopped chan struct{}
	wg      sync.WaitGroup

	mu    sync.Mutex
	kicks map[K]chan struct{}
}

// New returns lanes that call work.
func New[K comparable](work Work[K]) *Queue[K] {
	return &Queue[K]{work: work, stopped: make(chan struct{}), kicks: map[K]chan struct{}{}}
}

// Wake makes sure that a call of the work for key begins after this moment,
// cutting short any wait. After Stop it does nothing.
func (l *Queue[K]) Wake(key K) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.Stopping() {
		return
	}
	if kick, running := l.kicks[key]; running {
		select {
		case kick <- struct{}{}:
		default:
		}
		return
	}
	kick := make(chan struct{}, 1)
	l.kicks[key] = kick
	l.wg.Go(func() { l.run(key, kick) })
}

// Stopping reports whether Stop has been called, so that long work can end early.
func (l *Queue[K]) Stopping() bool {
	select {
	case <-l.stopped:
		return true
	default:
		return false
	}
}

// Stop begins no more work, and waits for the work in progress.
func (l *Queue[K]) Stop() {
	l.mu.Lock()
	if !l.Stopping() {
		close(l.stopped)
	}
	l.mu.Unlock()
	l.wg.Wait()
}

func (l *Queue[K]) run(key K, kick chan struct{}) {
	for !l.Stopping() {
		if again := l.work(key); again > 0 {
			select {
			case <-time.After(again):
			case <-kick:
			case <-l.stopped:
			}
		} else if l.retire(key, kick) {
			return
		}
	}
}

// retire forgets the lane, unless it was kicked during the work.
func (l *Queue[K]) retire(key K, kick chan struct{}) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	select {
	case <-kick:
		return false
	default:
		delete(l.kicks, key)
		return true
	}
}

// Active reports whether key's work is in progress, or waits to be called again.
func (l *Queue[K]) Active(key K) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.kicks[key] != nil
}
