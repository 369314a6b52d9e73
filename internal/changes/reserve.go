package changes

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// How much of what git ignores is put in reserve.
const (
	maxReserved      = 1000 // files and folders
	maxReservedBytes = 16 << 20
)

// Reserve copies the small files that git ignores, for an agent that writes
// before its call is reported. They stay off the receipt until a call names
// them. Hidden names, which often hold secrets, and dependencies are left out.
// Call it before Persist.
func (w *Watch) Reserve(ctx context.Context) {
	w.update(ctx, func() error {
		w.svc.using.RLock()
		defer w.svc.using.RUnlock()
		r := reserver{svc: w.svc, folder: w.folder}
		r.search("", w.start.tree)
		w.svc.mu.Lock()
		defer w.svc.mu.Unlock()
		w.start.reserve = r.found
		return nil
	})
}

type reserver struct {
	svc          *Service
	folder       *folder
	found        []entry
	count, bytes int64
}

func (r *reserver) search(dir string, n *node) {
	for _, e := range n.entries {
		if e.isDir() {
			r.search(join(dir, e.name), e.child)
		} else if e.state == ignored {
			path := join(dir, e.name)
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
	case info.Size() <= min(smallFile, maxReservedBytes-r.bytes) && r.svc.store.hasRoom(info.Size(), reservedRoom):
		if e, err := r.svc.readPath(r.folder, path, nil, false); err == nil {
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

// reserved returns the copy of a file that is in reserve, or nil if the reserve
// proves that there was no such file.
func (st start) reserved(path string) (was *entry, known bool) {
	for i, e := range st.reserve {
		if e.name == path {
			was, known = &st.reserve[i], true
		} else if rest, below := strings.CutPrefix(path, e.name+"/"); below && e.isDir() {
			was, known = e.child.lookUp(rest)
		}
	}
	return was, known && !was.hidden()
}
