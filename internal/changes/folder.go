package changes

import (
	"context"
	"sync/atomic"
	"time"

	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
)

const (
	maxEntries = 200_000 // files and folders remembered in one project
	maxDepth   = 64      // levels of folders
	hugeDepth  = 3       // levels still watched in a project past maxEntries

	// slice is how long the background snapshot keeps a folder to itself.
	slice = 500 * time.Millisecond
)

// folder is the service's record of one real folder.
type folder struct {
	path    string
	exclude map[string]bool // relative paths
	tree    atomic.Pointer[node]
	filling atomic.Bool // the background snapshot is running

	turn  chan struct{} // held during a scan; guards depth
	depth int
}

func newFolder(path string, exclude []string) *folder {
	f := &folder{path: path, exclude: map[string]bool{}, turn: make(chan struct{}, 1), depth: maxDepth}
	for _, dir := range exclude {
		if rel, ok := within(path, realPath(dir)); ok {
			f.exclude[rel] = true
		}
	}
	return f
}

// effort bounds one scan. What it has no time for is left to the background.
type effort struct {
	list time.Duration // for folders that have never been listed
	read time.Duration // for copying files into the store; zero copies none
	// since, if set, passes over the backlog of files that were last written
	// before it, and opens the part of the store that is kept for receipts.
	since time.Time
	peek  bool        // leave the folder's record as it was
	keep  func(*node) // receives the tree before any sweep can run
}

// scan brings the folder's tree up to date, and returns it.
func (s *Service) scan(ctx context.Context, f *folder, e effort) (*node, error) {
	select {
	case f.turn <- struct{}{}:
		defer func() { <-f.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if s.ctx.Err() != nil {
		return nil, ErrClosed
	}
	s.using.RLock()
	defer s.using.RUnlock()

	tree, err := s.scanWithinLimit(ctx, f, e)
	if err != nil {
		return nil, err
	}
	if !e.peek {
		f.tree.Store(tree)
	}
	if e.keep != nil {
		e.keep(tree)
	}
	return tree, nil
}

// scanWhileAnswering is like scan, but gives up on a folder that does not answer.
func (s *Service) scanWhileAnswering(ctx context.Context, f *folder, e effort) (*node, error) {
	var tree *node
	err := safefs.WhileAnswering(ctx, f.path, func() (err error) {
		tree, err = s.scan(ctx, f, e)
		return err
	})
	if err != nil {
		return nil, err
	}
	return tree, nil
}

// scanWithinLimit gives up the deeper levels of a folder until the rest fits.
func (s *Service) scanWithinLimit(ctx context.Context, f *folder, e effort) (*node, error) {
	for tree, recounted := f.tree.Load(), false; ; {
		root, err := openRoot(f.path)
		if err != nil {
			return nil, i18n.Errorf(sayCannotWatch, f.path, err)
		}
		sc := s.newScanner(ctx, f, tree, e)
		tree = sc.scanDir(root, place{}, tree)
		root.close()
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := sc.failure.Load(); err != nil {
			s.opts.Log.Warn("cannot keep snapshots, so some changes will not be undoable", "error", *err)
		}
		if !sc.overflow.Load() || f.depth == 0 {
			return tree, nil
		}
		if !recounted { // a folder that moved was counted in both places
			recounted = true
			continue
		}
		tree, f.depth = nil, min(f.depth-1, hugeDepth)
		s.opts.Log.Warn("the project has too many files, so receipts cover only its upper levels; choose a smaller folder, or list big ones in .gitignore",
			"dir", f.path, "limit", s.maxEntries, "levels", f.depth)
	}
}

// catchUp completes a folder's snapshot, in slices so that turns get between
// them. It lists everything first: a receipt needs only that to be complete.
func (s *Service) catchUp(f *folder) {
	if !f.filling.CompareAndSwap(false, true) {
		return
	}
	defer f.filling.Store(false)
	for tree := f.tree.Load(); tree == nil || tree.unfinished(); {
		e := effort{list: slice}
		if tree != nil && !tree.unlisted {
			e.read = slice
		}
		next, err := s.scanWhileAnswering(s.ctx, f, e)
		if err != nil {
			if s.ctx.Err() == nil {
				s.opts.Log.Warn("cannot snapshot a project", "error", err)
			}
			return
		}
		if tree != nil && next.count == tree.count && next.backlog == tree.backlog && next.unlisted == tree.unlisted {
			break // the disk is too slow to get any further
		}
		tree = next
	}
	s.sweepIfDue()
}

// followUp starts whatever background work a scan has left.
func (s *Service) followUp(f *folder, tree *node) {
	if !tree.unfinished() {
		s.sweepIfDue()
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.spawnLocked(func() { s.catchUp(f) })
}

// baselineSize returns the bytes that the folders' current trees hold in the store.
func (s *Service) baselineSize() (size int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, f := range s.folders {
		if tree := f.tree.Load(); tree != nil {
			size += tree.bytes
		}
	}
	return size
}
