package confine

import (
	"os"
	"path/filepath"
	"regexp"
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
	"permission denied", "operation not permitted", "eacces", "eperm", "unable to open database file", "readonly database",
	"权限不够", "权限被拒绝",
}

// bareName matches a file's name without a folder in an error: in quotation marks,
// or just before the reason.
var bareName = regexp.MustCompile(`['‘]([^'’/]+)['’](?:[ :,]|$)|: ([^:/'‘]+): [^:(]+$`)

// BlockKind is what the sandbox kept a call from doing.
type BlockKind int

// The kinds of block.
const (
	Outside  BlockKind = iota // reaching a path that sandbox_paths could open
	Listing                   // listing an open folder with closed ones inside
	Creating                  // adding to such a folder, or removing from it
)

// Block is why a call failed on the sandbox.
type Block struct {
	Kind BlockKind
	Path string
}

// Blocked returns nil if the sandbox did not stop a call, or the owner should not
// let it through. The system does not say when it refuses, so this goes by the
// call's own error.
func (c Confinement) Blocked(call agent.ToolCall) *Block {
	if c.policy == nil || call.Status == agent.Denied {
		return nil
	}
	for line := range strings.Lines(call.Output[:min(len(call.Output), maxSearched)]) {
		lower := strings.ToLower(line)
		if !slices.ContainsFunc(refusalWords, func(words string) bool { return strings.Contains(lower, words) }) {
			continue
		}
		if c.namesShellFile(line) { // every login shell tries those
			continue
		}
		for _, path := range slices.Concat(pathsIn(line), call.Paths, pathsIn(call.Command), bareNameIn(line)) {
			if block := c.blockAt(path); block != nil {
				return block
			}
		}
	}
	return nil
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
	pieces = slices.DeleteFunc(pieces, func(piece string) bool { return piece != "~" && !strings.Contains(piece, "/") })
	return pieces[:min(len(pieces), maxWords)]
}

// bareNameIn returns the file that an error names without a folder, if there is one.
func bareNameIn(line string) []string {
	match := bareName.FindStringSubmatch(strings.TrimSpace(line))
	if match == nil {
		return nil
	}
	return []string{match[1] + match[2]}
}

// resolve returns where a path in a command or an error leads.
func (t Turn) resolve(path string) (string, error) {
	path = strings.TrimSpace(path)
	if rest, ok := strings.CutPrefix(path+"/", "~/"); ok {
		path = filepath.Join(t.userHome(), rest)
	} else if !filepath.IsAbs(path) {
		path = filepath.Join(t.Project.Dir, path)
	}
	return safefs.Real(path)
}

// blockAt returns how the sandbox stands in the way at a path, or nil.
func (c Confinement) blockAt(name string) *Block {
	t := c.turn
	path, err := t.resolve(name)
	if err != nil || path == "/" {
		return nil
	}
	folder := filepath.Dir(path)
	info, err := os.Stat(path)
	isFolder := err == nil && info.IsDir()
	switch access := c.policy.Access(path); {
	case access == sandbox.Closed:
		if entry := t.entryFor(path); entry != "" {
			return &Block{Outside, entry}
		}
		if home, _ := safefs.Real(t.userHome()); err != nil && folder == home && t.openable(path) {
			return &Block{Creating, folder}
		}
	case isFolder && !c.policy.Lists(path):
		return &Block{Listing, path}
	case access == sandbox.Write && !isFolder && exists(folder) && !c.policy.CreatesIn(folder):
		return &Block{Creating, folder}
	}
	return nil
}

// entryFor returns the folder of a closed path, or else the path itself where
// that folder would open too much. It is "" if no entry in sandbox_paths can help.
func (t Turn) entryFor(path string) string {
	if !t.openable(path) {
		return ""
	}
	folder := filepath.Dir(path)
	if !exists(folder) {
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
