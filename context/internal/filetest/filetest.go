// Package filetest lays out folders for tests.
package filetest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Files maps paths, written with /, to contents. "-> target" makes a symlink.
type Files map[string]string

// New returns a temporary folder with the files in it.
func New(t testing.TB, files Files) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	Write(t, dir, files)
	return dir
}

// Write adds files to dir, overwriting any in place.
func Write(t testing.TB, dir string, files Files) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if target, isLink := strings.CutPrefix(text, "-> "); err == nil && isLink {
			err = os.Symlink(target, path)
		} else if err == nil {
			err = os.WriteFile(path, []byte(text), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

// WantWarnings checks that there are as many warnings as parts, and that each
// contains its part.
func WantWarnings[W any](t testing.TB, warnings []W, parts ...string) {
	t.Helper()
	ok := len(warnings) == len(parts)
	for i := 0; ok && i < len(parts); i++ {
		ok = strings.Contains(filepath.ToSlash(fmt.Sprint(warnings[i])), filepath.ToSlash(parts[i]))
	}
	if !ok {
		t.Errorf("got the warnings %v, want ones with %q", warnings, parts)
	}
}
