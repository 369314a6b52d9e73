// Package portable gives tests the same programs and paths on Linux,
// macOS and Windows.
package portable

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TempDir is t.TempDir by its real name: macOS reaches temporary folders through
// a link, and Windows may give them a short name.
func TempDir(t testing.TB) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	return dir
}

// Abs turns a made-up path such as /home/mei into an absolute path of this system.
func Abs(path string) string { return root + filepath.FromSlash(strings.TrimPrefix(path, "/")) }

// Env returns an environment that has only a home folder, one folder on the
// PATH, and what this system's programs cannot run without.
func Env(home, bin string) []string {
	return append(homeVars(home), "PATH="+bin, "GORACE=halt_on_error=1 atexit_sleep_ms=0")
}

// Self returns the path of the test binary.
func Self(t testing.TB) string {
	t.Helper()
	path, err := os.Executable()
	must(t, err)
	return path
}

// Name returns the name under which the test binary was started. With Link, a
// TestMain uses it to stand in for other programs.
func Name() string { return strings.TrimSuffix(filepath.Base(os.Args[0]), Exe) }

// Link makes a program available under another path, and returns that path with Exe added.
func Link(t testing.TB, program, path string) string {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, link(program, path+Exe))
	return path + Exe
}

// Script makes a program that runs a POSIX shell script, and returns its path
// with Exe added. The script may use the shell's own commands, cat, ls, sleep
// and touch. A second call with the same path replaces the script.
func Script(t testing.TB, path, script string) string {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, writeScript(path+Exe, script+"\n"))
	return path + Exe
}

// Command is Script for a program whose name does not matter.
func Command(t testing.TB, script string) string {
	t.Helper()
	return Script(t, filepath.Join(t.TempDir(), "script"), script)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
