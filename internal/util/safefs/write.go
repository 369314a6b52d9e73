// Package safefs keeps paths inside a folder, and writes files so that a crash
// or a name that is already taken destroys nothing.
//
// A junction on Windows counts as a symlink, here and in all of wegate: see
// winsymlink in go.mod.
package safefs

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"wegate/internal/util/i18n"
)

// WriteFile is [Write] for data that is at hand.
func WriteFile(path string, data []byte, perm fs.FileMode) error {
	return Write(path, perm, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Write is [WriteIn] for a path anywhere. A symlink stays, and its target is written.
func Write(path string, perm fs.FileMode, fill func(io.Writer) error) error {
	target, err := Real(path)
	if err != nil {
		return err
	}
	if old, err := os.Stat(target); err == nil && !old.Mode().IsRegular() {
		return i18n.Errorf(sayNotRegular, path)
	}
	root, err := os.OpenRoot(filepath.Dir(target))
	if err != nil {
		return i18n.Errorf(sayCannotWrite, path, err)
	}
	defer root.Close()
	err = WriteIn(root, filepath.Base(target), perm, func(f *os.File) error { return fill(f) })
	if err != nil {
		return i18n.Errorf(sayCannotWrite, path, err)
	}
	return nil
}

// WriteIn replaces whatever has a name in root with what fill writes, all at
// once and synced to disk, or else leaves it as it was. An existing file keeps
// its mode, unless fill changes it; perm is for a new one. The folder must exist.
func WriteIn(root *os.Root, name string, perm fs.FileMode, fill func(*os.File) error) error {
	temp, err := writeTemp(root, name, perm, fill)
	if err != nil {
		return err
	}
	return replace(root, temp, name)
}

// SymlinkIn replaces whatever has a name in root with a symlink, all at once.
func SymlinkIn(root *os.Root, target, name string) error {
	temp := tempBeside(name)
	if err := root.Symlink(target, temp); err != nil {
		return err
	}
	return replace(root, temp, name)
}

// writeTemp makes the synced file that is to replace name. After an error there is none.
func writeTemp(root *os.Root, name string, perm fs.FileMode, fill func(*os.File) error) (temp string, err error) {
	old, err := root.Lstat(name)
	keepMode := err == nil && old.Mode().IsRegular()
	if keepMode {
		perm = old.Mode().Perm()
	}
	temp = tempBeside(name)
	f, err := root.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return "", err
	}
	if keepMode {
		_ = f.Chmod(perm) // undoes the umask, where the file system has modes
	}
	if err := fillAndClose(f, fill); err != nil {
		return "", errors.Join(err, root.Remove(temp))
	}
	return temp, nil
}

// tempBeside returns an unused hidden name in the same folder.
func tempBeside(name string) string {
	return filepath.Join(filepath.Dir(name), ".wegate-"+rand.Text()[:12]+".tmp")
}

func fillAndClose(f *os.File, fill func(*os.File) error) error {
	err := fill(f)
	if err == nil {
		err = f.Sync()
	}
	return errors.Join(err, f.Close())
}

// replace renames temp to name, or else removes it.
func replace(root *os.Root, temp, name string) error {
	if err := RetryWhileHeld(func() error { return renameIn(root, temp, name) }); err != nil {
		return errors.Join(err, root.Remove(temp))
	}
	return nil
}

func renameIn(root *os.Root, temp, name string) error {
	if err := root.Rename(temp, name); err != nil {
		return err
	}
	syncDir(root.Open, filepath.Dir(name))
	return nil
}

// syncDir makes a rename durable. Windows and some network drives cannot sync
// a folder, and the rename has happened either way, so failure is not reported.
func syncDir(open func(string) (*os.File, error), dir string) {
	if f, err := open(dir); err == nil {
		_ = f.Sync()
		_ = f.Close()
	}
}
