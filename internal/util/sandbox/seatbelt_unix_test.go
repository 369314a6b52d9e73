//go:build unix

package sandbox_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"wegate/internal/util/sandbox"
)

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
