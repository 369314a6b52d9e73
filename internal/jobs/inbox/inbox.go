// Package inbox watches folders, and hands over each file once it is complete.
package inbox

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"wegate/internal/jobs/alarm"
	"wegate/internal/util/fswatch"
	"wegate/internal/util/safefs"
)

const (
	// A file is complete once it has not changed for this long.
	quiet = 2 * time.Second
	// One that is plainly unfinished gets longer.
	patience = 10 * time.Second
	// One that a program keeps open for writing gets longer still.
	whileOpen = 5 * time.Minute
	// gather lets a burst of changes lead to one look.
	gather = 100 * time.Millisecond
	// afterFault is how soon a folder that cannot be read or watched is tried again.
	afterFault = 30 * time.Second
)

// Box is the files of one folder that belong to one job.
type Box struct {
	Job     string
	Project string // an absolute folder
	Pattern string // relative to it
}

// Options are what a Watcher works with.
type Options struct {
	// Boxes lists the inboxes as they are now. A file belongs to the first that it fits.
	Boxes func() []Box
	// Check returns an error unless a project's folder is really there.
	Check func(dir string) error
	// Taken reports whether a file has been taken and not yet put away.
	Taken func(path string) (bool, error)
	// Take stores a file's trigger. After it has, Taken is true.
	Take func(Box, File) error
	Log  *slog.Logger
}

// Watcher follows inboxes. While nothing arrives it does nothing.
type Watcher struct {
	opts   Options
	kick   chan struct{}
	notify *fswatch.Watcher // nil while there is no inbox
	seen   map[string]sighting
	fault  string // the last one logged
}

// sighting is how a file looked, and since when.
type sighting struct {
	info  fs.FileInfo
	since time.Time
}

// New returns a watcher, which does nothing until it is run.
func New(opts Options) *Watcher { return &Watcher{opts: opts, kick: make(chan struct{}, 1)} }

// Kick makes Run look again, because the boxes have changed or a file was put away.
func (w *Watcher) Kick() {
	select {
	case w.kick <- struct{}{}:
	default:
	}
}

// Run takes the files that are there, and then those that come, until ctx ends.
func (w *Watcher) Run(ctx context.Context) {
	defer w.unwatch()
	for next := time.Now(); ; {
		var ring <-chan time.Time
		var changed <-chan struct{}
		if !next.IsZero() {
			ring = time.After(time.Until(next))
		}
		if w.notify != nil {
			changed = w.notify.Changed()
		}
		select {
		case <-ctx.Done():
			return
		case <-ring:
			next = w.look(time.Now())
			continue
		case <-changed:
		case <-w.kick:
		}
		next = alarm.Sooner(next, time.Now().Add(gather))
	}
}

func (w *Watcher) unwatch() {
	if w.notify != nil {
		w.notify.Close()
		w.notify = nil
	}
}

// look goes through every inbox, and returns when to look again unasked.
func (w *Watcher) look(now time.Time) time.Time {
	r := round{taken: w.opts.Taken, take: w.opts.Take, now: now, earlier: w.seen, seen: map[string]sighting{}}
	w.seen = r.seen
	var dirs []string
	var errs []error
	for _, box := range w.opts.Boxes() {
		dir, err := w.open(box)
		if err == nil {
			dirs = append(dirs, dir)
			err = errors.Join(w.watch(dir), r.scan(box, dir))
		}
		errs = append(errs, err)
	}
	w.watchOnly(dirs)

	err := errors.Join(errs...)
	if err == nil {
		w.fault = ""
		return r.next
	}
	if err.Error() != w.fault {
		w.fault = err.Error()
		w.opts.Log.Error("an inbox cannot be served, and will be tried again", "error", err)
	}
	return alarm.Sooner(r.next, now.Add(afterFault))
}

// open returns a box's folder, which it creates unless the project's is missing.
func (w *Watcher) open(box Box) (string, error) {
	if err := w.opts.Check(box.Project); err != nil {
		return "", err
	}
	dir, err := safefs.Resolve(box.Project, filepath.Dir(box.Pattern))
	if err != nil {
		return "", err
	}
	return dir, os.MkdirAll(dir, 0o755)
}

func (w *Watcher) watch(dir string) (err error) {
	if w.notify == nil {
		if w.notify, err = fswatch.New(func(string) bool { return true }); err != nil {
			return err
		}
	}
	return w.notify.Add(dir)
}

func (w *Watcher) watchOnly(dirs []string) {
	if len(dirs) == 0 || w.notify == nil {
		w.unwatch()
		return
	}
	for _, dir := range w.notify.Paths() {
		if !slices.Contains(dirs, dir) {
			w.notify.Remove(dir)
		}
	}
}

// round is one look at the inboxes.
type round struct {
	taken func(path string) (bool, error)
	take  func(Box, File) error

	now     time.Time
	next    time.Time           // when a file that is still being written is looked at again
	earlier map[string]sighting // in the round before
	seen    map[string]sighting
}

func (r *round) scan(box Box, dir string) error {
	files, err := list(dir, filepath.Base(box.Pattern))
	errs := []error{err}
	var marked, theirMarkers []string
	for _, info := range files {
		path := filepath.Join(dir, info.Name())
		if _, claimed := r.seen[path]; claimed {
			continue
		}
		still := r.unchangedFor(path, info)
		taken, err := r.taken(path)
		switch found := markers(path); {
		case err != nil || taken:
			errs = append(errs, err)
		case still < quiet:
			r.next = alarm.Sooner(r.next, r.now.Add(quiet-still))
		case still < whileOpen && beingWritten(path):
			r.next = alarm.Sooner(r.next, r.now.Add(quiet))
		case len(found) > 0:
			marked = append(marked, path)
			theirMarkers = append(theirMarkers, found...)
		default:
			errs = append(errs, r.takeIfWhole(box, path, still))
		}
	}
	slices.Sort(theirMarkers) // x.done may stand for several files
	return errors.Join(append(errs, move(Done, append(marked, slices.Compact(theirMarkers)...)))...)
}

// list returns the files that fit a pattern, oldest first.
func list(dir, pattern string) (files []fs.FileInfo, err error) {
	entries, err := os.ReadDir(dir)
	for _, e := range entries {
		if fits, _ := filepath.Match(pattern, e.Name()); !fits || !e.Type().IsRegular() || passedOver(e.Name()) {
			continue
		}
		if info, err := e.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int {
		return cmp.Or(a.ModTime().Compare(b.ModTime()), cmp.Compare(a.Name(), b.Name()))
	})
	return files, err
}

// unchangedFor returns how long a file has been seen as it is now. Its own time says
// nothing of that, since a copy can keep the original's.
func (r *round) unchangedFor(path string, info fs.FileInfo) time.Duration {
	s, known := r.earlier[path]
	if !known || s.info.Size() != info.Size() || !s.info.ModTime().Equal(info.ModTime()) {
		s = sighting{info, r.now}
	}
	r.seen[path] = s
	return r.now.Sub(s.since)
}

func (r *round) takeIfWhole(box Box, path string, still time.Duration) error {
	file, err := Read(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil // its run has just put it away
	case err != nil:
		return err
	case still < patience && file.unfinished():
		r.next = alarm.Sooner(r.next, r.now.Add(patience-still))
		return nil
	}
	return r.take(box, file)
}
