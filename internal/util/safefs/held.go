package safefs

import (
	"errors"
	"fmt"
	"os"
	"time"
)

// On Windows, sync clients and virus scanners hold a file for a moment after
// each change, and meanwhile it can be neither renamed nor replaced.
const (
	heldWait = 2 * time.Second
	heldPoll = 25 * time.Millisecond
)

// Rename is [os.Rename] under [RetryWhileHeld].
func Rename(from, to string) error {
	return RetryWhileHeld(func() error { return os.Rename(from, to) })
}

// RetryWhileHeld repeats an action for a moment while it fails on a file that
// another program holds. After that, the error wraps ErrHeld.
func RetryWhileHeld(action func() error) error {
	if !onWindows {
		return action()
	}
	return retryWhileHeld(action)
}

func retryWhileHeld(action func() error) error {
	for deadline := time.Now().Add(heldWait); ; time.Sleep(heldPoll) {
		err := action()
		if !isHeldOnWindows(err) {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("%w: %w", ErrHeld, err)
		}
	}
}

func isHeldOnWindows(err error) bool {
	_, isRename := errors.AsType[*os.LinkError](err)
	return errors.Is(err, windowsSharingViolation) || errors.Is(err, windowsLockViolation) ||
		isRename && errors.Is(err, windowsAccessDenied)
}
