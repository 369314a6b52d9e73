package proc

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The forms in which npm writes a shim.
const (
	shimHead   = "@ECHO off\nGOTO start\n:find_dp0\nSET dp0=%~dp0\nEXIT /b\n:start\nSETLOCAL\nCALL :find_dp0\n"
	shimChoice = `
IF EXIST "%dp0%\node.exe" (
  SET "_prog=%dp0%\node.exe"
) ELSE (
  SET "_prog=node"
  SET PATHEXT=%PATHEXT:;.JS;=;%
)
`
	shimCall    = `"%_prog%"  "%dp0%\node_modules\@a\b\cli.js" %*` + "\n"
	scriptShim  = shimHead + shimChoice + "endLocal & goto #_undefined_# 2>NUL || title %COMSPEC% & " + shimCall
	npm6Shim    = "@ECHO off\nSETLOCAL\nCALL :find_dp0\n" + shimChoice + shimCall + "ENDLOCAL\nEXIT /b %errorlevel%\n:find_dp0\nSET dp0=%~dp0\nEXIT /b\n"
	programShim = shimHead + `"%dp0%\node_modules\@a\b\cli.exe"   %*` + "\n"
)

func writeBatch(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(strings.ReplaceAll(text, "\n", "\r\n")), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestBehindShim(t *testing.T) {
	dir := t.TempDir()
	script := filepath.Join(dir, "node_modules", "@a", "b", "cli.js")
	check := func(name, text string, want ...string) {
		t.Helper()
		got, ok := behindShim(writeBatch(t, filepath.Join(dir, "b.cmd"), text), []string{"x&y"})
		if ok != (want != nil) || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
	check("a script", scriptShim, "node", script, "x&y")
	check("npm 6", npm6Shim, "node", script, "x&y")
	check("options", strings.Replace(scriptShim, `"  "`, `" --no-warnings=DEP0040 "`, 1), "node", "--no-warnings=DEP0040", script, "x&y")
	check("a program", programShim, strings.TrimSuffix(script, "js")+"exe", "x&y")
	check("an added line", "set HTTPS_PROXY=http://127.0.0.1:7890\n"+scriptShim)
	check("an added argument", strings.Replace(scriptShim, "%*", "--yes %*", 1))
	check("two calls", scriptShim+shimCall)
	check("no call", shimHead)

	node := writeBatch(t, filepath.Join(dir, "node.exe"), "")
	check("node beside it", scriptShim, node, script, "x&y")
}
