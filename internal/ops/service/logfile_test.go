package service

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// longLine is a little over a third of a log, so that two fit in one.
func longLine(n int) string { return fmt.Sprintf("%d%s\n", n, strings.Repeat(".", maxLogBytes/3)) }

func numbers(text string) string { return strings.NewReplacer(".", "", "\n", " ").Replace(text) }

func TestLogRotates(t *testing.T) {
	path := filepath.Join(t.TempDir(), "logs", "wegate.log")
	for n := range 11 {
		log, err := OpenLog(path)
		must(t, err)
		_, err = log.Write([]byte(longLine(n)))
		must(t, err, log.Close())
	}
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1+olderLogs {
		t.Errorf("the folder has %v", entries)
	}
	for lines, want := range map[int]string{-1: "", 2: "9 10 ", 100: "4 5 6 7 8 9 10 "} {
		var out bytes.Buffer
		must(t, ShowLog(t.Context(), &out, path, lines, false))
		if got := numbers(out.String()); got != want {
			t.Errorf("the last %d lines are %q, want %q", lines, got, want)
		}
	}
}

func TestFollowingCrossesARotation(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "wegate.log")
		ctx, stop := context.WithCancel(t.Context())
		var out bytes.Buffer
		ended := make(chan error)
		go func() { ended <- ShowLog(ctx, &out, path, 10, true) }()
		synctest.Wait()
		log, err := OpenLog(path)
		must(t, err)
		for _, batch := range [][]int{{1}, {2, 3}, {4}} {
			for _, n := range batch {
				_, err := log.Write([]byte(longLine(n)))
				must(t, err)
			}
			time.Sleep(time.Second)
			synctest.Wait()
		}
		stop()
		must(t, <-ended, log.Close())
		if got := numbers(out.String()); got != "1 2 3 4 " {
			t.Errorf("saw %q", got)
		}
	})
}
