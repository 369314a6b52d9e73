package permission

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wegate/internal/util/safefs"
)

// PowerFiles are the files that grant power in one project: whoever writes one
// can later have a command run unasked. The zero value knows those that are
// recognised by name.
type PowerFiles struct {
	dir, home string   // without symlinks
	scripts   []string // patterns of absolute paths
	linked    []string // where the project's symlinked hooks and settings lead
}

// NewPowerFiles returns those of the project in dir. home is wegate's home.
// commands are the programs, with their arguments, that run there unasked.
func NewPowerFiles(dir, home string, commands [][]string) PowerFiles {
	p := PowerFiles{dir: resolved(dir)}
	if home != "" {
		p.home = resolved(home)
	}
	for _, args := range commands {
		for _, script := range scriptsOf(args) {
			p.scripts = append(p.scripts, resolved(p.absolute(script)))
		}
	}
	for _, name := range p.symlinks() {
		if namesPower(components(name)) {
			p.linked = append(p.linked, resolved(filepath.Join(p.dir, name)))
		}
	}
	return p
}

// symlinks returns those in the usual places for hooks and settings.
func (p PowerFiles) symlinks() (names []string) {
	for _, name := range linkNames {
		if _, err := os.Readlink(filepath.Join(p.dir, name)); err == nil {
			names = append(names, name)
		}
	}
	for _, folder := range linkFolders {
		entries, _ := os.ReadDir(filepath.Join(p.dir, folder)) // most projects have few of them
		for _, entry := range entries {
			if entry.Type()&os.ModeSymlink != 0 {
				names = append(names, filepath.Join(folder, entry.Name()))
			}
		}
	}
	return names
}

// Contains reports whether path, absolute or relative to the project, is a file
// that grants power, or a folder in which one lies or would take effect, such as
// .git and .claude. The path need not exist. Symlinks are followed.
func (p PowerFiles) Contains(path string) bool {
	path = p.absolute(path)
	target := resolved(path)
	return namesPower(p.components(path)) || namesPower(p.components(target)) ||
		p.inHome(target) || p.holds(target, p.home) || p.isScript(target) || p.isLinkedTo(target)
}

// isLinkedTo reports whether a symlinked hook or setting leads to a path without symlinks.
func (p PowerFiles) isLinkedTo(path string) bool {
	return slices.ContainsFunc(p.linked, func(linked string) bool { return namesPowerBehind(linked, path) })
}

// instructs reports whether path is a rule, a memory or a skill.
func (p PowerFiles) instructs(path string) bool {
	path = p.absolute(path)
	return namesInstructions(p.components(path)) || namesInstructions(p.components(resolved(path)))
}

// besideScript reports whether path is code that a script could import.
func (p PowerFiles) besideScript(path string) bool {
	path = resolved(p.absolute(path))
	return isScript(strings.ToLower(path)) &&
		slices.ContainsFunc(p.scripts, func(script string) bool { return safefs.Within(filepath.Dir(script), path) })
}

func (p PowerFiles) absolute(path string) string { return safefs.Abs(p.dir, path) }

// components leaves out the folders above the project, which may itself lie in
// a folder such as ~/.hermes.
func (p PowerFiles) components(path string) []string {
	for dir := path; p.dir != "" && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if dir == p.dir || resolved(dir) == p.dir {
			return components(strings.TrimPrefix(path, dir))
		}
	}
	return components(path)
}

// inHome leaves out a project that lies inside wegate's home.
func (p PowerFiles) inHome(path string) bool {
	if p.home == "" || p.dir != p.home && safefs.Within(p.home, p.dir) && safefs.Within(p.dir, path) {
		return false
	}
	return safefs.Holds(p.home, path) || safefs.Within(p.home, path)
}

func (p PowerFiles) isScript(path string) bool {
	return slices.ContainsFunc(p.scripts, func(script string) bool {
		pattern := word(strings.Split(strings.ToLower(script), "*"))
		return pattern.match(strings.ToLower(path)) || p.holds(path, script)
	})
}

// holds reports whether folder lies inside the project and has path in it.
func (p PowerFiles) holds(folder, path string) bool {
	return folder != p.dir && safefs.Within(p.dir, folder) && safefs.Within(folder, path)
}

// namesPowerBehind reports whether path lies where a symlink leads, and is no
// rule or skill there.
func namesPowerBehind(linked, path string) bool {
	rest, err := filepath.Rel(linked, path)
	return err == nil && filepath.IsLocal(rest) && !isAgentText(components(rest))
}

// resolved returns path without symlinks, or as it is if they cannot be followed.
func resolved(path string) string {
	if target, err := safefs.Real(path); err == nil {
		return target
	}
	return path
}

// scriptsOf returns the arguments of a command that name code for it to run.
func scriptsOf(args []string) (scripts []string) {
	if len(args) == 0 {
		return nil
	}
	scripts = slices.Clone(taskFiles[filepath.Base(args[0])])
	for i, arg := range args {
		switch {
		case arg == "*" || strings.HasPrefix(arg, "-"):
		case i > 0 && args[i-1] == "-m" && isInterpreter(args[0]):
			module := strings.ReplaceAll(arg, ".", "/")
			scripts = append(scripts, module+".py", module+"/*.py")
		case isScript(arg), i == 0 && strings.ContainsAny(arg, `/\`), i == 1 && isInterpreter(args[0]):
			scripts = append(scripts, arg)
		}
	}
	return scripts
}

// PatternArguments returns the program and arguments in an entry of
// allow_commands, with its stars as they are, or nil if it can match nothing.
func PatternArguments(pattern string) (args []string) {
	words, _ := parsePattern(pattern)
	for _, w := range words {
		args = append(args, strings.Join(w, "*"))
	}
	return args
}
