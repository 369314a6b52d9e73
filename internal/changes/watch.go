package changes

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"wegate/internal/util/safefs"
)

// Watch follows one folder through one turn or job run. A change is the turn's
// only if one of its calls can have made it:
//
//	w, err := service.Begin(ctx, dir)
//	...
//	defer w.Discard()
//	w.Start(ctx, call)
//	...
//	w.End(ctx, call.ID, true)
//	receipt, err := w.Receipt(ctx)
type Watch struct {
	svc       *Service
	folder    *folder
	discarded chan struct{}
	missed    atomic.Bool // some look did not see the whole folder
	power     *powerWatch // nil unless WatchPower was called

	// mu is held during a look. It is taken before svc.mu.
	mu         sync.Mutex
	running    map[string]*span // by the call's id
	lingering  []*span
	history    map[string][]*step // by path
	ownFolders map[string]bool
	templates  map[string]contentID
	doubtful   map[string]bool // files that a call may have written unseen before a crash
	steps      []*step         // all of the history, in order
	scanned    time.Time       // when seen was taken
	journalled []byte
	resumed    bool

	// A sweep reads these, so writing them takes both locks.
	start start
	seen  *node            // the folder at the last scan
	named map[string]entry // files that are tracked one by one, as last read
	file  string           // where it is persisted

	// These are guarded by svc.mu.
	overlaps []string // paths at which something else was at work; "" is the whole
	reach    []string // the absolute paths that its calls can write; nil until one starts
}

// start is the state of the folder at Begin.
type start struct {
	at    time.Time
	tree  *node
	extra []entry // named by path; ignored stands for a file that does not exist
	// reserve has git-ignored files and folders, named by path.
	reserve []entry
}

// Begin notes the state of dir. The files of a job's state, relative to dir,
// need not exist yet, and are copied even if they are git-ignored or databases.
//
// If the first snapshot is not done, Begin spends about a second on it. Files
// that it did not reach still appear on the receipt, as NotUndoable.
func (s *Service) Begin(ctx context.Context, dir string, state ...string) (*Watch, error) {
	f, err := s.reach(ctx, dir)
	if err != nil {
		return nil, err
	}
	s.retakeIfRoom()
	w := s.open(f, start{at: time.Now()})
	if err := w.locked(ctx, func() error { return w.beginLocked(ctx, state) }); err != nil {
		w.Discard()
		return nil, err
	}
	return w, nil
}

func (w *Watch) beginLocked(ctx context.Context, state []string) error {
	s, f := w.svc, w.folder
	paths, err := f.extraPaths(state)
	if err != nil {
		return err
	}
	var stateErr error
	tree, err := s.scan(ctx, f, effort{list: 2 * time.Second, read: time.Second, keep: func(tree *node) {
		var files []entry
		files, stateErr = s.readState(f, paths)
		s.mu.Lock()
		defer s.mu.Unlock()
		w.setStart(start{at: w.start.at, tree: tree, extra: files})
	}})
	if err = errors.Join(err, stateErr); err != nil {
		return err
	}
	s.followUp(f, tree)
	return nil
}

func (w *Watch) setStart(st start) {
	w.start = st
	w.seen = st.tree
	w.scanned = st.at
	for _, e := range st.extra {
		w.named[e.name] = e
	}
}

// open registers a Watch, and tells it where others are at work.
func (s *Service) open(f *folder, st start) *Watch {
	w := &Watch{
		svc: s, folder: f, discarded: make(chan struct{}),
		running: map[string]*span{}, history: map[string][]*step{}, named: map[string]entry{},
		ownFolders: map[string]bool{}, templates: map[string]contentID{}, doubtful: map[string]bool{},
	}
	w.setStart(st)
	s.mu.Lock()
	defer s.mu.Unlock()
	for other := range s.watches {
		for _, path := range other.reach {
			w.overlapLocked(path)
		}
	}
	s.watches[w] = struct{}{}
	return w
}

// beginWriting tells the other turns in progress which files a call of w may change.
func (s *Service) beginWriting(w *Watch, call *span) {
	paths := call.paths
	if call.anywhere {
		paths = []string{""}
	}
	for _, path := range paths {
		path = filepath.Join(w.folder.path, path)
		s.disturb(path, w)
		s.mu.Lock()
		if !slices.Contains(w.reach, path) {
			w.reach = append(w.reach, path)
		}
		s.mu.Unlock()
	}
}

// disturb tells the turns in progress that they did not make all that changes at path.
func (s *Service) disturb(path string, except *Watch) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for w := range s.watches {
		if w != except {
			w.overlapLocked(path)
		}
	}
}

func (w *Watch) overlapLocked(dir string) {
	rel, ok := within(w.folder.path, dir)
	if !ok {
		rel = ""
		_, ok = within(dir, w.folder.path)
	}
	if ok && !slices.Contains(w.overlaps, rel) {
		w.overlaps = append(w.overlaps, rel)
	}
}

func (w *Watch) overlapped(path string) bool {
	w.svc.mu.Lock()
	defer w.svc.mu.Unlock()
	return slices.ContainsFunc(w.overlaps, func(dir string) bool { return dir == "" || path == dir || strings.HasPrefix(path, dir+"/") })
}

// locked runs work under mu, unless the folder stops answering.
func (w *Watch) locked(ctx context.Context, work func() error) error {
	return safefs.WhileAnswering(ctx, w.folder.path, func() error {
		w.mu.Lock()
		defer w.mu.Unlock()
		err := work()
		select {
		case <-w.discarded:
		default:
			_ = w.writeJournalLocked() // a full home must not stop the run, or its rollback
		}
		return err
	})
}

// Release ends the Watch, and leaves what Persist wrote for [Service.Resume].
// It may be called again, and on nil.
func (w *Watch) Release() {
	if w == nil {
		return
	}
	w.svc.mu.Lock()
	defer w.svc.mu.Unlock()
	if _, open := w.svc.watches[w]; open {
		delete(w.svc.watches, w)
		close(w.discarded)
	}
}

// Discard ends the Watch without looking at the folder, and forgets what Persist
// wrote. Every Watch needs it or Release, also after Receipt. It may be called
// again, and on nil.
func (w *Watch) Discard() {
	if w == nil {
		return
	}
	w.Release()
	w.power.discard()
	w.svc.mu.Lock()
	file := w.file
	w.svc.mu.Unlock()
	if file != "" { // files that stay behind expire
		_ = os.Remove(file)
		_ = os.Remove(file + journalSuffix)
	}
}
