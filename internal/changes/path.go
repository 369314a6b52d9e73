package changes

import (
	"errors"
	"fmt"
	"io/fs"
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

func (s *Service) readPaths(f *folder, paths []string) ([]entry, error) {
	entries := make([]entry, len(paths))
	for i, path := range paths {
		var err error
		if entries[i], err = s.readPath(f, path); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// readPath snapshots one file whatever the rules say, following no symlink.
// Where there is no file, the entry's state is ignored.
func (s *Service) readPath(f *folder, path string) (entry, error) {
	e := entry{name: path, state: ignored}
	d, err := openRoot(f.path)
	if err != nil {
		return e, err
	}
	defer func() { d.close() }()
	for {
		name, rest, deeper := strings.Cut(path, "/")
		st, err := d.stat(name)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return e, nil
		case err != nil:
			return e, fmt.Errorf("cannot read %s: %w", e.name, err)
		case deeper != st.mode.IsDir():
			return e, nil
		case !deeper:
			e.stamp = st
			return s.readInto(e, d, name)
		}
		sub, err := d.open(name)
		if err != nil {
			return e, fmt.Errorf("cannot read %s: %w", e.name, err)
		}
		d.close()
		d, path = sub, rest
	}
}

func (s *Service) readInto(e entry, d dir, name string) (entry, error) {
	e.state = unsaved
	if e.cloud || e.size > s.opts.MaxFile || e.mode.Type()&^fs.ModeSymlink != 0 {
		return e, nil
	}
	content, err := openContent(d, name, e.stamp)
	if err == nil {
		defer content.Close()
		e.id, err = s.store.put(content, s.opts.MaxFile)
	}
	if err != nil {
		return e, fmt.Errorf("cannot snapshot %s: %w", e.name, err)
	}
	e.state = saved
	return e, nil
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
