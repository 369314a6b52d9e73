package changes

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const sweepEvery = 6 * time.Hour

// sweepIfDue starts a sweep when time has passed, the store has grown or the
// disk is nearly full. An idle service adds nothing, so it needs no timer.
func (s *Service) sweepIfDue() {
	if !s.store.used.Load() {
		return
	}
	short := !s.store.hasRoom(0, reservedRoom)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sweeping || !short && time.Since(s.swept) < sweepEvery && s.store.written.Load() <= s.opts.MaxTotal/32 {
		return
	}
	s.sweeping, s.swept = true, time.Now()
	s.store.written.Store(0)
	s.spawnLocked(func() {
		s.sweep()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.sweeping = false
	})
}

// stored is one file of the store.
type stored struct {
	id    contentID
	size  int64
	mtime int64
}

// sweep drops content that has expired, and then the oldest until the store is
// within its limit. That spares what a folder's tree or a Watch needs. While the
// disk is nearly full, it spares only the files that a Watch has named.
func (s *Service) sweep() {
	cutoff := time.Now().Add(-s.opts.Expiry).UnixNano()
	files, total := s.listStore()
	due := func(f stored) bool { return f.mtime < cutoff || total > s.opts.MaxTotal }
	short := func() bool { return total > keptWhenShort && !s.store.hasRoom(0, reservedRoom) }
	if !slices.ContainsFunc(files, due) && !short() || !s.lockStore() {
		return
	}
	defer s.using.Unlock()
	slices.SortFunc(files, func(a, b stored) int { return cmp.Compare(a.mtime, b.mtime) })

	inTrees, named := s.needed()
	for _, f := range files {
		short := short()
		if !due(f) && !short || s.ctx.Err() != nil {
			return
		}
		if named[f.id] || inTrees[f.id] && !short {
			continue
		}
		// A receipt may have renewed it since the listing.
		path := s.store.path(f.id)
		if info, err := os.Stat(path); err == nil && info.ModTime().UnixNano() == f.mtime && os.Remove(path) == nil {
			total -= f.size
			s.store.starved.CompareAndSwap(false, inTrees[f.id])
		}
	}
}

// lockStore takes using alone, if it can within a few seconds. Waiting in line
// behind the scan of a folder that does not answer would hold up every other.
func (s *Service) lockStore() bool {
	for range 500 {
		if s.using.TryLock() {
			return true
		}
		select {
		case <-s.ctx.Done():
			return false
		case <-time.After(10 * time.Millisecond):
		}
	}
	return false
}

// listStore also clears away the copies that a crash left unfinished.
func (s *Service) listStore() (files []stored, total int64) {
	_ = filepath.WalkDir(s.store.contentDir(), func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return s.ctx.Err()
		}
		info, err := d.Info()
		if err != nil {
			return nil
		}
		if id := parseID(d.Name()); id.known() {
			files = append(files, stored{id, info.Size(), info.ModTime().UnixNano()})
			total += info.Size()
		} else if time.Since(info.ModTime()) > time.Hour {
			_ = os.Remove(path) //nolint:gosec // inside the service's own private folder
		}
		return nil
	})
	return files, total
}

// needed returns the content that the trees hold, and that of the files which
// are tracked one by one.
func (s *Service) needed() (inTrees, named map[contentID]bool) {
	starts := s.persisted()
	s.mu.Lock()
	for _, f := range s.folders {
		starts = append(starts, start{tree: f.tree.Load()})
	}
	for w := range s.watches {
		starts = append(starts, w.start, start{tree: w.seen, extra: slices.Collect(maps.Values(w.named))})
	}
	s.mu.Unlock()

	inTrees, named = map[contentID]bool{}, map[contentID]bool{}
	for _, st := range starts {
		for _, tree := range []*node{st.tree, {entries: st.reserve}} {
			if tree != nil {
				tree.eachFile("", func(_ string, e *entry) { inTrees[e.id] = true })
			}
		}
		for _, e := range st.extra {
			named[e.id] = true
		}
	}
	return inTrees, named
}
