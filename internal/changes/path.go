package changes

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wegate/internal/util/safefs"
)

func (f *folder) extraPaths(names []string) ([]string, error) {
	var paths []string
	for _, name := range names {
		path, err := f.relative(name)
		if err != nil {
			return nil, fmt.Errorf("cannot track %s: %w", name, err)
		}
		if info, err := os.Stat(filepath.Join(f.path, path)); err == nil && info.IsDir() {
			return nil, fmt.Errorf("cannot track %s: it is a folder; name the files in it", name)
		}
		paths = append(paths, path)
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

// relative returns where name really leads, as a path on a receipt.
func (f *folder) relative(name string) (string, error) {
	if filepath.IsAbs(name) {
		name = realPath(name)
	}
	abs, err := safefs.Resolve(f.path, name)
	if err != nil {
		return "", err
	}
	rel, ok := within(f.path, realPath(abs))
	if !ok || rel == "" {
		return "", safefs.ErrOutside
	}
	return rel, nil
}

// spellings returns the paths on a receipt that a name can stand for: where it
// leads, and the name itself if that is a symlink.
func (f *folder) spellings(name string) (paths []string) {
	if rel, err := f.relative(name); err == nil {
		paths = append(paths, rel)
	}
	if !filepath.IsAbs(name) {
		name = safefs.Abs(f.path, name)
	}
	rel, ok := within(f.path, filepath.Join(realPath(filepath.Dir(name)), filepath.Base(name)))
	if ok && rel != "" && !slices.Contains(paths, rel) {
		paths = append(paths, rel)
	}
	return paths
}

// excludes reports whether a path lies in a folder that is never looked at.
func (f *folder) excludes(path string) bool {
	for dir := range f.exclude {
		if path == dir || strings.HasPrefix(path, dir+"/") {
			return true
		}
	}
	return false
}

// realPath resolves the symlinks in as much of path as exists.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(realPath(parent), filepath.Base(path))
}

// within returns path relative to dir, with slashes; for dir itself that is "".
func within(dir, path string) (rel string, ok bool) {
	if path == dir {
		return "", true
	}
	const separator = string(filepath.Separator)
	rel, ok = strings.CutPrefix(path, strings.TrimSuffix(dir, separator)+separator)
	return filepath.ToSlash(rel), ok
}

func join(dir, name string) string {
	if dir == "" {
		return name
	}
	return dir + "/" + name
}
