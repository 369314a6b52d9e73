package changes

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
)

var errNotAFolder = i18n.Errorf(sayFolderReplaced)

// checkFolders makes sure that as much of dir as exists is made of real folders.
func (rs *restorer) checkFolders(dir string) error {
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

func (rs *restorer) exists(name string) bool {
	_, err := rs.root.Lstat(name)
	return err == nil
}

// remove deletes a file, and a database's side files with it: the next database
// of that name would take them for its own.
func (rs *restorer) remove(name string, database bool) error {
	if err := rs.root.Remove(name); err != nil || !database {
		return err
	}
	for _, suffix := range sideSuffixes {
		_ = rs.root.Remove(name + suffix) // most do not exist
	}
	return nil
}

// write replaces name in one step, and only if fill succeeds.
func (rs *restorer) write(name string, mode fs.FileMode, fill func(io.Writer) error) error {
	dir := path.Dir(name)
	if err := rs.checkFolders(dir); err != nil {
		return err
	}
	if err := rs.root.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	if mode&fs.ModeSymlink != 0 {
		var target strings.Builder
		if err := fill(&target); err != nil {
			return err
		}
		return safefs.SymlinkIn(rs.root, target.String(), name)
	}
	return safefs.WriteIn(rs.root, name, 0o600, func(f *os.File) error {
		_ = f.Chmod(mode.Perm()) // some file systems have no modes
		return fill(f)
	})
}

// writeBeside puts c's After next to the file that is in its way.
func (rs *restorer) writeBeside(c Change) (Result, error) {
	extension := path.Ext(c.onDisk())
	stem := strings.TrimSuffix(c.onDisk(), extension)
	name := stem + " (redo)" + extension
	for n := 2; rs.exists(name); n++ {
		name = fmt.Sprintf("%s (redo %d)%s", stem, n, extension)
	}
	err := rs.write(name, c.AfterMode, func(w io.Writer) error { return rs.svc.store.copyTo(w, parseID(c.After)) })
	return Result{Outcome: Beside, Cause: shown(path.Base(name))}, err
}
