package proc

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A shim is the batch file that npm writes for each program that it installs on Windows.
type shim struct {
	interpreter string   // such as node; empty if the target is a program itself
	options     []string // the interpreter's
	target      string   // from the shim's folder, with slashes
}

// shimLine matches every line of a shim. Its groups are the interpreter, the
// options and the target.
var shimLine = sync.OnceValue(func() *regexp.Regexp {
	const pathExt = `set PATHEXT=%PATHEXT:;\.JS;=;%`
	lines := []string{
		``, `@echo off`, `goto start`, `:start`, `:find_dp0`, `call :find_dp0`, `set dp0=%~dp0`,
		`setlocal`, `endlocal`, `exit /b(?: %errorlevel%)?`, pathExt,
		`if exist "%dp0%\\\w+\.exe" \(`, `set "_prog=%dp0%\\\w+\.exe"`, `\) else \(`, `\)`,
		`set "_prog=(\w+)"`,
		`(?:endlocal & goto #_undefined_# 2>NUL \|\| title %COMSPEC% & )?(?:` + pathExt + ` & )?` +
			`(?:"%_prog%" +([-\w=. ]*))?"%dp0%\\([^"%]+)" +%\*`,
	}
	return regexp.MustCompile(`(?i)^(?:` + strings.Join(lines, "|") + `)$`)
})

// parseShim reads a shim. It reports false for any other batch file, and for a
// shim to which someone has added a line: that line has to run.
func parseShim(text string) (s shim, ok bool) {
	for line := range strings.Lines(text) {
		switch match := shimLine().FindStringSubmatch(strings.TrimSpace(line)); {
		case match == nil:
			return shim{}, false
		case match[1] != "":
			s.interpreter = match[1]
		case match[3] != "" && s.target != "":
			return shim{}, false
		case match[3] != "":
			s.options = strings.Fields(match[2])
			s.target = strings.ReplaceAll(match[3], `\`, "/")
		}
	}
	return s, s.target != ""
}

// behindShim returns the command that a batch file would run, if it is a shim.
func behindShim(path string, args []string) (command []string, ok bool) {
	text, _ := os.ReadFile(path) // cmd.exe will say why it cannot be read
	s, ok := parseShim(string(text))
	if !ok {
		return nil, false
	}
	dir := filepath.Dir(path)
	target := filepath.Join(dir, s.target)
	if s.interpreter == "" {
		return slices.Concat([]string{target}, args), true
	}
	interpreter := filepath.Join(dir, s.interpreter+".exe")
	if _, err := os.Stat(interpreter); err != nil {
		interpreter = s.interpreter
	}
	return slices.Concat([]string{interpreter}, s.options, []string{target}, args), true
}
