package safefs

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"wegate/internal/util/i18n"
)

// ErrNoAnswer means that the disk that holds a folder does not answer.
var ErrNoAnswer = i18n.Advise(sayNoAnswer.With(), sayNoAnswerRemedy.With())

// patience is how long work may take before its folder is probed, and how long
// the folder then has to answer.
const patience = 2 * time.Second

// silent has the folders whose probe has outlasted its patience and still waits.
var silent sync.Map

// WhileAnswering runs work, which uses dir, and waits for it for as long as dir
// answers. A system call on a drive that has gone cannot be interrupted, so work
// is then left behind, and ends when the call returns. Until then, further work
// on dir is refused at once.
//
// Once ctx has ended, work has a moment to notice. After an error that is not
// work's own, the caller must not read what work writes.
func WhileAnswering(ctx context.Context, dir string, work func() error) error {
	return whileAnswering(ctx, dir, work, listOne)
}

func whileAnswering(ctx context.Context, dir string, work func() error, probe func(dir string)) error {
	if _, ok := silent.Load(dir); ok {
		return fmt.Errorf("%s: %w", dir, ErrNoAnswer)
	}
	done := make(chan error, 1)
	panicked := make(chan any, 1)
	go func() {
		defer func() {
			if p := recover(); p != nil {
				panicked <- p
			}
		}()
		done <- work()
	}()
	for {
		select {
		case err := <-done:
			return err
		case p := <-panicked:
			panic(p) // where the caller can recover
		case <-time.After(patience):
		}
		if !answers(dir, probe) {
			return fmt.Errorf("%s: %w", dir, ErrNoAnswer)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
}

func answers(dir string, probe func(dir string)) bool {
	answered, abandoned := make(chan struct{}), make(chan struct{})
	go func() {
		probe(dir)
		select {
		case answered <- struct{}{}:
		case <-abandoned:
			silent.Delete(dir)
		}
	}()
	select {
	case <-answered:
		return true
	case <-time.After(patience):
		silent.Store(dir, nil)
		close(abandoned)
		return false
	}
}

// listOne asks more of a network drive than its cache of attributes can answer.
func listOne(dir string) {
	if f, err := os.Open(dir); err == nil {
		_, _ = f.Readdirnames(1) // an error is an answer too
		_ = f.Close()
	}
}

// CheckFolder returns an error unless dir is a folder that answers.
func CheckFolder(dir string) error {
	return WhileAnswering(context.Background(), dir, func() error {
		info, err := os.Stat(dir)
		if err == nil && !info.IsDir() {
			return i18n.Errorf(sayNotFolder, dir)
		}
		return err
	})
}
