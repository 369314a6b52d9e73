package sandbox_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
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

func TestSeatbeltProfile(t *testing.T) {
	dir := folder(t)
	project := filepath.Join(dir, `我的 ") (allow default`)
	var p sandbox.Policy
	p.Set(sandbox.Read, project+"/.wegate/skills")
	p.Set(sandbox.Closed, project+"/.wegate")
	p.Set(sandbox.Write, project)

	args := p.SeatbeltArguments()
	profile := args[len(args)-1]
	want := []string{"-D", "PATH_0=" + project, "-D", "PATH_1=" + project + "/.wegate", "-D", "PATH_2=" + project + "/.wegate/skills", "-p", profile}
	if !slices.Equal(args, want) {
		t.Errorf("the arguments are %q", args)
	}
	if strings.Contains(profile, dir) || strings.Count(profile, "(") != strings.Count(profile, ")") {
		t.Errorf("the profile holds a path, or is unbalanced:\n%s", profile)
	}
	rest := profile
	for _, line := range []string{ // a later rule overrules an earlier one
		"(version 1)",
		"(deny file-read* file-write*)",
		"(deny network-outbound (remote unix-socket))",
		`(allow file-read* file-write* (subpath (param "PATH_0")))`,
		`(deny file-read* file-write* (subpath (param "PATH_1")))`,
		`(deny network-outbound (remote unix-socket (subpath (param "PATH_1"))))`,
		`(deny file-write-unlink (path-ancestors (param "PATH_1")))`,
		`(allow file-read* (subpath (param "PATH_2")))`,
		`(deny file-write* (subpath (param "PATH_2")))`,
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, line+"\n"); !found {
			t.Fatalf("%s is missing or out of order in:\n%s", line, profile)
		}
	}
}
