package changes

import (
	"context"
	"errors"
	"io/fs"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// maxScan ends a scan even of folders that are already known.
	maxScan = 15 * time.Second
	// A scan lists this many new folders, and reads this many small files,
	// however busy the machine is.
	freeLists, freeReads = 64, 256
	// worthSharing is the number of entries that repays starting a goroutine.
	worthSharing = 256
)

// scanner is one pass over one project.
type scanner struct {
	ctx    context.Context
	svc    *Service
	folder *folder
	effort effort
	start  time.Time

	spare        atomic.Int32 // goroutines that may still be started
	lists, reads atomic.Int64
	count        atomic.Int64 // entries in the tree
	room         atomic.Int64 // bytes that may still be saved
	overflow     atomic.Bool
	failure      atomic.Pointer[error] // from the store
}

// place is where a folder lies in its project.
type place struct {
	path  string
	depth int
	rules *ignoreRules
	vault bool
}

func (s *Service) newScanner(ctx context.Context, f *folder, old *node, e effort) *scanner {
	sc := &scanner{ctx: ctx, svc: s, folder: f, effort: e, start: time.Now()}
	sc.spare.Store(3)
	if old != nil {
		sc.count.Store(old.count)
	}
	// A quarter of the store is kept for what turns change.
	room := s.opts.MaxTotal - s.baselineSize()
	if e.since.IsZero() {
		room -= s.opts.MaxTotal / 4
	}
	sc.room.Store(room)
	return sc
}

func (sc *scanner) stopped() bool { return sc.ctx.Err() != nil || sc.svc.ctx.Err() != nil }

// scanDir returns the folder as it is now: old itself, if nothing has changed.
func (sc *scanner) scanDir(d dir, at place, old *node) *node {
	if old == nil {
		old = &node{skipped: true}
	}
	if !sc.hasTimeFor(old) {
		return skip(old)
	}
	now := time.Now()
	st, err := d.self()
	if err != nil {
		return skip(old)
	}
	n := &node{stamp: st, settled: old.settled, entries: old.entries}
	listed := !old.settled || old.stamp != st
	if listed {
		names, err := d.names(int(sc.svc.maxEntries))
		if err != nil || !sc.grow(len(names)-len(old.entries)) {
			return beyondReach
		}
		n.entries, n.settled = relist(old.entries, names), !st.recent(now) && d.stampsNames()
	}
	n.rules = at.rules.enter(d, at.depth, n.entries, old.rules)
	n.vault = at.vault || hasObsidianSettings(n.entries)
	at.rules, at.vault = n.rules, n.vault
	sameRules := n.rules == old.rules && n.vault == old.vault

	changed := sc.refresh(d, at, n, listed || !sameRules, max(old.count, int64(len(n.entries))))
	if !changed && !old.skipped && n.stamp == old.stamp && n.settled == old.settled &&
		sameRules && (!listed || slices.Equal(n.entries, old.entries)) {
		return old
	}
	return n.sumUp()
}

// grow counts new entries, and reports whether the tree can take them.
func (sc *scanner) grow(by int) bool {
	if sc.count.Add(int64(by)) > sc.svc.maxEntries && by > 0 {
		sc.overflow.Store(true)
		return false
	}
	return true
}

func (sc *scanner) hasTimeFor(old *node) bool {
	elapsed := time.Since(sc.start)
	if sc.stopped() || elapsed > maxScan {
		return false
	}
	isNew := old.skipped && old.entries == nil
	return !isNew || sc.lists.Add(1) <= freeLists || elapsed < sc.effort.list
}

// beyondReach stands for a folder that is too deep or too full to watch, or cannot be listed.
var beyondReach = &node{skipped: true, partial: true}

// skip marks a folder as left for a later scan.
func skip(old *node) *node {
	if old.skipped && old.unlisted {
		return old
	}
	n := *old
	n.skipped, n.unlisted, n.partial = true, true, true
	return &n
}

// relist returns an entry for each name, keeping what old knows of it.
func relist(old []entry, names []string) []entry {
	slices.Sort(names)
	names = slices.Compact(names)
	entries := make([]entry, len(names))
	for i, name := range names {
		for len(old) > 0 && old[0].name < name {
			old = old[1:]
		}
		if len(old) > 0 && old[0].name == name {
			entries[i] = old[0]
		} else {
			entries[i] = entry{name: name, state: opaque}
		}
	}
	return entries
}

// refresh examines each of n's entries, and copies them before the first change.
func (sc *scanner) refresh(d dir, at place, n *node, rejudge bool, weight int64) (changed bool) {
	var mu sync.Mutex
	known := n.entries
	sc.share(len(known), weight, func(i int) {
		e, same := sc.examine(d, at, known, &known[i], rejudge)
		if same {
			return
		}
		mu.Lock()
		defer mu.Unlock()
		if !changed {
			n.entries, changed = slices.Clone(known), true
		}
		n.entries[i] = e
	})
	if changed {
		n.entries = slices.DeleteFunc(n.entries, func(e entry) bool { return e.name == "" })
		// A name that went and came back within this scan must be found again.
		n.settled = n.settled && len(n.entries) == len(known)
	}
	return changed
}

// share calls work for 0 to n-1, on as many idle cores as the weight repays.
func (sc *scanner) share(n int, weight int64, work func(i int)) {
	if weight < worthSharing {
		for i := range n {
			work(i)
		}
		return
	}
	var next atomic.Int64
	batch := n/worthSharing + 1
	run := func() {
		for from := 0; from < n; {
			from = int(next.Add(int64(batch))) - batch
			for i := from; i < min(from+batch, n); i++ {
				work(i)
			}
		}
	}
	var helpers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), n) - 1 {
		if sc.spare.Add(-1) < 0 {
			sc.spare.Add(1)
			break
		}
		helpers.Go(func() {
			defer sc.spare.Add(1)
			run()
		})
	}
	run()
	helpers.Wait()
}

// examine returns what has become of an entry. One that is gone has no name.
func (sc *scanner) examine(d dir, at place, siblings []entry, old *entry, rejudge bool) (e entry, same bool) {
	if old.state == ignored && !rejudge {
		return e, true
	}
	st, err := d.stat(old.name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return entry{}, false
	case err != nil:
		e = entry{name: old.name, state: opaque}
	case (rejudge || old.state == opaque || st.mode.Type() != old.mode.Type()) && sc.leavesOut(at, siblings, old.name, st.mode):
		e = entry{name: old.name, stamp: stamp{mode: st.mode.Type()}, state: ignored}
	case st.mode.IsDir():
		e = sc.descend(d, at, old, st)
	case old.isFile() && old.state != pending && st == old.stamp && !old.racy:
		return e, true
	default:
		e = sc.readFile(d, siblings, old, st)
	}
	return e, e == *old
}

func (sc *scanner) descend(d dir, at place, old *entry, st stamp) entry {
	e := entry{name: old.name, stamp: stamp{mode: st.mode}, state: subdir, child: beyondReach}
	if at.depth >= sc.folder.depth {
		return e
	}
	sub, err := d.open(old.name)
	if err != nil {
		return entry{name: old.name, state: opaque}
	}
	defer sub.close()
	e.child = sc.scanDir(sub, place{join(at.path, old.name), at.depth + 1, at.rules, at.vault}, old.child)
	return e
}
