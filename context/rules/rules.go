// Package rules finds a project's instruction files (AGENTS.md, CLAUDE.md and
// their kin) and the files that they import.
package rules

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
	"wegate/internal/util/textfile"
)

const (
	maxHops  = 5        // imports within imports
	maxFiles = 200      // instruction files and imports together
	maxBytes = 16 << 20 // their text together
)

// File is an instruction file, or a file that one imports.
type File struct {
	Path       string
	Text       string // UTF-8 with \n, and never blank
	ImportedBy string // the path of the file that imports it, if one does
}

// Options says where [Load] looks.
type Options struct {
	Dir string // the project's absolute folder
	// Root is the folder at or above Dir where the search starts, and which no
	// symlink or import may leave. The default is Root(Dir, Visit).
	Root string
	// Allow, if set, can refuse a file inside Root. It is asked about imports and
	// symlinks, and is given the path that they lead to.
	Allow func(path string) error
	// Visit, if set, is called before each look at a file or folder, present or
	// not. While none of those changes, neither does the result.
	Visit func(path string)
}

// Root returns the nearest folder at or above dir that holds a .git, or dir if
// there is none. visit may be nil, and is otherwise used like [Options.Visit].
func Root(dir string, visit func(path string)) string {
	for at := filepath.Clean(dir); ; at = filepath.Dir(at) {
		marker := filepath.Join(at, ".git")
		if visit != nil {
			visit(marker)
		}
		if _, err := os.Stat(marker); err == nil {
			return at
		}
		if filepath.Dir(at) == at {
			return filepath.Clean(dir)
		}
	}
}

// Load returns the instruction files from Root down to Dir, each followed by
// its imports. Of files with the same text, only the first is returned. Any
// other file that is left out has a warning.
func Load(o Options) (files []File, warnings []error) {
	if o.Visit == nil {
		o.Visit = func(string) {}
	}
	if o.Root == "" {
		o.Root = Root(o.Dir, o.Visit)
	}
	l := loader{Options: o, paths: map[string]bool{}, texts: map[string]bool{}}
	for _, dir := range descend(o.Root, o.Dir) {
		l.loadFolder(dir)
	}
	return l.files, l.warnings
}

// descend lists the folders from root down to dir.
func descend(root, dir string) []string {
	dir = filepath.Clean(dir)
	if parent := filepath.Dir(dir); parent != dir && safefs.Within(root, parent) {
		return append(descend(root, parent), dir)
	}
	return []string{dir}
}

type loader struct {
	Options
	files    []File
	warnings []error
	paths    map[string]bool // already read, by the path they lead to
	texts    map[string]bool
	bytes    int
	folders  int
}

func (l *loader) warn(err error) { l.warnings = append(l.warnings, err) }

// load adds a file and its imports, and reports whether it has any text.
func (l *loader) load(path, importer string, hops int) (bool, error) {
	l.Visit(path)
	target, err := l.resolve(path, importer != "")
	if err != nil || l.paths[target] {
		return err == nil, err
	}
	text, err := textfile.Read(target)
	switch {
	case err != nil:
		return false, err
	case strings.TrimSpace(text) == "":
		return false, nil
	case hops > maxHops:
		return false, i18n.Advise(sayTooManyHops.With(maxHops), sayTooManyHopsRemedy.With())
	case len(l.paths) >= maxFiles || l.bytes+len(text) > maxBytes:
		return false, i18n.Advise(sayTooManyRules.With(maxFiles, maxBytes>>20), sayTooManyRulesRemedy.With())
	}
	l.paths[target] = true
	l.bytes += len(text)
	if key := strings.TrimSpace(text); !l.texts[key] {
		l.texts[key] = true
		l.files = append(l.files, File{path, text, importer})
	}
	for _, imp := range Imports(target, text) {
		l.loadImport(imp, path, hops+1)
	}
	return true, nil
}

func (l *loader) loadImport(imp Import, importer string, hops int) {
	_, err := l.load(imp.Path, importer, hops)
	// macOS may have stored the name decomposed, and Linux tells the two apart.
	if nfd := norm.NFD.String(imp.Path); errors.Is(err, fs.ErrNotExist) && nfd != imp.Path {
		_, err = l.load(filepath.Join(filepath.Dir(imp.Path), filepath.Base(nfd)), importer, hops)
	}
	if err == nil {
		return
	}
	// @张三 and @types/node are prose, unless there is such a file.
	if info, statErr := os.Stat(imp.Path); imp.likely || statErr == nil && !info.IsDir() {
		l.warn(i18n.AdviseApart(sayBadImport.With(importer, imp.Path, err), sayBadImportRemedy.With()))
	}
}

// resolve returns where path leads, if that may be read.
func (l *loader) resolve(path string, imported bool) (string, error) {
	target, err := safefs.Resolve(l.Root, path)
	if errors.Is(err, safefs.ErrOutside) {
		return "", i18n.Advise(sayLeadsOutside.With(safefs.ErrOutside, l.Root), sayLeadsOutsideRemedy.With())
	}
	if err == nil && l.Allow != nil && (imported || target != path) {
		err = l.Allow(target)
	}
	return target, err
}
