package changes

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const sweepEvery = 6 * time.Hour

// sweepIfDue starts a sweep when time has passed or the store has grown. An
// idle service adds nothing, so it needs no timer.
func (s *Service) sweepIfDue() {
	if !s.store.used.Load() {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sweeping || time.Since(s.swept) < sweepEvery && s.store.written.Load() <= s.opts.MaxTotal/32 {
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
// within its limit. It never drops what a folder's tree or a Watch needs.
func (s *Service) sweep() {
	cutoff := time.Now().Add(-s.opts.Expiry).UnixNano()
	files, total := s.listStore()
	due := func(f stored) bool { return f.mtime < cutoff || total > s.opts.MaxTotal }
	if !slices.ContainsFunc(files, due) {
		return
	}
	slices.SortFunc(files, func(a, b stored) int { return time.Unix(0, a.mtime).Compare(time.Unix(0, b.mtime)) })

	s.using.Lock()
	defer s.using.Unlock()
	needed := s.needed()
	for _, f := range files {
		if !due(f) || s.ctx.Err() != nil {
			return
		}
		if _, ok := needed[f.id]; ok {
			continue
		}
		// A receipt may have renewed it since the listing.
		path := s.store.path(f.id)
		if info, err := os.Stat(path); err == nil && info.ModTime().UnixNano() == f.mtime && os.Remove(path) == nil {
			total -= f.size
		}
	}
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

func (s *Service) needed() map[contentID]struct{} {
	starts := s.persisted()
	s.mu.Lock()
	for _, f := range s.folders {
		starts = append(starts, start{tree: f.tree.Load()})
	}
	for w := range s.watches {
		starts = append(starts, w.start)
	}
	s.mu.Unlock()

	ids := map[contentID]struct{}{}
	for _, st := range starts {
		if st.tree != nil {
			st.tree.eachFile("", func(_ string, e *entry) { ids[e.id] = struct{}{} })
		}
		apart := node{entries: slices.Concat(st.extra, st.reserve)}
		apart.eachFile("", func(_ string, e *entry) { ids[e.id] = struct{}{} })
	}
	return ids
}
