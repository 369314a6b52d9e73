package changes

import (
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"wegate/internal/util/textfile"
)

const maxIgnoreFile = 256 << 10

// leavesOut reports whether a name never appears on a receipt.
func (sc *scanner) leavesOut(at place, siblings []entry, name string, mode fs.FileMode) bool {
	switch {
	case mode.Type()&^(fs.ModeDir|fs.ModeSymlink) != 0, name == ".git", isObsidianState(at.path, name):
		return true
	case mode.IsDir() && (isDependency(name, siblings) || sc.folder.exclude[join(at.path, name)]):
		return true
	case !mode.IsDir() && isLitter(name):
		return true
	}
	if at.rules == nil {
		return false
	}
	names := strings.Split(join(at.path, name), "/")
	if !at.vault {
		return at.rules.ignores(names, mode.IsDir())
	}
	// In a vault the scan enters folders that git ignores, for their notes only.
	hidden := slices.ContainsFunc(names, func(name string) bool { return name[0] == '.' })
	if !hidden && (mode.IsDir() || isNoteOrAttachment(name)) {
		return false
	}
	for n := 1; n < len(names); n++ {
		if at.rules.above(n).ignores(names[:n], true) {
			return true
		}
	}
	return at.rules.ignores(names, mode.IsDir())
}

// above returns the rules of the folders that lie less deep than depth.
func (r *ignoreRules) above(depth int) *ignoreRules {
	for r != nil && r.depth >= depth {
		r = r.parent
	}
	return r
}

func hasObsidianSettings(entries []entry) bool {
	const settings = ".obsidian" // or .obsidian-mobile, and the like
	i, _ := slices.BinarySearchFunc(entries, settings, func(e entry, name string) int { return strings.Compare(e.name, name) })
	return i < len(entries) && strings.HasPrefix(entries[i].name, settings)
}

func isNoteOrAttachment(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".md", ".canvas", ".base", ".excalidraw", ".txt",
		".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".bmp", ".avif", ".heic",
		".mp3", ".m4a", ".wav", ".ogg", ".flac", ".3gp", ".amr", ".silk", ".mp4", ".mov", ".mkv", ".webm", ".ogv",
		".pdf", ".epub", ".doc", ".docx", ".xls", ".xlsx", ".csv", ".ppt", ".pptx", ".zip":
		return true
	}
	return false
}

func isDependency(name string, siblings []entry) bool {
	switch name {
	case ".hg", ".svn", "node_modules", "bower_components", ".venv", "venv", "site-packages",
		"__pycache__", ".tox", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".gradle":
		return true
	case "vendor": // elsewhere it may well hold notes on vendors
		return find(siblings, "go.mod") != nil || find(siblings, "composer.json") != nil || find(siblings, "Gemfile") != nil
	}
	return false
}

func isObsidianState(dir, name string) bool {
	return (strings.HasPrefix(name, "workspace") || name == "cache") && strings.HasPrefix(path.Base(dir), ".obsidian")
}

func isLitter(name string) bool {
	return name == ".DS_Store" || name == "Thumbs.db" || strings.HasPrefix(name, ".wegate-") ||
		name[0] == '.' && strings.HasSuffix(name, ".icloud")
}

// stubName is the file that iCloud leaves in place of one that it has evicted.
func stubName(name string) string { return "." + name + ".icloud" }

// ignoreRules is one file of git's rules, and through parent those above it. Scans reuse
// the value while nothing changes, so equal pointers mean equal rules.
type ignoreRules struct {
	parent   *ignoreRules
	name     string
	depth    int // of the folder that holds the file
	stamp    stamp
	settled  bool
	patterns []pattern
}

type pattern struct {
	parts           []string // globs for one name each, or **
	negate, dirOnly bool
}

// enter returns the rules in force in d, given those of the folder above.
func (r *ignoreRules) enter(d dir, depth int, entries []entry, old *ignoreRules) *ignoreRules {
	if find(entries, ".git") != nil {
		r = r.withExcludes(d, depth, old)
	}
	if find(entries, ".gitignore") != nil {
		r = r.with(d, ".gitignore", depth, old)
	}
	return r
}

// withExcludes adds the rules in d's .git/info/exclude.
func (r *ignoreRules) withExcludes(d dir, depth int, old *ignoreRules) *ignoreRules {
	git, err := d.open(".git")
	if err != nil {
		return r
	}
	defer git.close()
	info, err := git.open("info")
	if err != nil {
		return r
	}
	defer info.close()
	return r.with(info, "exclude", depth, old)
}

