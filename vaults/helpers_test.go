package vaults

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

var wednesday = time.Date(2026, 6, 3, 15, 4, 5, 0, time.FixedZone("CST", 8*3600))

const (
	appJSON   = ".obsidian/app.json"
	dailyJSON = ".obsidian/daily-notes.json"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// write creates files, given as pairs of path and text, and returns dir.
func write(t testing.TB, dir string, files ...string) string {
	t.Helper()
	must(t, os.MkdirAll(dir, 0o755))
	for file := range slices.Chunk(files, 2) {
		path := filepath.Join(dir, file[0])
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(file[1]), 0o644))
	}
	return dir
}

// newVault opens a vault with default settings, unless the files say otherwise.
func newVault(t testing.TB, files ...string) *Vault {
	t.Helper()
	return Open(write(t, filepath.Join(t.TempDir(), "notes"), append([]string{appJSON, "{}", dailyJSON, "{}"}, files...)...))
}

func wantText(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", filepath.Base(path), got, err, want)
	}
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in %q", part, text)
		}
	}
}
