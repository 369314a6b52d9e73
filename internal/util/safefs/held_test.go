package safefs

import (
	"errors"
	"io/fs"
	"os"
	"testing"
	"testing/synctest"
)

func TestOnlyAHeldFileIsTriedAgain(t *testing.T) {
	const forever = 1000
	for name, c := range map[string]struct {
		fault error
		times int
		want  error
	}{
		"a rename over an open file": {&os.LinkError{Err: windowsAccessDenied}, 3, nil},
		"a file that is not shared":  {&fs.PathError{Err: windowsSharingViolation}, 3, nil},
		"held for good":              {&os.LinkError{Err: windowsSharingViolation}, forever, ErrHeld},
		"a read-only file":           {&fs.PathError{Err: windowsAccessDenied}, 1, windowsAccessDenied},
		"a missing file":             {&os.LinkError{Err: fs.ErrNotExist}, 1, fs.ErrNotExist},
	} {
		synctest.Test(t, func(t *testing.T) {
			tries := 0
			err := retryWhileHeld(func() error {
				tries++
				if tries > c.times {
					return nil
				}
				return c.fault
			})
			if !errors.Is(err, c.want) {
				t.Errorf("%s: got %v after %d tries", name, err, tries)
			}
		})
	}
}

func TestNamesThatWindowsRefuses(t *testing.T) {
	for name, want := range map[string]bool{"10:30.md": true, "why?.md": true, `"a".md`: true, "a\tb": true, "10：30？.md": false, ".": false} {
		if isInvalidOnWindows(name) != want {
			t.Errorf("%q: want %v", name, want)
		}
	}
}
