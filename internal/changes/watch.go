package changes

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Watch follows one folder through one turn or job run. It stays open, and
// overlaps every other Watch there, until Discard:
//
//	w, err := service.Begin(ctx, dir)
//	...
//	defer w.Discard()
type Watch struct {
	svc    *Service
	folder *folder

	// These are guarded by svc.mu.
	start    start
	overlaps []string // folders in which something else was at work; "" is the whole
	file     string   // where it is persisted
}

// start is the state that a Watch compares with.
type start struct {
	at    time.Time
	tree  *node
	extra []entry // named by path; ignored stands for a file that does not exist
	// reserve has git-ignored files and folders, named by path, for Track.
	reserve []entry
}

// Begin notes the state of dir. The extra files, relative to dir, are tracked
// even if they are git-ignored, and need not exist yet.
//
// If the first snapshot is not done, Begin spends about a second on it. Files
// that it did not reach still appear on the receipt, as NotUndoable.
func (s *Service) Begin(ctx context.Context, dir string, extra ...string) (*Watch, error) {
	f, err := s.folder(dir)
	if err != nil {
		return nil, err
	}
	paths, err := f.extraPaths(extra)
	if err != nil {
		return nil, err
	}
	w := s.open(f, start{at: time.Now()})
	var extraErr error
	tree, err := s.scan(ctx, f, effort{list: 2 * time.Second, read: time.Second, keep: func(tree *node) {
		var files []entry
		files, extraErr = s.readPaths(f, paths)
		s.mu.Lock()
		defer s.mu.Unlock()
		w.start.tree, w.start.extra = tree, files
	}})
	if err = errors.Join(err, extraErr); err != nil {
		w.Discard()
		return nil, err
	}
	s.followUp(f, tree)
	return w, nil
}

// open registers a Watch, and tells it and the others where they overlap.
func (s *Service) open(f *folder, st start) *Watch {
	w := &Watch{svc: s, folder: f, start: st}
	s.mu.Lock()
	defer s.mu.Unlock()
	for other := range s.watches {
		w.overlapLocked(other.folder.path)
		other.overlapLocked(f.path)
	}
	s.watches[w] = struct{}{}
	return w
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

// Receipt returns what has changed since Begin. It may be taken several times,
// and does not end the Watch.
func (w *Watch) Receipt(ctx context.Context) (Receipt, error) {
	s, f := w.svc, w.folder
	var c comparison
	var extraErr error
	tree, err := s.scan(ctx, f, effort{list: 5 * time.Second, read: 5 * time.Second, since: w.start.at, keep: func(tree *node) {
		c.folders("", w.start.tree, tree)
		extraErr = w.compareExtra(&c)
		c.finish(s.store)
	}})
	if err = errors.Join(err, extraErr); err != nil {
		return Receipt{}, err
	}
	s.followUp(f, tree)

	s.mu.Lock()
	defer s.mu.Unlock()
	for _, changes := range [][]Change{c.files, c.dirs} {
		for i := range changes {
			changes[i].Overlapped = slices.ContainsFunc(w.overlaps, func(dir string) bool {
				return dir == "" || strings.HasPrefix(changes[i].onDisk(), dir+"/")
			})
		}
	}
	return Receipt{Dir: f.path, Files: c.files, Folders: c.dirs, Partial: w.start.tree.partial || tree.partial}, nil
}

func (w *Watch) compareExtra(c *comparison) error {
	for _, before := range w.extras() {
		after, err := w.svc.readPath(w.folder, before.name)
		if err != nil {
			return err
		}
		c.files = slices.DeleteFunc(c.files, func(ch Change) bool { return ch.onDisk() == before.name })
		c.file(before.name, &before, &after)
	}
	return nil
}

// Discard ends the Watch without looking at the folder, and forgets what Persist
// wrote. Every Watch needs it, also after Receipt. It may be called again, and on nil.
func (w *Watch) Discard() {
	if w == nil {
		return
	}
	w.svc.mu.Lock()
	delete(w.svc.watches, w)
	file := w.file
	w.file = ""
	w.svc.mu.Unlock()
	if file != "" {
		_ = os.Remove(file) // one that stays behind expires
	}
}

// Rollback puts the files at these paths, absolute or relative to the folder,
// back as they were at Begin. Paths that did not change, or lie outside, are
// passed over. The receipt lists every change found before the rollback, and
// [Service.Diff] can still show what was replaced.
func (w *Watch) Rollback(ctx context.Context, paths ...string) (Receipt, Report, error) {
	receipt, err := w.Receipt(ctx)
	if err != nil {
		return Receipt{}, Report{}, err
	}
	wanted := map[string]bool{}
	for _, path := range paths {
		if rel, err := w.folder.relative(path); err == nil {
			wanted[nfc(rel)] = true
		}
		// The file itself may have been replaced by a symlink.
		if !filepath.IsAbs(path) {
			path = filepath.Join(w.folder.path, path)
		}
		if rel, ok := within(w.folder.path, filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))); ok {
			wanted[nfc(rel)] = true
		}
	}
	chosen := slices.DeleteFunc(slices.Clone(receipt.Files), func(c Change) bool { return !wanted[nfc(c.onDisk())] })
	results, err := w.svc.restore(receipt.reversed(), reverse(chosen), false, w)
	return receipt, Report{Files: results}, err
}
