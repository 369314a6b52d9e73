package changes

import (
	"errors"
	"io"
	"io/fs"
	"strings"
	"time"
)

const (
	smallFile = 1 << 20 // larger files may not crowd notes out of the store
	// maxHashed is the largest file that is read only to tell whether it changed.
	maxHashed = 128 << 20
)

// readFile returns the entry of a file whose content is not known to be old's.
func (sc *scanner) readFile(d dir, siblings []entry, old *entry, st stamp) entry {
	e := entry{name: old.name, stamp: st, state: unsaved}
	if st.cloud {
		return e
	}
	e.database = hasDatabaseName(old.name, func(name string) bool {
		if find(siblings, name) == nil {
			return false
		}
		st, err := d.stat(name)
		return err == nil && st.mode.IsRegular()
	})
	if e.database {
		return e
	}
	if !sc.hasTimeToRead(st, old.state == pending && st == old.stamp) {
		e.state = pending
		return e
	}
	// The stamp is taken before the content, so a write in between shows next time.
	racy := st.recent(time.Now())
	content, err := openContent(d, old.name, st)
	if err != nil {
		return e
	}
	defer content.Close()
	if e.database = isDatabaseHeader(header(content)); e.database {
		return e
	}
	if sc.claimRoom(old, st.size) {
		e.racy = racy
		return sc.save(e, content)
	}
	if st.size <= maxHashed && (racy || old.racy) {
		e.racy = racy
		e.id, _ = hashOf(io.LimitReader(content, maxHashed)) // unreadable: the stamp must do
	}
	return e
}

func (sc *scanner) save(e entry, content io.ReadSeeker) entry {
	floor := int64(reservedRoom)
	if since := sc.effort.since; !since.IsZero() && e.written().After(since.Add(-coarseTick)) {
		floor = lastRoom
	}
	var err error
	e.id, err = sc.svc.store.put(content, sc.svc.opts.MaxFile, floor)
	if err == nil {
		e.state = saved
	} else if !errors.Is(err, errTooLarge) {
		sc.failure.Store(&err)
	}
	return e
}

func (sc *scanner) hasTimeToRead(st stamp, backlog bool) bool {
	if sc.effort.read == 0 || sc.stopped() {
		return false
	}
	if since := sc.effort.since; backlog && !since.IsZero() && max(st.mtime, st.ctime) < since.Add(-coarseTick).UnixNano() {
		return false
	}
	n := sc.reads.Add(1)
	return n == 1 || st.size <= smallFile && n <= freeReads || time.Since(sc.start) < sc.effort.read
}

// claimRoom reports whether a file of this size may take old's place in the store.
func (sc *scanner) claimRoom(old *entry, size int64) bool {
	if size > sc.svc.opts.MaxFile {
		return false
	}
	var floor int64
	if size > smallFile && sc.effort.since.IsZero() {
		floor = sc.svc.opts.MaxTotal / 4
	}
	if old.state == saved {
		size -= old.size
	}
	if sc.room.Add(-size) < floor && size > 0 {
		sc.room.Add(size)
		return false
	}
	return true
}

// openContent opens a file. The content of a symlink is its target's name.
func openContent(d dir, name string, st stamp) (io.ReadSeekCloser, error) {
	if st.mode&fs.ModeSymlink == 0 {
		return d.openFile(name)
	}
	target, err := d.readlink(name)
	return linkContent{strings.NewReader(target)}, err
}

type linkContent struct{ *strings.Reader }

func (linkContent) Close() error { return nil }
