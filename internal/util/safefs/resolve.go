package safefs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unicode"

	"wegate/internal/util/i18n"
)

// ErrOutside means that a path leads out of the folder it must stay in.
var ErrOutside = i18n.Errorf(sayOutside)

// maxLinks is how many dangling symlinks Real follows in one path.
const maxLinks = 40

// Resolve returns the absolute path of name, which is absolute or relative to
// root and need not exist. The error wraps ErrOutside if the path leaves root,
// by ".." or through a symlink, and else ErrInvalidName if no file can have it.
// The result is spelled from root as given, with every symlink below root resolved.
func Resolve(root, name string) (string, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return "", err
	}
	realRoot, err := filepath.EvalSymlinks(root)
	if err != nil {
		return "", err
	}
	path := Abs(root, name)
	if base := filepath.Base(path); isDevice(base) && !filepath.IsLocal(base) {
		return "", i18n.Errorf(sayIs, base, ErrInvalidName) // Real would take it for the device
	}
	if path, err = Real(path); err != nil {
		return "", err
	}
	rel, err := filepath.Rel(realRoot, path)
	parts := strings.Split(rel, string(filepath.Separator))
	if err != nil || parts[0] == ".." {
		return "", i18n.Errorf(sayIsOutside, name, ErrOutside, root)
	}
	if i := slices.IndexFunc(parts, isInvalidOnWindows); onWindows && i >= 0 {
		return "", i18n.Errorf(sayIs, parts[i], ErrInvalidName)
	}
	return filepath.Join(root, rel), nil
}

// IsRelative reports whether a path counts from the working folder. On Windows
// \notes and D:notes do not, although they are not absolute either.
func IsRelative(path string) bool {
	hasVolume := filepath.VolumeName(path) != "" && !unicode.IsDigit(rune(path[0])) // 9:30 names no drive
	return !hasVolume && !strings.HasPrefix(filepath.ToSlash(path), "/")
}

// Abs returns the clean path that name stands for in a program that runs in dir.
func Abs(dir, name string) string {
	switch volume := filepath.VolumeName(name); {
	case IsRelative(name):
		return filepath.Join(dir, name)
	case filepath.IsAbs(name):
		return filepath.Clean(name)
	case volume == "": // \notes
		return filepath.Join(filepath.VolumeName(dir), name)
	case strings.EqualFold(volume, filepath.VolumeName(dir)): // C:notes
		return filepath.Join(dir, name[len(volume):])
	default: // D:notes
		return filepath.Join(volume+`\`, name[len(volume):])
	}
}

// Within reports whether path is dir or lies below it, by their spelling alone.
func Within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// Holds reports whether path, which has no symlinks, is dir or lies below it.
// It compares the folders themselves, so no other spelling of dir escapes it.
func Holds(dir, path string) bool {
	want, err := os.Stat(dir)
	if err != nil {
		return false
	}
	for {
		if info, err := os.Stat(path); err == nil && os.SameFile(info, want) {
			return true
		}
		parent := filepath.Dir(path)
		if parent == path {
			return false
		}
		path = parent
	}
}

// Real returns the absolute path without symlinks that opening or creating path
// would reach. Its last parts need not exist.
func Real(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	links := 0
	return follow(path, &links)
}

func follow(path string, links *int) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	missing := errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || onWindows && errors.Is(err, windowsInvalidName)
	if !missing {
		return resolved, err
	}
	// Not filepath.Dir: in a link's target, ".." counts from where the part before it leads.
	dir, base := filepath.Split(strings.TrimRight(filepath.ToSlash(path), "/"))
	if base == "" || dir == "" {
		return "", err
	}
	if dir, err = follow(dir, links); err != nil {
		return "", err
	}
	path = filepath.Join(dir, base)
	target, err := os.Readlink(path)
	if err != nil {
		return path, nil // missing, and so no link
	}
	*links++
	if *links > maxLinks {
		return "", &fs.PathError{Op: "resolve", Path: path, Err: syscall.ELOOP}
	}
	if !filepath.IsAbs(target) {
		target = dir + string(filepath.Separator) + target
	}
	return follow(target, links)
}
