package confine

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wegate/internal/agent"
	"wegate/internal/util/safefs"
	"wegate/internal/util/sandbox"
)

// Limits on how much of a call is searched for paths.
const (
	maxSearched = 64 << 10 // bytes of its output
	maxWords    = 50
)

// refusalWords are how programs report the system's refusal, in lower case.
var refusalWords = []string{
	"permission denied", "operation not permitted", "eacces", "eperm", "unable to open database file", "权限不够", "权限被拒绝",
}

// Blocked returns the path for sandbox_paths that would have let a call work, or
// "" if the sandbox did not stop it or no entry can help. The system does not
// say when it refuses, so this goes by the call's own error.
func (c Confinement) Blocked(call agent.ToolCall) string {
	if c.policy == nil || call.Status == agent.Denied {
		return ""
	}
	for line := range strings.Lines(call.Output[:min(len(call.Output), maxSearched)]) {
		lower := strings.ToLower(line)
		if !slices.ContainsFunc(refusalWords, func(words string) bool { return strings.Contains(lower, words) }) {
			continue
		}
		if c.namesShellFile(line) { // every login shell tries those
			continue
		}
		for _, path := range slices.Concat(pathsIn(line), call.Paths, pathsIn(call.Command)) {
			if entry := c.entryFor(path); entry != "" {
				return entry
			}
		}
	}
	return ""
}

func (c Confinement) namesShellFile(line string) bool {
	return slices.ContainsFunc(within(c.turn.userHome(), shellFiles), func(file string) bool { return strings.Contains(line, file) })
}

// pathsIn returns the pieces of a text that may be paths, those with spaces first.
func pathsIn(text string) []string {
	pieces := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("'\"`‘’:\n", r) })
	for _, piece := range slices.Clone(pieces) {
		pieces = append(pieces, strings.FieldsFunc(piece, func(r rune) bool { return strings.ContainsRune(" \t<>=;(),", r) })...)
	}
	pieces = slices.DeleteFunc(pieces, func(piece string) bool { return !strings.Contains(piece, "/") })
	return pieces[:min(len(pieces), maxWords)]
}

// entryFor returns the folder of a closed path, or else the path itself where
// that folder would open too much.
func (c Confinement) entryFor(path string) string {
	t := c.turn
	path = strings.TrimSpace(path)
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		path = filepath.Join(t.userHome(), rest)
	} else if !filepath.IsAbs(path) {
		path = filepath.Join(t.Project.Dir, path)
	}
	path, err := safefs.Real(path)
	if err != nil || c.policy.Access(path) != sandbox.Closed || !t.openable(path) {
		return ""
	}
	folder := filepath.Dir(path)
	if _, err := os.Stat(folder); err != nil {
		return ""
	}
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		return path
	case t.openable(folder) && !holds([]string{folder}, t.Project.Dir):
		return folder
	case err == nil:
		return path
	case t.openable(folder):
		return folder // nothing less lets a file be created there
	}
	return ""
}

// openable reports whether a line in sandbox_paths could open a path.
func (t Turn) openable(path string) bool {
	if t.Shared && holds(t.keyPaths(), path) {
		return false // a guest must not be able to talk the owner into it
	}
	return !holds(t.privatePaths(), path) && !safefs.Within(path, t.userHome()) && !holds([]string{t.Project.Dir}, path)
}
