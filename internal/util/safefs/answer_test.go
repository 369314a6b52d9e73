package safefs

import (
	"context"
	"errors"
	"io/fs"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

func TestWorkOnAFolderThatDoesNotAnswerIsLeftBehind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		back := make(chan struct{})
		started := make(chan struct{}, 3)
		work := func() error {
			started <- struct{}{}
			<-back
			return nil
		}
		probe := func(string) { <-back }
		for range 2 {
			if err := whileAnswering(t.Context(), "nas", work, probe); !errors.Is(err, ErrNoAnswer) {
				t.Errorf("got %v", err)
			}
		}
		if len(started) != 1 {
			t.Errorf("%d calls wait on the folder, want 1", len(started))
		}
		close(back)
		synctest.Wait()
		if err := whileAnswering(t.Context(), "nas", work, probe); err != nil {
			t.Errorf("once it is back: %v", err)
		}
	})
}

func TestSlowWorkOnAFolderThatAnswersIsAwaited(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := func() error {
			time.Sleep(time.Hour)
			return fs.ErrExist
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if err := whileAnswering(ctx, "slow", slow, func(string) {}); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("past the deadline: %v", err)
		}
		if err := whileAnswering(t.Context(), "slow", slow, func(string) {}); !errors.Is(err, fs.ErrExist) {
			t.Errorf("got %v, want the work's own error", err)
		}
	})
}

func TestNameFault(t *testing.T) {
	for cause, want := range map[error]error{syscall.ENOSPC: ErrFull, syscall.EROFS: ErrReadOnly, fs.ErrPermission: ErrReadOnly} {
		if err := NameFault(&fs.PathError{Op: "write", Path: "a.md", Err: cause}); !errors.Is(err, want) || !errors.Is(err, cause) {
			t.Errorf("%v became %v", cause, err)
		}
	}
}
