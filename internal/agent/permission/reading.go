package permission

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wegate/internal/agent"
	"wegate/internal/util/safefs"
)

// maxSearched is how many files are looked at to show that a folder has no links.
const maxSearched = 50_000

// ShellCall describes a command that shell is to run in cwd. Agents list and
// search files through the shell, so a command that provably only reads, inside
// the project or a skill's folder, is a Read. Anything else is an Execute.
func ShellCall(shell agent.Shell, command, cwd, project string) agent.ToolCall {
	return host.shellCall(shell, command, cwd, project)
}

func (s *system) shellCall(shell agent.Shell, command, cwd, project string) agent.ToolCall {
	r := reading{cwd: cwd, project: project}
	onlyReads := r.inProject(cwd) && every(s.dialects(shell), func(d dialect) bool {
		r.dialect = d
		line := d.invocations(command)
		return len(line) > 0 && every(line, r.command)
	})
	if onlyReads {
		if len(r.paths) == 0 {
			r.paths = []string{cwd}
		}
		return agent.ToolCall{Kind: agent.Read, Shell: shell, Command: command, Paths: r.paths}
	}
	if !safefs.Same(cwd, project) {
		command = "cd " + quote(cwd) + " && " + command // the same words run another script there
	}
	return agent.ToolCall{Kind: agent.Execute, Shell: shell, Command: command}
}

// reading checks that commands only read, and collects what they read.
type reading struct {
	dialect
	cwd, project string
	paths        []string
}

func (r *reading) command(c invocation) bool {
	name := strings.ToLower(c.args[0])
	switch cmdlet, isCmdlet := cmdletNamed(name); {
	case r.shell == agent.POSIX:
		return r.program(c.args)
	case !r.system.windows || r.isShadowed(name, r.cwd):
		return false
	case r.shell == agent.PowerShell && isCmdlet:
		return r.cmdlet(cmdlet, c)
	case r.shell == agent.Cmd && (name == "type" || name == "dir"):
		return r.typeOrDir(name, c.args[1:])
	case name == "findstr":
		return r.findstr(c.args[1:])
	}
	return r.program(c.args)
}

// file notes that the file or folder which an argument names is read.
func (r *reading) file(arg string) bool {
	path, ok := r.absolute(arg)
	if !ok || !r.inProject(path) && !inSkill(path) {
		return false
	}
	if _, err := os.Lstat(path); err == nil && !slices.Contains(r.paths, path) {
		r.paths = append(r.paths, path)
	}
	return true
}

// files is file for Windows's own commands, which expand a wildcard in the last
// part of a path, and follow links. If deep, they look in subfolders too.
func (r *reading) files(arg string, deep bool) bool {
	folder, name := splitLast(arg)
	if !deep && !strings.ContainsAny(name, r.wildcards()) {
		return r.file(arg)
	}
	// A backtick could hide "..".
	return !strings.ContainsAny(name, "`:") && strings.Trim(name, ". ") != "" && r.contents(folder, deep)
}

// contents notes that all in a folder is read, which therefore may hold no link.
func (r *reading) contents(folder string, deep bool) bool {
	path, _ := r.absolute(folder)
	return r.file(folder) && hasNoLinks(resolved(path), deep)
}

// tree is files for a command that lists a folder with its subfolders, and
// takes any other name for one to look for.
func (r *reading) tree(arg string) bool {
	if path, _ := r.absolute(arg); r.file(arg) && isFolder(path) {
		return r.contents(arg, true)
	}
	return r.files(arg, true)
}

func (r *reading) absolute(arg string) (string, bool) {
	path, ok := r.path(arg)
	return safefs.Abs(r.cwd, path), ok
}

func (r *reading) inProject(path string) bool {
	_, err := safefs.Resolve(r.project, path)
	return err == nil
}

// splitLast cuts a Windows path after its last separator.
func splitLast(arg string) (folder, name string) {
	i := strings.LastIndexAny(arg, `/\`) + 1
	return arg[:i], arg[i:]
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// hasNoLinks reports whether a folder is sure to hold no symlink or junction.
func hasNoLinks(folder string, deep bool) bool {
	seen := 0
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		seen++
		switch {
		case err != nil, seen > maxSearched, isLink(path, entry):
			return errNotCovered
		case entry.IsDir() && !deep && path != folder:
			return fs.SkipDir
		}
		return nil
	})
	return err == nil
}

// isLink tells a junction from the other irregular files, such as OneDrive's.
func isLink(path string, entry fs.DirEntry) bool {
	if entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) == 0 {
		return false
	}
	_, err := os.Readlink(path)
	return err == nil
}

// inSkill reports whether path exists in a skill's folder. Whether that skill
// may be read is for Decide to say.
func inSkill(path string) bool {
	if _, err := os.Stat(path); err != nil {
		return false
	}
	for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "SKILL.md")); err == nil {
			return true
		}
	}
	return false
}
