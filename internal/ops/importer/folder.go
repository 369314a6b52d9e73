package importer

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
)

// The limits of a skill, or of the folder of scripts.
const (
	maxFolderFiles = 5000
	maxFolderBytes = 200 << 20
)

// folder is a folder to copy.
type folder struct {
	dir     string
	files   []string // and links; relative to dir
	omitted []string // installed packages, which do not survive a move
}

func listFolder(dir string) (folder, error) {
	f := folder{dir: realPath(dir)}
	var size int64
	err := fs.WalkDir(os.DirFS(f.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		switch base := entry.Name(); {
		case entry.IsDir() && (base == ".git" || base == "__pycache__"):
			return fs.SkipDir
		case entry.IsDir() && (base == "node_modules" || base == "venv" || base == ".venv"):
			f.omitted = append(f.omitted, name)
			return fs.SkipDir
		case !entry.Type().IsRegular() && entry.Type() != fs.ModeSymlink:
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		f.files, size = append(f.files, filepath.FromSlash(name)), size+info.Size()
		if len(f.files) > maxFolderFiles || size > maxFolderBytes {
			return i18n.Errorf(sayFolderTooLarge, maxFolderFiles, maxFolderBytes>>20)
		}
		return nil
	})
	if err != nil {
		return f, fmt.Errorf("%s: %w", dir, err)
	}
	return f, nil
}

func (f folder) describeCopy(to string) i18n.Text {
	if len(f.omitted) == 0 {
		return sayCopiedTo.With(to)
	}
	return sayCopiedWithout.With(to, listed(f.omitted))
}

// copyTo makes dir appear whole, or not at all.
func (f folder) copyTo(dir string) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(filepath.Dir(dir), ".import-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	for _, name := range f.files {
		if err := f.copyFile(name, filepath.Join(draft, name)); err != nil {
			return err
		}
	}
	return safefs.Rename(draft, dir)
}

func (f folder) copyFile(name, to string) error {
	from := filepath.Join(f.dir, name)
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	if _, err := os.Readlink(from); err == nil {
		// A link stays a link to the same thing, which may be large or private.
		target := realPath(from)
		if rel, err := filepath.Rel(filepath.Dir(from), target); err == nil && safefs.Within(f.dir, target) {
			target = rel
		}
		return os.Symlink(target, to)
	}
	file, err := os.Open(from)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return safefs.Write(to, 0o600|info.Mode()&0o100, func(w io.Writer) error {
		_, err := io.Copy(w, file)
		return err
	})
}

// clashesAt reports whether dir is taken by anything but a copy of f.
func (f folder) clashesAt(dir string) bool {
	return exists(dir) && slices.ContainsFunc(f.files, func(name string) bool {
		if _, err := os.Readlink(filepath.Join(f.dir, name)); err == nil {
			return !exists(filepath.Join(dir, name))
		}
		ours, err := os.ReadFile(filepath.Join(f.dir, name))
		theirs, theirErr := os.ReadFile(filepath.Join(dir, name))
		return err != nil || theirErr != nil || !bytes.Equal(ours, theirs)
	})
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil || errors.Is(err, fs.ErrPermission)
}

var (
	sayCopiedWithout = i18n.Phrase{
		ZH: "复制到 %s，不含 %s，这部分需要重新安装",
		EN: "copied to %s, without %s, which must be installed again",
	}
	sayFolderTooLarge = i18n.Phrase{
		ZH: "它超过了 %d 个文件或 %d MB：请把其中的数据移到别处，或者自己复制",
		EN: "it holds more than %d files or %d MB: move its data elsewhere, or copy it yourself",
	}
)
