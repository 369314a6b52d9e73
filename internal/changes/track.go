package changes

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// How much of what git ignores is put in reserve.
const (
	maxReserved      = 1000 // files and folders
	maxReservedBytes = 16 << 20
)

// Reserve copies the small files that git ignores, so that Track succeeds even
// after a write. They stay off the receipt until then. Hidden names, which often
// hold secrets, and dependencies are left out. Call it before Persist.
func (w *Watch) Reserve() {
	w.svc.using.RLock()
	defer w.svc.using.RUnlock()
	r := reserver{folder: w.folder, readPath: w.svc.readPath}
	r.search("", w.start.tree)
	w.svc.mu.Lock()
	defer w.svc.mu.Unlock()
	w.start.reserve = r.found
}

type reserver struct {
	folder       *folder
	readPath     func(*folder, string) (entry, error)
	found        []entry
	count, bytes int64
}

func (r *reserver) search(dir string, n *node) {
	for _, e := range n.entries {
		if path := join(dir, e.name); e.isDir() {
			r.search(path, e.child)
		} else if e.state == ignored {
			if e = r.read(path, n.entries); e.state != ignored {
				e.name = path
				r.found = append(r.found, e)
			}
		}
	}
}

// read returns a file or a folder as it is now, or as ignored if it is left out.
func (r *reserver) read(path string, siblings []entry) entry {
	name, abs := filepath.Base(path), filepath.Join(r.folder.path, path)
	left := entry{name: name, state: ignored}
	if r.count >= maxReserved || name[0] == '.' || isDependency(name, siblings) || r.folder.exclude[path] {
		return left
	}
	r.count++
	switch info, err := os.Lstat(abs); {
	case err != nil:
	case info.IsDir():
		if names, err := namesIn(abs); err == nil && len(names) <= maxReserved { // else some are missing
			n := &node{entries: relist(nil, names)}
			for i, e := range n.entries {
				n.entries[i] = r.read(join(path, e.name), n.entries)
			}
			return entry{name: name, state: subdir, child: n}
		}
	case info.Size() <= min(smallFile, maxReservedBytes-r.bytes):
		if e, err := r.readPath(r.folder, path); err == nil {
			e.name, r.bytes = name, r.bytes+e.size
			return e
		}
	}
	return left
}

func namesIn(path string) ([]string, error) {
	d, err := openRoot(path)
	if err != nil {
		return nil, err
	}
	defer d.close()
	return d.names(maxReserved)
}

// Track extends the Watch to a file that it left out, such as a git-ignored one,
// and reports whether the file can be rolled back. That needs proof of how it
// was at Begin, so unless it is in reserve, call Track before it is written.
// What Track learns is added to what Persist wrote.
func (w *Watch) Track(name string) bool {
	path, err := w.folder.relative(name)
	if err != nil {
		return false
	}
	if slices.ContainsFunc(w.extras(), func(e entry) bool { return e.name == path }) {
		return true
	}
	was, known := w.start.tree.lookUp(path)
	if known && was.isFile() && was.state != pending {
		return was.state == saved
	}
	for _, e := range w.start.reserve {
		if e.name == path {
			was, known = &e, true
		} else if rest, below := strings.CutPrefix(path, e.name+"/"); below && e.isDir() {
			was, known = e.child.lookUp(rest)
		}
	}
	switch {
	case known && was == nil:
		w.addExtra(path, entry{state: ignored})
	case known && was.state == saved:
		w.addExtra(path, *was)
	default:
		return w.trackAsItIs(path, known)
	}
	return true
}

// trackAsItIs tracks a file that has not been written since Begin.
func (w *Watch) trackAsItIs(path string, existed bool) bool {
	s := w.svc
	s.using.RLock()
	defer s.using.RUnlock()
	// If two readings agree, no write came between the first one's stamp and its content.
	now, err := s.readPaths(w.folder, []string{path, path})
	if err != nil || now[0] != now[1] {
		return false
	}
	absent := !now[0].isFile() && !existed
	untouched := now[0].state == saved && max(now[0].mtime, now[0].ctime) < w.start.at.UnixNano()
	if !absent && !untouched {
		return false
	}
	if file := w.addExtra(path, now[0]); file != "" {
		if err := w.persistTo(file); err != nil {
			s.opts.Log.Warn("a file could not be rolled back after a crash", "file", path, "error", err)
		}
	}
	return true
}

func (w *Watch) extras() []entry {
	w.svc.mu.Lock()
	defer w.svc.mu.Unlock()
	return w.start.extra
}

// addExtra returns where the Watch is persisted, if it is.
func (w *Watch) addExtra(path string, e entry) (file string) {
	w.svc.mu.Lock()
	defer w.svc.mu.Unlock()
	e.name = path
	w.start.extra = append(slices.Clip(w.start.extra), e)
	return w.file
}

// lookUp returns the entry at a path, or nil if there is none. It is not known
// what a folder holds that was left out.
func (n *node) lookUp(path string) (e *entry, known bool) {
	name, rest, deeper := strings.Cut(path, "/")
	if e = find(n.entries, name); e == nil && n.mayHold(name) {
		e = &entry{name: name, state: opaque}
	}
	switch {
	case n.skipped:
		return nil, false
	case e == nil || !deeper:
		return e, true
	case e.isDir():
		return e.child.lookUp(rest)
	}
	return nil, false
}

// mayHold reports whether a name could mean one of the entries after all: many
// disks ignore case and Unicode form, and iCloud evicts files.
func (n *node) mayHold(name string) bool {
	stub, name := stubName(name), nfc(name)
	return slices.ContainsFunc(n.entries, func(e entry) bool { return e.name == stub || strings.EqualFold(nfc(e.name), name) })
}
