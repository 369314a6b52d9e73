package presets

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wegate/context/briefing"
	"wegate/internal/util/safefs"
)

// getenv returns a variable of the agent's environment.
func (e *Entry) getenv(name string) string { return e.launch.Getenv(name) }

// isOn reports whether a variable of the agent's environment says yes.
func (e *Entry) isOn(name string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(e.getenv(name)))
}

// userHome returns the home folder as the agent sees it.
func (e *Entry) userHome() string { return e.launch.Home() }

// place returns the path in a variable, or else the usual one below the user's home.
func (e *Entry) place(variable string, usual ...string) string {
	if path := e.getenv(variable); path != "" {
		return e.absolute(e.launch.Dir, path)
	}
	return filepath.Join(e.userHome(), filepath.Join(usual...))
}

// absolute resolves a path that may start with ~, or be relative to base.
func (e *Entry) absolute(base, path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return filepath.Join(e.userHome(), path[1:])
	}
	return safefs.Abs(base, path)
}

// flagValues returns the values that the agent's command gives a flag.
func (e *Entry) flagValues(names ...string) (values []string) {
	for i, arg := range e.Command {
		name, value, joined := strings.Cut(arg, "=")
		switch {
		case !slices.Contains(names, name):
		case joined:
			values = append(values, value)
		case i+1 < len(e.Command):
			values = append(values, e.Command[i+1])
		}
	}
	return values
}

// lineage is a folder and those above it, nearest first.
type lineage []string

// lineage starts at the project. Agents climb from where its symlinks lead.
func (e *Entry) lineage() lineage {
	dirs := lineage{e.launch.Dir}
	for dir := realPath(e.launch.Dir); filepath.Dir(dir) != dir; {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}

// upTo ends at the nearest folder that holds one of the markers. If none does,
// it has only the first folder.
func (l lineage) upTo(markers ...string) (dirs lineage, found bool) {
	for i, dir := range l {
		if firstIn(dir, markers...) != "" {
			return l[:i+1], true
		}
	}
	return l[:1], false
}

// paths joins each name to each folder, the outermost folder first.
func (l lineage) paths(names ...string) (paths []string) {
	for _, dir := range slices.Backward(l) {
		for _, name := range names {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

// firstIn returns the path of the first name that exists in dir, or "".
func firstIn(dir string, names ...string) string {
	for _, name := range names {
		if path := filepath.Join(dir, name); exists(path) {
			return path
		}
	}
	return ""
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func hasText(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}

func realPath(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// maxListed bounds the files taken from one folder of rules or policies.
const maxListed = 200

// filesIn lists the files with an extension in dir, and to that depth below it.
func filesIn(dir, ext string, depth int) (paths []string) {
	entries, _ := os.ReadDir(dir) // the agent can read no more of it
	for _, entry := range entries {
		switch path := filepath.Join(dir, entry.Name()); {
		case len(paths) >= maxListed:
			return paths
		case filepath.Ext(path) == ext:
			paths = append(paths, path)
		case depth > 0 && !entry.Type().IsRegular():
			paths = append(paths, filesIn(path, ext, depth-1)...)
		}
	}
	return paths
}

// slug is how Claude and Qwen name the folder of a project's records.
func slug(path string) string {
	var b strings.Builder
	for _, r := range path {
		switch {
		case 'a' <= r && r <= 'z', 'A' <= r && r <= 'Z', '0' <= r && r <= '9':
			b.WriteRune(r)
		case r > 0xFFFF: // two units of UTF-16
			b.WriteString("--")
		default:
			b.WriteByte('-')
		}
	}
	return b.String()
}

// files describes each path as like.
func files(like briefing.NativeFile, paths ...string) []briefing.NativeFile {
	all := make([]briefing.NativeFile, len(paths))
	for i, path := range paths {
		all[i], all[i].Path = like, path
	}
	return all
}

// skillFolders describes each folder as like.
func skillFolders(like briefing.NativeSkills, dirs ...string) []briefing.NativeSkills {
	all := make([]briefing.NativeSkills, len(dirs))
	for i, dir := range dirs {
		all[i], all[i].Dir = like, dir
	}
	return all
}
