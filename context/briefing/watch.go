package briefing

import (
	"errors"
	"time"

	"wegate/internal/util/textfile"
)

// stamp is what a stat says of a path. The zero value is one that is absent.
type stamp struct {
	size, modified int64
	changed        int64 // when anything about it last changed, in Unix nanoseconds
	inode          uint64
	mode           uint32
}

// watch has the stamps of all the paths that a result was made from, each taken
// before the path was read.
type watch struct {
	paths  []statPath
	stamps []stamp
	// unsettled says that the result can go out of date with no stamp changing.
	unsettled bool
}

func (w *watch) visit(path string) {
	p, now := newStatPath(path), time.Now()
	s := p.stat()
	w.paths, w.stamps = append(w.paths, p), append(w.stamps, s)
	w.unsettled = w.unsettled || s.recent(now)
}

// recent reports whether a second edit could still get the same timestamp.
// Clocks of file systems tick every few milliseconds, but FAT's every 2 seconds.
func (s stamp) recent(now time.Time) bool {
	tick := 30 * time.Millisecond
	if s.changed%int64(10*time.Millisecond) == 0 {
		tick += 2 * time.Second
	}
	return s.changed > now.Add(-tick).UnixNano()
}

// notice takes the errors met on the way. A download can end with no stamp changing.
func (w *watch) notice(errs ...error) {
	w.unsettled = w.unsettled || errors.Is(errors.Join(errs...), textfile.ErrNotDownloaded)
}

// holds reports whether the result is still true.
func (w *watch) holds() bool {
	if w.unsettled {
		return false
	}
	for i, p := range w.paths {
		if p.stat() != w.stamps[i] {
			return false
		}
	}
	return true
}
