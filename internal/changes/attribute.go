package changes

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// Receipt returns what has changed since Begin. It may be taken several times,
// and does not end the Watch.
func (w *Watch) Receipt(ctx context.Context) (Receipt, error) {
	var receipt Receipt
	err := w.locked(ctx, func() error {
		seen, err := w.receiptLocked(ctx)
		if err == nil {
			receipt = w.withPower(seen)
		}
		return err
	})
	if err != nil {
		return Receipt{}, err
	}
	return receipt, nil
}

// Writing reports whether a receipt can have anything on it: a call has started
// that can write in the folder, or a file that grants power may have been written.
func (w *Watch) Writing() bool {
	return w.hasStarted() || w.power != nil && (w.power.resumed || w.power.stored.Load())
}

func (w *Watch) hasStarted() bool {
	w.svc.mu.Lock()
	defer w.svc.mu.Unlock()
	return len(w.reach) > 0
}

// SawChanges reports whether the looks so far have found a change of the turn's.
// Unlike Receipt, it does not look at the folder again.
func (w *Watch) SawChanges(ctx context.Context) bool {
	var saw bool
	err := w.locked(ctx, func() error {
		saw = !w.sumUpLocked().Empty()
		return nil
	})
	return err == nil && saw
}

func (w *Watch) receiptLocked(ctx context.Context) (Receipt, error) {
	if _, err := w.look(ctx, true); err != nil {
		return Receipt{}, err
	}
	return w.sumUpLocked(), nil
}

// sumUpLocked returns the receipt of the history.
func (w *Watch) sumUpLocked() Receipt {
	w.svc.using.RLock()
	defer w.svc.using.RUnlock()
	r := Receipt{Dir: w.folder.path, Partial: w.start.tree.partial || w.missed.Load()}
	for path, steps := range w.history {
		if c, changed := w.svc.ownPart(steps); changed {
			r.Files = append(r.Files, w.describe(c, path, steps))
		} else if c, changed := total(steps); changed {
			r.Meanwhile = append(r.Meanwhile, c)
		}
	}
	r.Files = w.svc.store.finish(foldSideFiles(r.Files))
	r.Meanwhile = w.svc.store.finish(foldSideFiles(r.Meanwhile))
	r.Meanwhile = slices.DeleteFunc(r.Meanwhile, func(c Change) bool {
		return slices.ContainsFunc(r.Files, func(own Change) bool { return own.Path == c.Path })
	})
	if !slices.ContainsFunc(r.Files, func(c Change) bool { return !c.Attachment }) {
		r.Files = nil
	}
	r.Folders = w.foldersOf(r.Files)
	return r
}

// describe adds to the turn's change of a file what its calls say about it.
func (w *Watch) describe(c Change, path string, steps []*step) Change {
	unnamed := slices.ContainsFunc(steps, func(st *step) bool { return st.own() && !st.named() })
	c.Overlapped = unnamed && w.overlapped(path)
	c.Attachment = len(steps) == 1 && steps[0].by[0].attachments
	c.Database = slices.ContainsFunc(steps, func(st *step) bool { return st.Database })
	c.State = w.isState(path)
	if c.Kind == Created {
		c.Template = w.templates[path].String()
	}
	return c
}

// foldersOf returns the folders that the turn created or deleted.
func (w *Watch) foldersOf(files []Change) (folders []Change) {
	var c comparison
	c.folders("", w.start.tree, w.seen)
	needed := parentsOf(files)
	for _, dir := range c.dirs {
		if path := dir.onDisk(); w.ownFolders[path] || needed[path] {
			dir.Overlapped = w.overlapped(path)
			folders = append(folders, dir)
		}
	}
	return folders
}

// parentsOf returns the paths of the files, and of every folder above them.
func parentsOf(files []Change) map[string]bool {
	paths := map[string]bool{}
	for _, c := range files {
		for p := c.onDisk(); p != "." && p != "/"; p = path.Dir(p) {
			paths[p] = true
		}
	}
	return paths
}

// finish orders the files, marks those that cannot be undone, and starts the
// expiry of their snapshots.
func (s *store) finish(files []Change) []Change {
	slices.SortFunc(files, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	lost := map[int64]bool{} // the sizes of deleted files that have no snapshot
	for i := range files {
		c := &files[i]
		c.NotUndoable = c.Mixed || c.Database && !c.State
		for _, v := range []version{c.before(), c.after()} {
			if v.exists && !s.renew(parseID(v.id)) {
				c.NotUndoable = true
			}
		}
		if c.Kind == Deleted && c.NotUndoable {
			lost[c.Size] = true
		}
	}
	// Undoing half of a move would remove the only copy.
	for i := range files {
		if c := &files[i]; c.Kind == Created && c.AfterMode&fs.ModeSymlink == 0 && lost[c.Size] {
			c.NotUndoable = true
		}
	}
	return files
}
