package permission

import (
	"path/filepath"
	"slices"
	"strings"

	"wegate/internal/agent"
	"wegate/internal/util/safefs"
)

// wrappers are the shells, with the options after which they run one command.
var wrappers = []struct {
	shell    agent.Shell
	programs []string
	options  []string
}{
	{agent.POSIX, []string{"bash", "zsh", "sh", "dash"}, []string{"-c", "-lc"}},
	{agent.PowerShell, []string{"pwsh", "powershell"}, []string{"-Command", "-NoProfile -Command"}},
	{agent.Cmd, []string{"cmd"}, []string{"/c"}},
}

// Unwrap takes the command out of a line such as `/bin/bash -lc 'ls'`, which is
// quoted for a POSIX shell on every system. It reports false for any other line.
// A model can name the shell, so one from inside the project is not trusted.
func Unwrap(line, project string) (shell agent.Shell, command string, ok bool) {
	return host.unwrap(line, project)
}

func (s *system) unwrap(line, project string) (shell agent.Shell, command string, ok bool) {
	args, _ := Arguments(line)
	if len(args) < 3 {
		return "", "", false
	}
	program, ok := dialect{system: s}.path(args[0])
	if !ok || !filepath.IsAbs(program) || safefs.Within(project, program) {
		return "", "", false
	}
	name := strings.TrimSuffix(strings.ToLower(filepath.Base(program)), ".exe")
	options := strings.Join(args[1:len(args)-1], " ")
	command = args[len(args)-1]
	for _, w := range wrappers {
		if slices.Contains(w.programs, name) && slices.Contains(w.options, options) {
			// A quote reaches cmd as \", which it does not read as one.
			return w.shell, command, w.shell != agent.Cmd || !strings.Contains(command, `"`)
		}
	}
	return "", "", false
}

// OnlyPOSIX reports whether nothing but a POSIX shell may read a command for shell.
func OnlyPOSIX(shell agent.Shell) bool { return host.onlyPOSIX(shell) }
