// Package changes finds out which files a turn or a job really changed, and
// puts them back on request.
//
// The service remembers each folder as an immutable tree, and keeps the content
// of its files in a store. A [Watch] looks at the folder before and after each
// call that may write, and a [Receipt] sums up what changed during those calls.
package changes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"wegate/internal/util/safefs"
)

// Options are the service's limits. A zero field takes its default.
type Options struct {
	MaxFile  int64         // the largest file that is snapshotted; default 32 MiB
	MaxTotal int64         // the size of the whole store; default 2 GiB
	Expiry   time.Duration // how long a receipt can be undone; default 14 days
	Exclude  []string      // folders never looked at, such as wegate's home
	Log      *slog.Logger  // for warnings; default none
}

// ErrClosed means that the service has been closed.
var ErrClosed = errors.New("the changes service is closed")

// Service serves every folder, each under its real path. Its methods may be
// called concurrently.
type Service struct {
	opts       Options
	store      *store
	maxEntries int64

	ctx    context.Context // ends at Close
	cancel context.CancelFunc
	tasks  sync.WaitGroup
	beats  sync.WaitGroup // one for each persisted Watch

	preparing atomic.Int32 // calls of Prepare whose work has not ended

	// using is shared by whatever adds to the store or relies on it, and held
	// alone while a sweep deletes.
	using sync.RWMutex

	mu       sync.Mutex
	folders  map[string]*folder
	watches  map[*Watch]struct{}
	sweeping bool
	swept    time.Time
}

// NewService returns a service that keeps snapshots in snapshotDir. It creates
// that folder only when it has something to keep.
func NewService(snapshotDir string, opts Options) *Service {
	opts.MaxFile = cmp.Or(opts.MaxFile, 32<<20)
	opts.MaxTotal = cmp.Or(opts.MaxTotal, 2<<30)
	opts.Expiry = cmp.Or(opts.Expiry, 14*24*time.Hour)
	opts.Log = cmp.Or(opts.Log, slog.New(slog.DiscardHandler))
	opts.Exclude = append([]string{snapshotDir}, opts.Exclude...)
	ctx, cancel := context.WithCancel(context.Background())
	return &Service{
		opts:       opts,
		store:      &store{dir: snapshotDir, freeSpace: freeSpace},
		maxEntries: maxEntries,
		ctx:        ctx,
		cancel:     cancel,
		folders:    map[string]*folder{},
		watches:    map[*Watch]struct{}{},
	}
}

// Prepare takes a folder's first snapshot in the background, and returns at once.
func (s *Service) Prepare(dir string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.preparing.Add(1)
	s.spawnLocked(func() {
		defer s.preparing.Add(-1)
		s.GiveRoom()
		if err := s.Check(dir); err != nil {
			return // the first message there says why
		}
		f, err := s.reach(s.ctx, dir)
		if err != nil {
			s.opts.Log.Warn("cannot snapshot a project", "error", err)
			return
		}
		s.catchUp(f)
	})
}

// Progress is how far the first snapshots have come, in files and folders.
type Progress struct {
	Done, Found int64
	Running     bool
}

// Progress reports on the work that Prepare has started.
func (s *Service) Progress() Progress {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := Progress{Running: s.preparing.Load() > 0}
	for _, f := range s.folders {
		p.Running = p.Running || f.filling.Load()
		if tree := f.tree.Load(); tree != nil {
			p.Found += tree.count
			p.Done += tree.count - tree.backlog
		}
	}
	return p
}

// ChangedSince returns the relative paths of the files in dir that were written
// at or after t. It reads no file, and does not see deletions.
func (s *Service) ChangedSince(ctx context.Context, dir string, t time.Time) ([]string, error) {
	f, err := s.reach(ctx, dir)
	if err != nil {
		return nil, err
	}
	tree, err := s.scanWhileAnswering(ctx, f, effort{list: time.Second, peek: true})
	if err != nil {
		return nil, err
	}
	var paths []string
	since, until := t.Add(-fineTick).UnixNano(), time.Now().Add(coarseTick).UnixNano()
	tree.eachFile("", func(dir string, e *entry) {
		if e.mtime >= since && e.mtime <= until {
			paths = append(paths, join(dir, e.name))
		}
	})
	return paths, nil
}

// Close stops the background work and waits for it. A Watch that was persisted
// and not discarded can be resumed by the next service.
func (s *Service) Close() error {
	s.mu.Lock()
	s.cancel()
	s.mu.Unlock()
	s.tasks.Wait()
	s.beats.Wait()
	return nil
}

func (s *Service) spawnLocked(task func()) {
	if s.ctx.Err() == nil {
		s.tasks.Go(task)
	}
}

// reach is like folder, but gives up on a folder that does not answer.
func (s *Service) reach(ctx context.Context, dir string) (*folder, error) {
	var f *folder
	err := safefs.WhileAnswering(ctx, dir, func() (err error) {
		f, err = s.folder(dir)
		return err
	})
	if err != nil {
		return nil, err
	}
	return f, nil
}

// folder returns the one record of dir, by whichever path it is reached.
func (s *Service) folder(dir string) (*folder, error) {
	if !filepath.IsAbs(dir) {
		return nil, fmt.Errorf("cannot watch %q: the path is not absolute", dir)
	}
	path, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot watch %s: %w", dir, err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	f := s.folders[path]
	if f == nil {
		f = newFolder(path, s.opts.Exclude)
		s.folders[path] = f
	}
	return f, nil
}
