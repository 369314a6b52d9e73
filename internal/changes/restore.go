package changes

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

var errNotAFolder = errors.New("a file or symlink has taken the place of its folder")

// restorer moves files from a Change's Before to its After.
type restorer struct {
	svc    *Service
	folder *folder
	root   *os.Root // confines every write, even if a symlink appears meanwhile
}

// restore applies the chosen changes of r. If whole, it also applies those to
// folders that hold none of the files. by is the Watch that asks, if one does.
func (s *Service) restore(r Receipt, chosen []Change, whole bool, by *Watch) ([]Result, error) {
	if len(chosen) == 0 && (!whole || len(r.Folders) == 0) {
		return nil, nil
	}
	f, err := s.folder(r.Dir)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(f.path)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	f.turn <- struct{}{}
	defer func() { <-f.turn }()
	s.using.RLock()
	defer s.using.RUnlock()
	s.disturb(f, by)

	rs := restorer{s, f, root}
	folders := foldersFor(r.Folders, chosen, whole)
	results := make([]Result, len(chosen))
	apply := func(deletions bool) {
		for i, c := range chosen {
			if (c.Kind == Deleted) == deletions {
				results[i] = rs.apply(c)
			}
		}
	}
	// Deletions come first, to make way for a file that was a folder, or the reverse.
	apply(true)
	rs.applyFolders(folders)
	apply(false)
	return results, nil
}

// disturb tells the turns in progress that they did not make all that changes.
func (s *Service) disturb(f *folder, except *Watch) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for w := range s.watches {
		if w != except {
			w.overlapLocked(f.path)
		}
	}
}

func foldersFor(folders, files []Change, whole bool) []Change {
	needed := map[string]bool{}
	for _, c := range files {
		for p := c.onDisk(); p != "." && p != "/"; p = path.Dir(p) {
			needed[p] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(folders), func(c Change) bool {
		return !needed[c.onDisk()] && (!whole || c.Overlapped)
	})
}

// applyFolders reports nothing: a folder that is not empty should stay, and one
// that cannot be made fails the files inside it.
func (rs restorer) applyFolders(folders []Change) {
	for _, c := range slices.Backward(folders) {
		if c.Kind == Deleted && rs.checkFolders(c.onDisk()) == nil {
			_ = rs.root.Remove(c.onDisk())
		}
	}
	for _, c := range folders {
		if c.Kind == Created && rs.checkFolders(c.onDisk()) == nil {
			_ = rs.root.Mkdir(c.onDisk(), c.AfterMode.Perm()|0o700)
		}
	}
}

// checkFolders makes sure that as much of dir as exists is made of real folders.
func (rs restorer) checkFolders(dir string) error {
	if dir == "." || dir == "/" {
		return nil
	}
	if err := rs.checkFolders(path.Dir(dir)); err != nil {
		return err
	}
	info, err := rs.root.Lstat(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil && !info.IsDir() {
		return errNotAFolder
	}
	return err
}

func (rs restorer) apply(c Change) Result {
	outcome, err := rs.change(c)
	if errors.Is(err, ErrExpired) {
		return Result{Path: c.Path, Outcome: Expired}
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // the path is shown anyway
	}
	if err != nil {
		return Result{Path: c.Path, Outcome: Failed, Cause: err.Error()}
	}
	return Result{Path: c.Path, Outcome: outcome}
}

func (rs restorer) change(c Change) (Outcome, error) {
	name := c.onDisk()
	if c.NotUndoable {
		return NoSnapshot, nil
	}
	if !filepath.IsLocal(name) || path.Clean(name) != name {
		return Failed, fmt.Errorf("it is not inside %s", rs.folder.path)
	}
	// This also snapshots what is about to be replaced.
	now, err := rs.svc.readPath(rs.folder, name)
	if err != nil {
		return Failed, err
	}
	is := func(id string, mode fs.FileMode) bool {
		if id == "" {
			return !now.isFile()
		}
		return now.id.String() == id && now.mode == mode
	}
	switch {
	case now.cloud || !now.isFile() && rs.exists(path.Join(path.Dir(name), stubName(path.Base(name)))):
		return NotDownloaded, nil
	case is(c.After, c.AfterMode):
		return Unneeded, nil
	case !is(c.Before, c.BeforeMode) || !now.isFile() && rs.exists(name):
		return EditedSince, nil
	}
	if now.isFile() {
		rs.svc.store.renew(now.id)
		if err := rs.svc.store.sync(now.id); err != nil {
			return Failed, err
		}
	}
	if c.Kind == Deleted {
		return Removed, rs.root.Remove(name)
	}
	return Restored, rs.write(name, parseID(c.After), c.AfterMode)
}

func (rs restorer) exists(name string) bool {
	_, err := rs.root.Lstat(name)
	return err == nil
}

// write replaces name in one step, and only with content that is intact.
func (rs restorer) write(name string, id contentID, mode fs.FileMode) error {
	dir := path.Dir(name)
	if err := rs.checkFolders(dir); err != nil {
		return err
	}
	if !rs.svc.store.renew(id) {
		return ErrExpired
	}
	if err := rs.root.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	tmp := path.Join(dir, ".wegate-"+rand.Text())
	err := rs.create(tmp, id, mode)
	if err == nil {
		err = rs.root.Rename(tmp, name)
	}
	if err != nil {
		_ = rs.root.Remove(tmp)
	}
	return err
}

func (rs restorer) create(name string, id contentID, mode fs.FileMode) error {
	if mode&fs.ModeSymlink != 0 {
		var target strings.Builder
		if err := rs.svc.store.copyTo(&target, id); err != nil {
			return err
		}
		return rs.root.Symlink(target.String(), name)
	}
	f, err := rs.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	err = rs.svc.store.copyTo(f, id)
	_ = f.Chmod(mode.Perm()) // some file systems have no modes
	return errors.Join(err, f.Sync(), f.Close())
}
