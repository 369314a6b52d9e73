package safefs

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"wegate/internal/util/i18n"
)

// maxNamesakes is how many numbered names Place tries.
const maxNamesakes = 10_000

// Place moves the file src into dir, which it creates if need be, and returns
// the new path. The name is CleanName(name), or if that is taken "name 1.ext",
// "name 2.ext" and so on. No file is ever replaced. After an error src remains.
func Place(src, dir, name string) (string, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	path, err := reserve(dir, CleanName(name))
	if err != nil {
		return "", err
	}
	if Rename(src, path) == nil {
		syncDir(os.Open, dir)
		return path, nil
	}
	// src may be on another disk.
	if err := copyFile(src, path); err != nil {
		return "", errors.Join(err, os.Remove(path))
	}
	_ = os.Remove(src) // the file has arrived; a leftover does no harm
	return path, nil
}

// reserve creates an empty file under the first free name.
func reserve(dir, name string) (string, error) {
	stem, ext := splitExt(name)
	for n := range maxNamesakes {
		if n > 0 {
			name = stem + " " + strconv.Itoa(n) + ext
		}
		if _, err := os.Lstat(filepath.Join(dir, "."+name+".icloud")); err == nil {
			continue // taken by a file that iCloud has evicted
		}
		path := filepath.Join(dir, name)
		f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if err == nil {
			return path, f.Close()
		}
		if _, statErr := os.Lstat(path); statErr != nil && !errors.Is(err, fs.ErrExist) {
			return "", err
		}
	}
	return "", i18n.Errorf(sayTooManyNamesakes, dir, maxNamesakes, stem+ext)
}

func copyFile(src, dst string) error {
	f, err := os.Open(src)
	if err != nil {
		return err
	}
	defer f.Close()
	return Write(dst, 0o644, func(w io.Writer) error {
		_, err := io.Copy(w, f)
		return err
	})
}
