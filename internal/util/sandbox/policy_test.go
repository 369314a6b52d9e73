package sandbox_test

import (
	"os"
	"path/filepath"
	"testing"

	"wegate/internal/util/sandbox"
)

// folder returns a scratch folder without symlinks in its path, holding the files.
func folder(t testing.TB, files ...string) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(name), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestTheLongestPathDecides(t *testing.T) {
	dir := folder(t, "a/closed/open/x", "a-b/x")
	if err := os.Symlink(dir+"/a-b", dir+"/a/link"); err != nil {
		t.Fatal(err)
	}
	var p sandbox.Policy
	p.Set(sandbox.Read, dir+"/a/closed/open")
	p.Set(sandbox.Closed, dir+"/a/closed", "")
	p.Set(sandbox.Write, dir+"/a")
	p.Allow(sandbox.Read, dir+"/a/x")
	for name, want := range map[string]sandbox.Access{
		"a": sandbox.Write, "a/x": sandbox.Write, "a/closed/x": sandbox.Closed, "a/closed/open/x": sandbox.Read,
		"a/closed2": sandbox.Write, "a-b/x": sandbox.Closed, "a/link/x": sandbox.Closed, ".": sandbox.Closed,
	} {
		if got := p.Access(filepath.Join(dir, name)); got != want {
			t.Errorf("%s has access %d, want %d", name, got, want)
		}
	}
}
