package briefing

import (
	"hash/maphash"
	"path/filepath"
	"sync"
)

// maxCached is roughly how many bytes a Loader keeps.
const maxCached = 8 << 20

// Input says for whom a standing part is made.
type Input struct {
	Home    string // wegate's absolute home; empty if there is none
	Dir     string // the project's absolute folder
	Private bool   // the reader may see the home's USER.md and MEMORY.md
	Native  Native
	Facts   string // about the project's vault, and the tools at hand
}

// Loader makes standing parts. It remembers them, and while nothing on disk has
// changed a load costs one stat for each file and folder behind it. The zero
// value is ready, and Load may be called concurrently.
type Loader struct {
	mu     sync.Mutex
	seed   maphash.Seed
	cached map[cacheKey]*cached
	bytes  int
	clock  int
}

type cacheKey struct {
	home, dir string
	private   bool
	native    uint64
}

// cached does not change once it is stored, except for used.
type cached struct {
	native   Native
	facts    string
	standing *Standing
	watch    watch
	// index has a watch of its own, so that a new note beside AGENTS.md does not
	// have every skill read again.
	index *index
	used  int // the Loader's clock at the last use
}

// Load returns the standing part as the files are now. What cannot be read
// becomes a warning. The result is shared, and must not be changed.
func (l *Loader) Load(in Input) *Standing {
	key, old := l.lookUp(in)
	var skills *index
	if old != nil && old.native.equal(in.Native) && old.index.watch.holds() {
		if old.facts == in.Facts && old.watch.holds() {
			return old.standing
		}
		skills = old.index
	}
	in.Dir = filepath.Clean(in.Dir)
	c := &cached{native: in.Native.clone(), facts: in.Facts}
	c.standing, c.index = assemble(in, &c.watch, skills)
	l.store(key, c)
	return c.standing
}

func (l *Loader) lookUp(in Input) (cacheKey, *cached) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.cached == nil {
		l.cached, l.seed = map[cacheKey]*cached{}, maphash.MakeSeed()
	}
	key := cacheKey{in.Home, in.Dir, in.Private, in.Native.hash(l.seed)}
	c := l.cached[key]
	if c != nil {
		l.clock++
		c.used = l.clock
	}
	return key, c
}

// store makes room by dropping what has gone unused the longest.
func (l *Loader) store(key cacheKey, c *cached) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.drop(key)
	for l.bytes+c.size() > maxCached && len(l.cached) > 0 {
		var oldest cacheKey
		used := l.clock + 1
		for k, other := range l.cached {
			if other.used < used {
				oldest, used = k, other.used
			}
		}
		l.drop(oldest)
	}
	l.clock++
	c.used = l.clock
	l.cached[key] = c
	l.bytes += c.size()
}

func (l *Loader) drop(key cacheKey) {
	if c := l.cached[key]; c != nil {
		l.bytes -= c.size()
		delete(l.cached, key)
	}
}

func (c *cached) size() int {
	const perPath = 200
	return len(c.standing.Text) + len(c.index.text) + perPath*(len(c.watch.paths)+len(c.index.watch.paths)+len(c.index.skills))
}
