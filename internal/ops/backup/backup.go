// Package backup packs wegate's home into one .tar.gz file, and unpacks it again.
package backup

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"wegate/internal/daemon/home"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
)

const (
	// top is the one folder in an archive, by which it is known for a backup.
	top = "wegate-home"
	// scratchPrefix starts the names of wegate's temporary files and folders.
	scratchPrefix = ".wegate-"
	// asidePrefix starts the name of the folder with what a restore replaced.
	asidePrefix = "before-restore-"
	namePrefix  = "wegate-backup-"
	stampLayout = "20060102-150405"
)

// Name returns the usual name of a backup made at t.
func Name(t time.Time) string { return namePrefix + t.Format(stampLayout) + ".tar.gz" }

// stays reports whether an entry at the top of a home belongs to this machine
// and moment. It is neither backed up nor replaced by a restore.
func stays(name string) bool {
	name = strings.ToLower(name) // as some file systems do
	return slices.Contains([]string{"logs", "login.png", "running", "sandbox"}, name) ||
		slices.Contains([]string{".lock", ".sock"}, path.Ext(name)) ||
		slices.ContainsFunc([]string{scratchPrefix, asidePrefix, namePrefix}, func(p string) bool { return strings.HasPrefix(name, p) })
}

// Made describes a new backup.
type Made struct {
	Path  string `json:"path"`
	Files int    `json:"files"`
	Bytes int64  `json:"bytes"`
	// Skipped lists the links that lead nowhere, or to a folder around themselves.
	Skipped []string `json:"skipped"`
}

// Progress is told, after each file, how much has been packed or unpacked. It may be nil.
type Progress func(files int, bytes int64)

func (p Progress) report(files int, bytes int64) {
	if p != nil {
		p(files, bytes)
	}
}

// Options say how a backup is made.
type Options struct {
	// NoSnapshots leaves out the copies of project files that /undo needs.
	NoSnapshots bool
	Progress    Progress
}

// Create writes a backup of dir to file, for its owner's eyes only, replacing
// any that is there. A gateway may be running. Links are followed, so that the
// backup holds what they lead to.
func Create(ctx context.Context, dir home.Dir, file string, o Options) (Made, error) {
	if !exists(dir.Config()) && !exists(dir.Store()) {
		return Made{}, i18n.Errorf(sayNothingToBackUp, dir)
	}
	scratch, err := os.MkdirTemp(filepath.Dir(file), scratchPrefix)
	if err != nil {
		return Made{}, i18n.Errorf(sayCannotWrite, filepath.Dir(file), errors.Unwrap(err))
	}
	defer os.RemoveAll(scratch)

	// The store goes first: a file that one of its rows needs is older than the row.
	storeCopy := filepath.Join(scratch, filepath.Base(dir.Store()))
	if err := store.Copy(ctx, dir.Store(), storeCopy); err != nil {
		return Made{}, i18n.Errorf(sayStoreNotCopied, err)
	}
	p := packer{dir: dir, options: o, made: Made{Path: file, Skipped: []string{}}}
	p.replaced, _ = os.Stat(file) // mostly there is none
	packed := filepath.Join(scratch, "archive")
	if err := safefs.Write(packed, 0o600, func(w io.Writer) error { return p.pack(ctx, w, storeCopy) }); err != nil {
		return Made{}, i18n.Errorf(sayNoBackupMade, err)
	}
	info, err := os.Stat(packed)
	if err != nil {
		return Made{}, err
	}
	p.made.Bytes = info.Size()
	return p.made, safefs.Rename(packed, file)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

type packer struct {
	dir      home.Dir
	options  Options
	replaced fs.FileInfo // an earlier file at the backup's path, or nil
	archive  *tar.Writer
	made     Made
	read     int64 // bytes
}

func (p *packer) pack(ctx context.Context, w io.Writer, storeCopy string) error {
	zipper := gzip.NewWriter(w)
	p.archive = tar.NewWriter(zipper)
	err := p.add(ctx, string(p.dir), top, nil)
	if err == nil && exists(storeCopy) {
		err = p.addFile(storeCopy, path.Join(top, filepath.Base(storeCopy)))
	}
	if err != nil {
		return err
	}
	return errors.Join(p.archive.Close(), zipper.Close())
}

// add packs a file or folder under name. above has the real paths of the
// folders that led to it.
func (p *packer) add(ctx context.Context, from, name string, above []string) error {
	info, err := os.Stat(from)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, fs.ErrPermission):
		return err
	case err != nil && exists(from):
		p.made.Skipped = append(p.made.Skipped, from)
	case err != nil: // the gateway has just removed it
	case info.IsDir():
		return p.addFolder(ctx, from, name, above)
	case info.Mode().IsRegular() && !os.SameFile(info, p.replaced):
		return p.addFile(from, name)
	}
	return nil
}

