package model

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"wegate/internal/util/safefs"
	"wegate/internal/util/textfile"
)

const readTime = 10 * time.Second

// A place is a path inside a folder. It is reached only through an os.Root, so
// a symlink that appears after the path was judged cannot lead outside.
type place struct {
	dir  string
	name string // relative to dir
}

func locate(dir, path string) (place, error) {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return place{}, fmt.Errorf("%s is %w %s", path, safefs.ErrOutside, dir)
	}
	abs, err := safefs.Resolve(dir, path)
	if err != nil {
		return place{}, err
	}
	name, err := filepath.Rel(dir, abs)
	return place{dir, name}, err
}

func (p place) abs() string { return filepath.Join(p.dir, p.name) }

// read returns a regular file of at most limit bytes.
func (p place) read(limit int64) ([]byte, error) {
	root, err := os.OpenRoot(p.dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return readIn(root, p.name, limit)
}

func readIn(root *os.Root, name string, limit int64) ([]byte, error) {
	info, err := statFile(root, name)
	if err != nil {
		return nil, err
	}
	if info.Size() > limit {
		return nil, fmt.Errorf("%s is larger than %d MiB", name, limit>>20)
	}
	return readInTime(root.FS(), filepath.ToSlash(name), limit)
}

// readInTime gives up on a cloud drive that blocks while it fetches a file. No
// such read can be interrupted, so its goroutine ends when the drive answers.
func readInTime(files fs.FS, name string, limit int64) ([]byte, error) {
	var data []byte
	done := make(chan error, 1)
	go func() {
		f, err := files.Open(name)
		if err == nil {
			data, err = io.ReadAll(io.LimitReader(f, limit))
			_ = f.Close()
		}
		done <- err
	}()
	select {
	case err := <-done:
		return data, err
	case <-time.After(readTime):
		return nil, fmt.Errorf("%s is %w", name, textfile.ErrNotDownloaded)
	}
}

// statFile refuses what would block when opened, and tells a missing file from
// one that iCloud has evicted.
func statFile(root *os.Root, name string) (fs.FileInfo, error) {
	info, err := root.Stat(name)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := root.Lstat(textfile.Placeholder(name)); err == nil {
			return nil, fmt.Errorf("%s is %w", name, textfile.ErrNotDownloaded)
		}
	}
	if err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is %w", name, textfile.ErrNotRegular)
	}
	return info, err
}

// readText returns a text file as UTF-8 with \n, and how it was saved.
func (p place) readText() (string, textfile.Format, error) {
	data, err := p.read(textfile.MaxSize)
	if err != nil {
		return "", textfile.Format{}, err
	}
	content, format := textfile.DecodeToEdit(data)
	if strings.Contains(content, "\x00") {
		return "", format, fmt.Errorf("%s is not a text file", p.name)
	}
	return content, format, nil
}

// write replaces or creates the file, all at once or not at all.
func (p place) write(data []byte) error {
	root, err := os.OpenRoot(p.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	_, err = statFile(root, p.name)
	if errors.Is(err, fs.ErrNotExist) {
		err = root.MkdirAll(filepath.Dir(p.name), 0o755)
	}
	if err != nil {
		return err
	}
	return safefs.WriteIn(root, p.name, 0o644, func(f *os.File) error {
		_, err := f.Write(data)
		return err
	})
}