// with adds the rules in a file of d. If old has them unchanged, they are reused.
func (r *ignoreRules) with(d dir, name string, depth int, old *ignoreRules) *ignoreRules {
	if old != nil && old.name != name {
		old = old.parent
	}
	now := time.Now()
	st, err := d.stat(name)
	if err != nil || !st.mode.IsRegular() || st.cloud {
		return r
	}
	if old != nil && old.parent == r && old.depth == depth && old.settled && old.stamp == st {
		return old
	}
	f, err := d.openFile(name)
	if err != nil {
		return r
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxIgnoreFile+1))
	if err != nil || len(data) > maxIgnoreFile {
		return r // watching too much is the safe mistake
	}
	text, _ := textfile.Decode(data)
	return &ignoreRules{parent: r, name: name, depth: depth, stamp: st, settled: !st.recent(now), patterns: parseIgnore(text)}
}

func parseIgnore(text string) (patterns []pattern) {
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		for strings.HasSuffix(line, " ") && !strings.HasSuffix(line, `\ `) {
			line = line[:len(line)-1]
		}
		if line == "" || line[0] == '#' {
			continue
		}
		var p pattern
		line, p.negate = strings.CutPrefix(line, "!")
		line, p.dirOnly = strings.CutSuffix(line, "/")
		if !strings.Contains(line, "/") {
			line = "**/" + line
		}
		for part := range strings.SplitSeq(strings.TrimPrefix(line, "/"), "/") {
			p.parts = append(p.parts, goGlob(part))
		}
		if p.parts[len(p.parts)-1] == "**" {
			p.parts = append(p.parts, "*") // all that is inside, but not the folder itself
		}
		patterns = append(patterns, p)
	}
	return patterns
}

// globSyntax matches an escaped character, or a bracket expression with its
// negation and its members.
var globSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\.|\[([!^]?)(\]?(?:\[:[a-z]+:\]|\\.|[^\]\\])*)\]`)
})

var namedClasses = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("[:alnum:]", "0-9A-Za-z", "[:alpha:]", "A-Za-z", "[:digit:]", "0-9", "[:lower:]", "a-z",
		"[:upper:]", "A-Z", "[:xdigit:]", "0-9A-Fa-f", "[:blank:]", " \t", "[:space:]", " \t-\r")
})

// goGlob rewrites one name of a pattern where git's syntax differs from path.Match's.
func goGlob(glob string) string {
	if len(glob) > 2 && strings.Trim(glob, "*") == "" {
		return "**"
	}
	if !strings.Contains(glob, "[") {
		return glob
	}
	return globSyntax().ReplaceAllStringFunc(glob, func(found string) string {
		m := globSyntax().FindStringSubmatch(found)
		negation, members := strings.ReplaceAll(m[1], "!", "^"), namedClasses().Replace(m[2])
		if members == "" {
			return found
		}
		if rest, ok := strings.CutSuffix(members, "-"); ok && rest != "" && !strings.HasSuffix(rest, `\`) {
			members = rest + `\-`
		}
		if members[0] == ']' || members[0] == '-' {
			members = `\` + members
		}
		return "[" + negation + members + "]"
	})
}

// ignores follows git: the last match in the nearest file decides.
func (r *ignoreRules) ignores(names []string, isDir bool) bool {
	for ; r != nil; r = r.parent {
		for _, p := range slices.Backward(r.patterns) {
			if (isDir || !p.dirOnly) && matches(p.parts, names[r.depth:]) {
				return !p.negate
			}
		}
	}
	return false
}

// matches goes back only to the latest **, so it takes quadratic time at worst.
func matches(parts, names []string) bool {
	p, star, retry := 0, -1, 0
	for n := 0; n < len(names); {
		switch {
		case p < len(parts) && parts[p] == "**":
			star, retry = p, n
			p++
		case p < len(parts) && matchesName(parts[p], names[n]):
			p++
			n++
		case star >= 0:
			retry++
			p, n = star+1, retry
		default:
			return false
		}
	}
	return p == len(parts)
}

func matchesName(glob, name string) bool {
	ok, _ := path.Match(glob, name) // as in git, a malformed pattern matches nothing
	return ok
}
