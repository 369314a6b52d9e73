package rules

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wegate/internal/util/i18n"
)

// How far a folder of rules, such as .claude/rules, is searched.
const (
	maxDepth   = 4
	maxFolders = 200
)

// loadFolder loads the instruction files of one folder, in a fixed order.
func (l *loader) loadFolder(dir string) {
	top := l.list(dir)
	overridden := l.loadAll(top.named("AGENTS.override.md"))
	if !overridden {
		l.loadAll(top.named("AGENTS.md"))
	}
	l.loadAll(top.named("CLAUDE.md"))
	for _, sub := range top.named(".claude") {
		claude := l.list(sub)
		l.loadAll(claude.named("CLAUDE.md"))
		l.loadTrees(claude.named("rules"), ".md", 1)
	}
	for _, name := range []string{"CLAUDE.local.md", "GEMINI.md", "QWEN.md", "HERMES.md", ".hermes.md", ".cursorrules"} {
		l.loadAll(top.named(name))
	}
	for _, sub := range top.named(".cursor") {
		l.loadTrees(l.list(sub).named("rules"), ".mdc", 1)
	}
	for _, path := range top.named("AGENTS.md") {
		if overridden && !l.paths[path] {
			l.warn(i18n.AdviseApart(sayOverridden.With(path), sayOverriddenRemedy.With()))
		}
	}
}

// loadAll reports whether any of the files has text.
func (l *loader) loadAll(paths []string) (found bool) {
	for _, path := range paths {
		ok, err := l.load(path, "", 0)
		if err != nil {
			l.warn(i18n.AdviseApart(sayLeftOut.With(path, err), sayLeftOutRemedy.With()))
		}
		found = found || ok
	}
	return found
}

// loadTrees loads every file with the extension ext below dirs.
func (l *loader) loadTrees(dirs []string, ext string, depth int) {
	for _, dir := range dirs {
		if l.folders++; depth > maxDepth || l.folders > maxFolders {
			l.warn(i18n.AdviseApart(sayTooManyFolders.With(dir, maxFolders, maxDepth), sayTooManyFoldersRemedy.With()))
			return
		}
		for _, name := range l.list(dir).names {
			path := filepath.Join(dir, name)
			if strings.HasPrefix(name, ".") {
				continue
			}
			if strings.EqualFold(filepath.Ext(name), ext) {
				l.loadAll([]string{path})
			} else if info, err := os.Stat(path); err == nil && info.IsDir() {
				l.loadTrees([]string{path}, ext, depth+1)
			}
		}
	}
}

// listing has a folder's names, sorted. A file that iCloud has evicted is there
// under its own name, so that reading it says what is wrong.
type listing struct {
	dir   string
	names []string
}

func (l *loader) list(dir string) listing {
	l.Visit(dir)
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return listing{}
	}
	entries, err := os.ReadDir(dir)
	if err != nil && (dir == l.Dir || !errors.Is(err, fs.ErrNotExist)) {
		l.warn(i18n.AdviseApart(sayCannotLook.With(err), sayCannotLookRemedy.With()))
	}
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.Name()
		if name, ok := strings.CutSuffix(names[i], ".icloud"); ok && strings.HasPrefix(name, ".") {
			names[i] = name[1:]
		}
	}
	slices.Sort(names)
	return listing{dir, slices.Compact(names)}
}

// named returns the paths of the entries with this name in any letter case.
func (f listing) named(name string) (paths []string) {
	for _, n := range f.names {
		if strings.EqualFold(n, name) {
			paths = append(paths, filepath.Join(f.dir, n))
		}
	}
	return paths
}
