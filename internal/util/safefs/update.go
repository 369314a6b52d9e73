package safefs

import (
	"bytes"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"wegate/internal/util/i18n"
)

const (
	// maxUpdateTries is how often Update starts again because the file has changed.
	maxUpdateTries = 50
	// saveTime is how long another program may take to fill a file that it has emptied.
	saveTime = time.Second
	savePoll = 10 * time.Millisecond
)

// Update replaces the content of a file with what edit makes of it, all at once.
// If another program saves the file meanwhile, edit is called again with what
// it saved, so that the other program's change is kept.
func Update(path string, edit func(old []byte) ([]byte, error)) error {
	target, err := Real(path)
	if err != nil {
		return err
	}
	onDisk, err := os.ReadFile(target)
	if err != nil {
		return err
	}
	theirs := onDisk // the file as it would be without the edit
	isEdited := false
	for range maxUpdateTries {
		edited, err := edit(theirs)
		if err != nil {
			return err
		}
		found, err := swap(target, onDisk, edited)
		switch {
		case err != nil && !errors.Is(err, errChanged), bytes.Equal(found, onDisk):
			return err
		case err == nil: // a write went to the file as it was being replaced
			theirs = reapply(theirs, onDisk, found)
			onDisk = edited
			isEdited = true
		case isEdited && !bytes.HasPrefix(found, onDisk):
			return nil // a later save, made with the edit in place
		default:
			theirs = reapply(theirs, onDisk, found)
			onDisk = found
		}
	}
	return i18n.Errorf(sayKeepsChanging, path)
}

// reapply returns content after the change that turned before into after: an
// addition at the end, or else a save of the whole file.
func reapply(content, before, after []byte) []byte {
	if added, ok := bytes.CutPrefix(after, before); ok {
		return slices.Concat(content, added)
	}
	return after
}

var errChanged = errors.New("the file has changed")

// swap replaces a file that holds expected with data. It returns what the
// replaced file held in the end, since a program that had it open can still write.
// With errChanged, it returns what the file holds instead.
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
		return nil, i18n.Errorf(sayCannotWrite, path, err)
	}
	defer func() { _ = root.Remove(temp) }() // unless it has been renamed

	// The program that holds the file may write to it, so each try compares anew.
	err = RetryWhileHeld(func() (err error) {
		replaced, err = replaceIfUnchanged(root, temp, path, expected)
		return err
	})
	return replaced, err
}

// replaceIfUnchanged is the last step of swap, and has its results.
func replaceIfUnchanged(root *os.Root, temp, path string, expected []byte) ([]byte, error) {
	name := filepath.Base(path)
	old, err := os.OpenFile(path, os.O_RDWR, 0) // a read-only file is not replaced
	if err != nil {
		return nil, err
	}
	defer old.Close()
	current, err := readSaved(old)
	if err != nil {
		return nil, err
	}
	if !bytes.Equal(current, expected) {
		return current, errChanged
	}
	if onWindows { // where no open file can be replaced
		_ = old.Close()
		return current, renameIn(root, temp, name)
	}
	if err := renameIn(root, temp, name); err != nil {
		return nil, err
	}
	return readSaved(old)
}

// readSaved reads a whole file. An editor saves by emptying the file and then
// writing it, so an empty one is given a moment to be filled.
func readSaved(f *os.File) ([]byte, error) {
	for waited := time.Duration(0); ; waited += savePoll {
		data, err := io.ReadAll(io.NewSectionReader(f, 0, math.MaxInt64))
		if err != nil || len(data) > 0 || waited >= saveTime {
			return data, err
		}
		time.Sleep(savePoll)
	}
}
