package changes

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// name adds a path to a span, and tracks the file there whatever the rules say.
func (w *Watch) name(s *span, name string) {
	for _, path := range w.folder.spellings(name) {
		path = w.seen.spelling(w.folder.path, path)
		if w.folder.excludes(path) {
			continue
		}
		s.paths = append(s.paths, path)
		was, _ := w.seen.lookUp(path)
		if info, err := os.Lstat(filepath.Join(w.folder.path, path)); was.isDir() || err == nil && info.IsDir() {
			s.folders = true
		} else if _, tracked := w.named[path]; !tracked {
			w.setNamed(path, w.lastKnown(path))
		}
	}
}

func (w *Watch) setNamed(path string, e entry) {
	w.svc.mu.Lock()
	defer w.svc.mu.Unlock()
	e.name = path
	w.named[path] = e
}

// lastKnown returns a file as it was last seen. One that was never seen is as
// it is now if the disk says that it has not been written since Begin, and
// otherwise a file of unknown content.
func (w *Watch) lastKnown(path string) entry {
	was, known := w.seen.lookUp(path)
	if !known || was.hidden() {
		if kept, reserved := w.start.reserved(path); reserved {
			was, known = kept, true
		}
	}
	if known && was == nil {
		return entry{state: ignored}
	}
	if was.isFile() {
		return *was
	}
	now, err := w.svc.readPath(w.folder, path, nil, false)
	existed := known && was.state == ignored
	if err == nil && (now.isFile() && now.written().Before(w.start.at) || !now.isFile() && !existed) {
		return now
	}
	return entry{state: unsaved}
}

// compareNamed reads each named file again. Copying a job's database takes
// long, so that is left out unless thorough.
func (w *Watch) compareNamed(c *comparison, thorough bool) error {
	w.svc.using.RLock()
	defer w.svc.using.RUnlock()
	for path, before := range w.named {
		if before.database && !thorough {
			continue
		}
		after, err := w.svc.readPath(w.folder, path, &before, w.isState(path))
		if err != nil {
			return err
		}
		c.file(path, &before, &after, after.written())
		w.setNamed(path, after)
	}
	return nil
}

// isState reports whether a file was named at Begin.
func (w *Watch) isState(path string) bool {
	return slices.ContainsFunc(w.start.extra, func(e entry) bool { return e.name == path })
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
	return nil, e.isFile()
}

// mayHold reports whether a name could mean one of the entries after all: many
// disks ignore case and Unicode form, and iCloud evicts files.
func (n *node) mayHold(name string) bool {
	return find(n.entries, stubName(name)) != nil || n.alike(name) != nil
}

func (n *node) alike(name string) *entry {
	name = nfc(name)
	for i := range n.entries {
		if strings.EqualFold(nfc(n.entries[i].name), name) {
			return &n.entries[i]
		}
	}
	return nil
}

// spelling returns a path below dir as the disk lists it, where the disk takes
// another case or Unicode form for the same name.
func (n *node) spelling(dir, path string) string {
	name, rest, deeper := strings.Cut(path, "/")
	e := find(n.entries, name)
	if e == nil {
		e = n.alike(name)
		if e == nil || !sameOnDisk(filepath.Join(dir, name), filepath.Join(dir, e.name)) {
			return path
		}
	}
	if !deeper {
		return e.name
	}
	if e.isDir() {
		rest = e.child.spelling(filepath.Join(dir, e.name), rest)
	}
	return e.name + "/" + rest
}

func sameOnDisk(a, b string) bool {
	first, errFirst := os.Lstat(a)
	second, errSecond := os.Lstat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}
