// Package keyqueue runs work one piece at a time for each key, and side by side
// for different keys. An idle key costs nothing.
package keyqueue

import (
	"sync"
	"time"
)

// linger is how long a goroutine that has finished with one key waits for another.
// Work that reaches SQLite needs a deep stack, which a new goroutine must first grow.
const linger = time.Second

// Work does all that is pending for a key. To be called again without a Wake,
// it returns how long to wait first; otherwise it returns zero.
type Work[K comparable] func(key K) (again time.Duration)

// Queue owns one goroutine for each key that has work, and those that linger.
type Queue[K comparable] struct {
	work    Work[K]
	idle    chan func() // received by the goroutines that linger
	stopped chan struct{}
	wg      sync.WaitGroup

	mu    sync.Mutex
	wakes map[K]chan struct{}
}

// New returns a queue that calls work.
func New[K comparable](work Work[K]) *Queue[K] {
	return &Queue[K]{work: work, idle: make(chan func()), stopped: make(chan struct{}), wakes: map[K]chan struct{}{}}
}

// Wake makes sure that a call of the work for key begins after this moment,
// cutting short any wait. After Stop it does nothing.
func (q *Queue[K]) Wake(key K) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.Stopping() {
		return
	}
	if wake, running := q.wakes[key]; running {
		select {
		case wake <- struct{}{}:
		default:
		}
		return
	}
	wake := make(chan struct{}, 1)
	q.wakes[key] = wake
	run := func() { q.run(key, wake) }
	select {
	case q.idle <- run:
	default:
		q.wg.Go(func() { q.serve(run) })
	}
}

// serve calls run, and then each one that it is handed while it lingers.
func (q *Queue[K]) serve(run func()) {
	for {
		run()
		select {
		case run = <-q.idle:
		case <-time.After(linger):
			return
		case <-q.stopped:
			return
		}
	}
}

// Stopping reports whether Stop has been called, so that long work can end early.
func (q *Queue[K]) Stopping() bool {
	select {
	case <-q.stopped:
		return true
	default:
		return false
	}
}

// Stop begins no more work, and waits for the work in progress.
func (q *Queue[K]) Stop() {
	q.mu.Lock()
	if !q.Stopping() {
		close(q.stopped)
	}
	q.mu.Unlock()
	q.wg.Wait()
}

func (q *Queue[K]) run(key K, wake chan struct{}) {
	for !q.Stopping() {
		if again := q.work(key); again > 0 {
			select {
			case <-time.After(again):
			case <-wake:
			case <-q.stopped:
			}
		} else if q.retire(key, wake) {
			return
		}
	}
}

// retire forgets the key, unless it was woken during the work.
func (q *Queue[K]) retire(key K, wake chan struct{}) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	select {
	case <-wake:
		return false
	default:
		delete(q.wakes, key)
		return true
	}
}

// Active reports whether key's work is in progress, or waits to be called again.
func (q *Queue[K]) Active(key K) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.wakes[key] != nil
}
