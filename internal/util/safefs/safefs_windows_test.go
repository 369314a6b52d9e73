package safefs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sys/windows"
)

// hold opens a new note as a sync client does, so that it cannot be replaced.
func hold(t *testing.T) (path string, holder *os.File) {
	path = filepath.Join(t.TempDir(), "note.md")
	must(t, os.WriteFile(path, []byte("old"), 0o600))
	holder, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	t.Cleanup(func() { _ = holder.Close() })
	return path, holder
}

func TestAHeldFileIsReplacedOnceItIsFree(t *testing.T) {
	other := filepath.Join(t.TempDir(), "other")
	must(t, os.WriteFile(other, []byte("new"), 0o600))
	for name, write := range map[string]func(path string) error{
		"Rename":    func(path string) error { return Rename(other, path) },
		"WriteFile": func(path string) error { return WriteFile(path, []byte("new"), 0o600) },
		"Update": func(path string) error {
			return Update(path, func([]byte) ([]byte, error) { return []byte("new"), nil })
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			path, holder := hold(t)
			err := NameFault(write(path))
			files, _ := os.ReadDir(filepath.Dir(path))
			if !errors.Is(err, ErrHeld) || errors.Is(err, ErrReadOnly) || content(path) != "old" || len(files) != 1 {
				t.Errorf("%s, while it is held: got %v, %q, %v", name, err, content(path), files)
			}
			time.AfterFunc(heldWait/2, func() { _ = holder.Close() })
			if err := write(path); err != nil || content(path) != "new" {
				t.Errorf("%s: got %v, %q", name, err, content(path))
			}
		})
	}
}

func TestUpdateKeepsWhatTheHolderWrites(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path, holder := hold(t)
		time.AfterFunc(heldWait/2+heldPoll/2, func() {
			_, _ = holder.WriteString(", synced")
			_ = holder.Close()
		})
		must(t, Update(path, func(old []byte) ([]byte, error) { return append([]byte("new, "), old...), nil }))
		if got := content(path); got != "new, old, synced" {
			t.Errorf("the file holds %q", got)
		}
	})
}

func TestResolveTellsAnInvalidNameFromOneOutside(t *testing.T) {
	root := t.TempDir()
	volume := filepath.VolumeName(root)
	for name, want := range map[string]error{
		"会议 10:30.md":                  ErrInvalidName,
		"9:30.md":                      ErrInvalidName,
		"why?.md":                      ErrInvalidName,
		`new\a|b\c.md`:                 ErrInvalidName,
		"NUL":                          ErrInvalidName,
		`..\*.md`:                      ErrOutside,
		`..\secret::$DATA`:             ErrOutside,
		`\Windows\win.ini`:             ErrOutside,
		"/Windows/win.ini":             ErrOutside,
		volume + `..\secret`:           ErrOutside,
		root[len(volume):] + `\new.md`: nil,
		"console.md":                   nil,
	} {
		if got, err := Resolve(root, name); !errors.Is(err, want) {
			t.Errorf("%s: got %q, %v; want %v", name, got, err, want)
		}
	}
	if err := os.WriteFile(filepath.Join(root, "why?.md"), nil, 0o600); !errors.Is(NameFault(err), ErrInvalidName) {
		t.Errorf("a write: %v", err)
	}
}

// Wine cannot make a junction, so a folder's details get the marks of one.
func TestGoTakesAJunctionsMarksForASymlink(t *testing.T) {
	info, err := os.Lstat(t.TempDir())
	must(t, err)
	details := reflect.ValueOf(info).Elem()
	details.FieldByName("FileAttributes").SetUint(windows.FILE_ATTRIBUTE_DIRECTORY | windows.FILE_ATTRIBUTE_REPARSE_POINT)
	details.FieldByName("ReparseTag").SetUint(windows.IO_REPARSE_TAG_MOUNT_POINT)
	if info.Mode().Type() != fs.ModeSymlink {
		t.Errorf("its mode is %v", info.Mode())
	}
}
