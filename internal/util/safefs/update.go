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
	root, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	defer root.Close()
	name := filepath.Base(path)
	temp, err := writeTemp(root, name, 0o600, func(f *os.File) error {
		_, err := f.Write(data)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("write %s: %w", path, err)
	}
	defer func() { _ = root.Remove(temp) }() // unless it has been renamed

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
		return current, replace(root, temp, name)
	}
	if err := replace(root, temp, name); err != nil {
		return nil, err
	}
	if _, err := old.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	return io.ReadAll(old)
}
