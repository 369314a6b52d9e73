package permission

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"wegate/internal/agent"
)

// system is the kind of machine on which commands run.
type system struct {
	windows bool
	// drive returns the folder at the top of a Windows drive.
	drive func(letter string) string
}

// host is this machine.
var host = &system{windows: runtime.GOOS == "windows", drive: func(letter string) string { return letter + ":" }}

// dialect is one shell on one system.
type dialect struct {
	system *system
	shell  agent.Shell
}

// dialects returns every way in which a command for shell might be read.
func (s *system) dialects(shell agent.Shell) []dialect {
	switch {
	case shell != "":
		return []dialect{{s, shell}}
	case s.windows:
		return []dialect{{s, agent.POSIX}, {s, agent.PowerShell}, {s, agent.Cmd}}
	}
	return []dialect{{s, agent.POSIX}}
}

// onlyPOSIX reports whether nothing but a POSIX shell may read a command for shell.
func (s *system) onlyPOSIX(shell agent.Shell) bool {
	return shell == agent.POSIX || shell == "" && !s.windows
}

// invocation is one command of a line, as its program gets it.
type invocation struct {
	args []string // the program first
	// The rest is known only for PowerShell and cmd.
	quoted   []bool // for each of args
	fromPipe bool
	toPipe   bool
}

// invocations returns the commands of a line, or none if the meaning of any
// is known only when the shell runs it.
func (d dialect) invocations(text string) []invocation {
	switch {
	case d.shell == agent.PowerShell:
		return powerShellSyntax.split(text)
	case d.shell == agent.Cmd:
		return cmdSyntax.split(text)
	case d.climbsInVain(text):
		return nil
	}
	commands, _ := parse(text) // there are none after an error
	var line []invocation
	for _, c := range commands {
		args, ok := c.literal()
		if !ok {
			return nil
		}
		line = append(line, invocation{args: args})
	}
	return line
}

// climbsInVain reports whether a line for Git Bash has a path with ..\. The folder
// above is meant, although that shell would drop the backslash.
func (d dialect) climbsInVain(text string) bool {
	return d.system.windows && (strings.Contains(text, ` ..\`) || strings.Contains(text, `\..\`))
}

// slashed spells the separators in a text one way.
func (s *system) slashed(text string) string {
	if s.windows {
		return strings.ReplaceAll(text, `\`, "/")
	}
	return text
}

// path returns the path, as Go spells it, that the shell means by an argument. It
// reports false if the two might find different files, or the argument has a wildcard.
func (d dialect) path(arg string) (string, bool) {
	if !d.system.windows {
		// After a symlink, ".." is not where it seems.
		return arg, !slices.Contains(strings.Split(arg, "/"), "..")
	}
	rest := d.system.slashed(arg)
	if d.shell == agent.POSIX && strings.HasPrefix(arg, "/") && isDrive(rest[1:], "/") {
		rest = rest[1:2] + ":" + rest[2:] // /c/Users is C:/Users
	}
	root := ""
	switch {
	case isDrive(rest, ":/"):
		root = d.system.drive(strings.ToUpper(rest[:1]))
		rest = rest[2:]
	case strings.HasPrefix(rest, "/"), strings.HasPrefix(rest, "~"):
		return "", false // another machine, the top of some drive, or the user's home
	}
	return filepath.FromSlash(root + rest), every(strings.Split(rest, "/"), d.isPlainName)
}

// isDrive reports whether s begins with one letter and then after.
func isDrive(s, after string) bool {
	return s != "" && isLetter(rune(s[0])) && strings.HasPrefix(s[1:], after)
}

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }

// isPlainName reports whether part of a Windows path names just what it says. A colon
// leads to a stream, or to PowerShell's env: and HKLM:. Final dots and spaces are dropped.
func (d dialect) isPlainName(name string) bool {
	return name == "." || strings.TrimRight(name, ". ") == name && !strings.ContainsAny(name, `:<>"|`+d.wildcards())
}

// wildcards are the characters that a Windows command itself expands in a path.
func (d dialect) wildcards() string {
	if d.shell == agent.PowerShell {
		return "*?[`"
	}
	return "*?"
}

// programEndings are those of PATHEXT, with what Python's installer adds.
var programEndings = []string{".com", ".exe", ".bat", ".cmd", ".vbs", ".vbe", ".js", ".jse", ".wsf", ".wsh", ".msc", ".py", ".pyw"}

// isShadowed reports whether cmd, which looks in its working folder first, might
// run a file of dir in place of a program. An agent could have written that file.
func (d dialect) isShadowed(program, dir string) bool {
	if d.shell != agent.Cmd || strings.Contains(program, `\`) {
		return false
	}
	entries, err := os.ReadDir(dir)
	return err != nil || slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		ending, found := strings.CutPrefix(strings.ToLower(entry.Name()), strings.ToLower(program))
		// A script that is named in full is the one that is meant.
		return found && (slices.Contains(programEndings, ending) || ending == "" && hasEnding(program, ".exe", ".com"))
	})
}

// reachesCmd reports whether arguments might be run as commands. The program may
// be a batch file, as npm is, and other shells do not quote for the cmd that runs it.
func (d dialect) reachesCmd(args []string) bool {
	mayBeBatch := hasEnding(args[0], ".cmd", ".bat") || d.shell == agent.PowerShell && !hasEnding(args[0], ".exe", ".com")
	if !d.system.windows || d.shell == agent.Cmd || !mayBeBatch {
		return false
	}
	line := strings.Join(args[1:], " ")
	return strings.ContainsAny(line, "&|<>^\"\n") || strings.Count(line, "%") > 1
}

func hasEnding(name string, endings ...string) bool {
	return slices.Contains(endings, strings.ToLower(filepath.Ext(name)))
}
