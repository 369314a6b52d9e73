package changes

import (
	"context"
	"io/fs"
	"slices"
	"time"
)

// step is what happened to one file between two looks.
type step struct {
	Change
	at time.Time // by the disk's clock
	by []*span   // the calls that can have made it
}

// own reports whether the step is the turn's.
func (st *step) own() bool {
	return slices.ContainsFunc(st.by, func(s *span) bool { return !s.void })
}

// named reports whether a call that can have made the step named its file.
func (st *step) named() bool {
	return slices.ContainsFunc(st.by, func(s *span) bool { return !s.void && s.names(st.onDisk()) })
}

// look adds to the history what has changed since the last look, and returns
// that. Unless whole, it reads only the files that were named.
func (w *Watch) look(ctx context.Context, whole bool) (found []*step, err error) {
	c := comparison{since: w.scanned}
	if whole {
		err = w.compareTree(ctx, &c)
	}
	if err == nil {
		err = w.compareNamed(&c, true)
	}
	return w.record(&c), err
}

func (w *Watch) compareTree(ctx context.Context, c *comparison) error {
	s, began := w.svc, time.Now()
	tree, err := s.scan(ctx, w.folder, effort{list: 5 * time.Second, read: 5 * time.Second, since: w.start.at, keep: func(tree *node) {
		c.folders("", w.seen, tree)
		s.mu.Lock()
		defer s.mu.Unlock()
		w.seen = tree
	}})
	if err != nil {
		return err
	}
	w.scanned = began
	if tree.partial {
		w.missed.Store(true)
	}
	c.files = slices.DeleteFunc(c.files, func(ch Change) bool {
		_, named := w.named[ch.onDisk()]
		return named
	})
	s.followUp(w.folder, tree)
	return nil
}

func (w *Watch) record(c *comparison) (found []*step) {
	for _, ch := range c.files {
		path := ch.onDisk()
		st := &step{Change: ch, at: c.times[path]}
		st.by = w.authors(path, st.at)
		w.svc.store.renew(parseID(ch.Before))
		w.svc.store.renew(parseID(ch.After))
		w.history[path] = append(w.history[path], st)
		w.steps = append(w.steps, st)
		found = append(found, st)
	}
	for _, ch := range c.dirs {
		path := ch.onDisk()
		w.ownFolders[path] = len(w.authors(path, c.times[path])) > 0
	}
	return found
}

// Mark is a point in a Watch's history.
type Mark int

// Mark returns the point of the last look.
func (w *Watch) Mark() Mark {
	w.mu.Lock()
	defer w.mu.Unlock()
	return Mark(len(w.steps))
}

// ChangedSince returns the paths of the files that anyone has changed after m.
func (w *Watch) ChangedSince(ctx context.Context, m Mark) ([]string, error) {
	var changed []Change
	err := w.locked(ctx, func() error {
		_, err := w.look(ctx, true)
		for _, st := range w.steps[m:] {
			changed = append(changed, st.Change)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, c := range foldSideFiles(changed) {
		paths = append(paths, c.Path)
	}
	return paths, nil
}

// version is a file on one side of a Change.
type version struct {
	exists bool
	id     string // empty if it was not read
	mode   fs.FileMode
}

func (c Change) before() version { return version{c.Kind != Created, c.Before, c.BeforeMode} }
func (c Change) after() version  { return version{c.Kind != Deleted, c.After, c.AfterMode} }

func (e *entry) version() version {
	if !e.isFile() {
		return version{}
	}
	return version{true, e.id.String(), e.mode}
}

// is reports whether two versions are known to be the same.
func (v version) is(other version) bool { return v == other && (!v.exists || v.id != "") }

// from returns c as a change that begins at another version.
func (c Change) from(before version) Change {
	c.Before, c.BeforeMode = before.id, before.mode
	switch {
	case c.Kind == Deleted:
	case before.exists:
		c.Kind = Changed
	default:
		c.Kind = Created
	}
	return c
}

// total returns the sum of a file's steps, and whether they changed anything.
func total(steps []*step) (Change, bool) {
	before, last := steps[0].before(), steps[len(steps)-1]
	return last.from(before), !before.is(last.after())
}

// ownPart returns the sum of the steps that are the turn's, and whether they
// changed anything. What others wrote between two of them is added to Before,
// so that an undo keeps it.
func (s *Service) ownPart(steps []*step) (Change, bool) {
	var before version
	var last *step
	var mixed bool
	var earlier []string
	for i, st := range steps {
		switch {
		case !st.own():
			continue
		case last == nil:
			before = st.before()
		case last != steps[i-1]:
			var clean bool
			before, clean = s.carryOver(before, last.after(), st.before())
			mixed = mixed || !clean
		}
		last = st
		earlier = append(earlier, st.Before)
	}
	if last == nil {
		return Change{}, false
	}
	c := last.from(before)
	if mixed {
		c.Mixed = true
		c.Earlier = earlier
	}
	return c, mixed || !before.is(last.after())
}

// carryOver applies to before what others changed between ours and theirs.
func (s *Service) carryOver(before, ours, theirs version) (_ version, clean bool) {
	if !ours.exists || !theirs.exists || before.is(ours) {
		return theirs, true
	}
	if ours.is(theirs) {
		return before, true
	}
	now, err := s.text(theirs)
	if err != nil {
		return before, false
	}
	merged, err := s.mergeVersions(ours, before, now)
	if err != nil {
		return before, false
	}
	id, err := s.keepText(merged)
	return version{true, id.String(), theirs.mode}, err == nil
}
