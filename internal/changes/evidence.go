package changes

import (
	"context"
	"crypto/sha256"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

// Linger is how long after a call that Lingers a change still counts as that
// call's. The Obsidian CLI returns before its app has written.
const Linger = time.Second

// Call is something that a turn does and that may write files.
type Call struct {
	ID string
	// Paths are the files or folders that it names, absolute or relative to the
	// watched folder. Those outside it are passed over.
	Paths []string
	// Anywhere says that it can write files without naming them, as a shell can.
	Anywhere bool
	// Lingers says that it may have asked another program to write.
	Lingers bool
	// Since is the earliest that it can have begun, if it is reported late.
	Since time.Time
}

// span is the time during which a call may have written.
type span struct {
	paths    []string // as on a receipt
	anywhere bool
	lingers  bool
	folders  bool // one of the paths is a folder
	// A change that was not seen to happen inside the span is dated by the disk,
	// and counts if it falls between these.
	from, until time.Time
	void        bool // the call never ran
	attachments bool // its files came with the message
}

func (s *span) names(path string) bool {
	return slices.ContainsFunc(s.paths, func(p string) bool { return p == path || strings.HasPrefix(path, p+"/") })
}

func (s *span) reaches(path string) bool { return s.anywhere || s.names(path) }

func (s *span) holds(t time.Time) bool { return !t.Before(s.from) && !t.After(s.until) }

// needsScan reports whether reading the named files is not enough to see what it wrote.
func (s *span) needsScan() bool { return s.anywhere || s.folders }

// Start notes how the files that a call can reach stand before it runs. For a
// call that has started already, it adds the paths that are new.
func (w *Watch) Start(ctx context.Context, c Call) {
	w.update(ctx, func() error { return w.startLocked(ctx, c) })
}

func (w *Watch) startLocked(ctx context.Context, c Call) error {
	running := w.running[c.ID]
	s := &span{anywhere: c.Anywhere, lingers: c.Lingers, from: c.Since}
	for _, name := range c.Paths {
		w.name(s, name)
	}
	if running != nil && !slices.ContainsFunc(s.paths, func(p string) bool { return !running.names(p) }) {
		return nil
	}
	w.svc.beginWriting(w, s)
	found, err := w.look(ctx, s.needsScan() && !w.countsSinceLastScan(s))
	w.surveyBefore(s, c.Paths)
	if running != nil {
		running.paths = append(running.paths, s.paths...)
		running.folders = running.folders || s.folders
		return err
	}
	w.running[c.ID] = s
	if !c.Since.IsZero() {
		s.until = time.Now()
		claimEarlyWrites(s, found)
	}
	return err
}

// countsSinceLastScan reports whether all that has changed since the last scan
// is the turn's anyway, so that a call which starts now needs no scan before it:
// the call may have begun before that scan, or an earlier one still lingers.
func (w *Watch) countsSinceLastScan(s *span) bool {
	if !s.anywhere || w.seen.partial || w.missed.Load() {
		return false
	}
	if !s.from.IsZero() && !w.scanned.Before(s.from) {
		return true
	}
	now := time.Now()
	return slices.ContainsFunc(w.lingering, func(earlier *span) bool { return earlier.anywhere && earlier.holds(now) })
}

var emptyContent = contentID(sha256.Sum256(nil))

// claimEarlyWrites gives a call that was reported late what it wrote before. Of
// a named file that is only the emptying with which a write begins: End decides
// on the rest, when it is known whether the call wrote after the report.
func claimEarlyWrites(s *span, found []*step) {
	for _, st := range found {
		named := s.names(st.onDisk())
		// A file that is caught while it is emptied may still show its old size and time.
		emptied := named && st.After == emptyContent.String()
		removed := named && (st.Kind == Deleted || st.Size == 0)
		if emptied || (s.anywhere || removed) && s.holds(st.at) {
			st.by = append(st.by, s)
		}
	}
}

// End notes what a call has written, and reports whether there is anything. If
// a call that is reported late succeeded, and a file that it named has not
// changed since Start, it had written that file before.
func (w *Watch) End(ctx context.Context, id string, succeeded bool) (wrote bool) {
	var found atomic.Bool
	w.update(ctx, func() error {
		s := w.running[id]
		if s == nil {
			return nil
		}
		_, err := w.look(ctx, s.needsScan())
		delete(w.running, id)
		if s.lingers {
			s.until = time.Now().Add(Linger)
			w.lingering = append(w.lingering, s)
		}
		found.Store(w.settle(s, succeeded && !s.from.IsZero()))
		return err
	})
	return found.Load()
}

// settle reports whether any change is a span's. If late, it first gives the
// span the last change to each named file in which it has none.
func (w *Watch) settle(s *span, late bool) (wrote bool) {
	for path, steps := range w.history {
		if slices.ContainsFunc(steps, func(st *step) bool { return slices.Contains(st.by, s) }) {
			wrote = true
		} else if late && s.names(path) {
			last := steps[len(steps)-1]
			last.by = append(last.by, s)
			wrote = true
		}
	}
	return wrote
}

// Cancel says that a call has not run: it was refused, or waits for approval.
// It may be started again.
func (w *Watch) Cancel(ctx context.Context, id string) {
	w.update(ctx, func() error {
		if s := w.running[id]; s != nil {
			s.void = true
			delete(w.running, id)
		}
		return nil
	})
}

// update changes the evidence. If the folder cannot be looked at, the receipt is Partial.
func (w *Watch) update(ctx context.Context, change func() error) {
	if err := w.locked(ctx, change); err != nil {
		w.missed.Store(true)
	}
}

// authors returns the calls that can have made a change that has just been found.
func (w *Watch) authors(path string, at time.Time) (by []*span) {
	for _, s := range w.running {
		if s.reaches(path) {
			by = append(by, s)
		}
	}
	for _, s := range w.lingering {
		if s.reaches(path) && s.holds(at) {
			by = append(by, s)
		}
	}
	return by
}