func (p *packer) addFolder(ctx context.Context, from, name string, above []string) error {
	target, err := filepath.EvalSymlinks(from)
	if err != nil {
		return unlessGone(err)
	}
	if slices.ContainsFunc(above, func(outer string) bool { return safefs.Within(target, outer) }) {
		p.made.Skipped = append(p.made.Skipped, from)
		return nil
	}
	entries, err := os.ReadDir(from)
	if err != nil {
		return unlessGone(err)
	}
	if err := p.archive.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: name + "/", Mode: 0o700, ModTime: time.Now()}); err != nil {
		return err
	}
	for _, entry := range entries {
		inner := filepath.Join(from, entry.Name())
		if name == top && (stays(entry.Name()) || isStoreFile(p.dir, inner)) || strings.HasPrefix(entry.Name(), scratchPrefix) {
			continue
		}
		if p.options.NoSnapshots && inner == p.dir.Snapshots() {
			continue
		}
		if err := p.add(ctx, inner, path.Join(name, entry.Name()), append(above, target)); err != nil {
			return err
		}
	}
	return nil
}

func isStoreFile(dir home.Dir, path string) bool {
	suffix, ok := strings.CutPrefix(path, dir.Store())
	return ok && slices.Contains([]string{"", "-wal", "-shm", "-journal"}, suffix)
}

func (p *packer) addFile(from, name string) error {
	file, err := os.Open(from)
	if err != nil {
		return unlessGone(err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	header := &tar.Header{Name: name, Size: info.Size(), Mode: int64(private(info.Mode())), ModTime: info.ModTime()}
	if err := p.archive.WriteHeader(header); err != nil {
		return err
	}
	if _, err = io.CopyN(p.archive, file, info.Size()); errors.Is(err, io.EOF) {
		return i18n.Errorf(sayChangedMeanwhile, from)
	}
	p.made.Files++
	p.read += info.Size()
	p.options.Progress.report(p.made.Files, p.read)
	return err
}

// private is the mode of a file in a home. A skill's script stays executable.
func private(mode fs.FileMode) fs.FileMode { return 0o600 | mode&0o100 }

func unlessGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

var (
	sayNothingToBackUp = i18n.Phrase{
		ZH: "%s 里没有可备份的内容：请检查 WEGATE_HOME",
		EN: "there is nothing to back up in %s: check WEGATE_HOME",
	}
	sayCannotWrite = i18n.Phrase{
		ZH: "无法写入 %s（%w）：请指定一个已经存在、属于你的文件夹",
		EN: "cannot write in %s (%w): name a file in a folder of yours that exists",
	}
	sayStoreNotCopied = i18n.Phrase{
		ZH: "没有生成备份，因为数据库无法复制（详情见 `wegate doctor`）：%w",
		EN: "no backup was made, because the store cannot be copied (`wegate doctor` says more): %w",
	}
	sayNoBackupMade     = i18n.Phrase{ZH: "没有生成备份：%w", EN: "no backup was made: %w"}
	sayChangedMeanwhile = i18n.Phrase{ZH: "%s 在读取时发生了变化：请再试一次", EN: "%s changed while it was read: try again"}
)
