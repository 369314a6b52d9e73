package safefs

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
)

// maxUpdateTries is how often Update starts again because the file has changed.
const maxUpdateTries = 50

// Update replaces the content of a file with what edit makes of it, all at once.
// If another program saves the file meanwhile, edit is called again with what
// it saved, so that the other program's change is kept.
func Update(path string, edit func(old []byte) ([]byte, error)) error {
	target, err := Real(path)
	if err != nil {
		return err
	}
	var base, onDisk []byte // what to edit, and what the file should hold
	for range maxUpdateTries {
		if base == nil {
			if base, err = os.ReadFile(target); err != nil {
				return err
			}
			onDisk = base
		}
		edited, err := edit(base)
		if err != nil {
			return err
		}
		replaced, err := swap(target, onDisk, edited)
		switch {
		case errors.Is(err, errChanged):
			base = nil
		case err != nil || bytes.Equal(replaced, onDisk):
			return err
		default: // a save went to the file as it was being replaced
			base = replaced
			onDisk = edited
		}
	}
	return fmt.Errorf("another program keeps changing %s: try again when it has finished", path)
}

var errChanged = errors.New("the file has changed")

// swap replaces a file that holds expected with data. It returns what the
// replaced file held in the end, since a program that had it open can still write.
func swap(path string, expected, data []byte) (replaced []byte, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	temp, err := writeTemp(filepath.Dir(path), info.Mode().Perm(), func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("write %s: %w", path, err)
	}
	defer os.Remove(temp)                  // unless it has been renamed
	_ = os.Chmod(temp, info.Mode().Perm()) // undoes the umask, where the file system has modes

	old, err := os.OpenFile(path, os.O_RDWR, 0) // a read-only file is not replaced
	if err != nil {
		return nil, err
	}
	defer old.Close()
	current, err := io.ReadAll(old)
	if err != nil {
		return nil, err
	}
	if !bytes.Equal(current, expected) {
		return nil, errChanged
	}
	if runtime.GOOS == "windows" { // where no open file can be replaced
		_ = old.Close()
		return current, os.Rename(temp, path)
	}
	if err := os.Rename(temp, path); err != nil {
		return nil, err
	}
	syncDir(filepath.Dir(path))
	if _, err := old.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	return io.ReadAll(old)
}
