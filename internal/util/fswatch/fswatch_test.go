package fswatch_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"wegate/internal/util/fswatch"
)

func TestWatchesCanChangeWhileChangesLieUnread(t *testing.T) {
	busy, other := t.TempDir(), t.TempDir()
	w, err := fswatch.New(func(string) bool { return true })
	must(t, err)
	defer w.Close()
	must(t, w.Add(busy))
	for i := range 200 {
		must(t, os.WriteFile(filepath.Join(busy, strconv.Itoa(i)), nil, 0o600))
	}

	must(t, w.Add(other))
	w.Remove(busy)
	<-w.Changed()
	if paths := w.Paths(); !slices.Equal(paths, []string{other}) {
		t.Errorf("it watches %q, want only %q", paths, other)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
