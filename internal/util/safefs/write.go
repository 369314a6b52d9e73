// Package safefs keeps paths inside a folder, and writes files so that a crash
// or a name that is already taken destroys nothing.
package safefs

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteFile is [Write] for data that is at hand.
func WriteFile(path string, data []byte, perm fs.FileMode) error {
	return Write(path, perm, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Write replaces a file with what fill writes, all at once and synced to disk,
// or else leaves it as it was. A symlink stays, and its target is written. An
// existing file keeps its mode; perm is for a new one. The folder must exist.
func Write(path string, perm fs.FileMode, fill func(io.Writer) error) error {
	target, err := Real(path)
	if err != nil {
		return err
	}
	old, err := os.Stat(target)
	if err == nil {
		if !old.Mode().IsRegular() {
			return fmt.Errorf("write %s: not a regular file", path)
		}
		perm = old.Mode().Perm()
	}
	temp, err := writeTemp(filepath.Dir(target), perm, fill)
	if err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	if old != nil {
		_ = os.Chmod(temp, perm) // undoes the umask, where the file system has modes
	}
	if err := os.Rename(temp, target); err != nil {
		return errors.Join(err, os.Remove(temp))
	}
	syncDir(filepath.Dir(target))
	return nil
}

// writeTemp makes a hidden, synced file in dir. After an error there is none.
func writeTemp(dir string, perm fs.FileMode, fill func(io.Writer) error) (path string, err error) {
	path = filepath.Join(dir, ".wegate-"+rand.Text()[:12]+".tmp")
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return "", err
	}
	if err = fill(f); err == nil {
		err = f.Sync()
	}
	if err = errors.Join(err, f.Close()); err != nil {
		return "", errors.Join(err, os.Remove(path))
	}
	return path, nil
}

// syncDir makes a rename durable. Windows and some network drives cannot sync
// a folder, and the rename has happened either way, so failure is not reported.
func syncDir(dir string) {
	if f, err := os.Open(dir); err == nil {
		_ = f.Sync()
		_ = f.Close()
	}
}
