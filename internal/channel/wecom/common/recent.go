package common

import "sync"

// recentSize is how many entries a Recent is sure to keep.
const recentSize = 1024

// Recent is a map that forgets its older entries, so it never holds more than
// twice recentSize. Its zero value is ready for concurrent use.
type Recent[K comparable, V any] struct {
	mu           sync.Mutex
	newer, older map[K]V
}

// Get returns the value for key, if it is still remembered.
func (r *Recent[K, V]) Get(key K) (V, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	v, ok := r.newer[key]
	if !ok {
		v, ok = r.older[key]
	}
	return v, ok
}

// Put sets the value for key.
func (r *Recent[K, V]) Put(key K, v V) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.newer == nil || len(r.newer) == recentSize {
		r.newer, r.older = map[K]V{}, r.newer
	}
	r.newer[key] = v
}

// Delete forgets key.
func (r *Recent[K, V]) Delete(key K) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.newer, key)
	delete(r.older, key)
}
