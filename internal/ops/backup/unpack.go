package backup

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"wegate/internal/util/i18n"
)

// What one backup may unpack to.
const (
	maxEntries = 1_000_000
	maxBytes   = 64 << 30
)

var errNoBackup = i18n.Errorf(sayNoBackup)

// unpack writes an archive's files into an empty folder, and returns how many
// there were. It makes only plain files and folders, and only inside into.
func unpack(ctx context.Context, r io.Reader, into string, progress Progress) (files int, err error) {
	unzipped, err := gzip.NewReader(r)
	if err != nil {
		return 0, errNoBackup
	}
	root, err := os.OpenRoot(into)
	if err != nil {
		return 0, err
	}
	defer root.Close()
	archive := tar.NewReader(unzipped)
	room := int64(maxBytes)
	for range maxEntries {
		header, err := archive.Next()
		switch {
		case ctx.Err() != nil:
			return 0, ctx.Err()
		case errors.Is(err, io.EOF):
			_, err := io.Copy(io.Discard, io.LimitReader(unzipped, 1<<20)) // the checksum comes last
			return files, damaged(err)
		case err != nil:
			return 0, damaged(err)
		case header.Size > room:
			return 0, i18n.Errorf(sayTooManyBytes, maxBytes>>30)
		}
		if err := unpackEntry(root, header, archive); err != nil {
			return 0, err
		}
		if header.Typeflag == tar.TypeReg {
			files, room = files+1, room-header.Size
			progress.report(files, maxBytes-room)
		}
	}
	return 0, i18n.Errorf(sayTooManyFiles, maxEntries)
}

func unpackEntry(root *os.Root, header *tar.Header, content io.Reader) error {
	if header.Name == top+"/" && header.Typeflag == tar.TypeDir {
		return nil
	}
	inner, inside := strings.CutPrefix(strings.TrimSuffix(header.Name, "/"), top+"/")
	first, _, _ := strings.Cut(inner, "/")
	name, err := filepath.Localize(inner)
	if !inside || err != nil || stays(first) {
		return i18n.Errorf(sayForeignEntry, errNoBackup, header.Name)
	}
	switch header.Typeflag {
	case tar.TypeDir:
		return root.MkdirAll(name, 0o700)
	case tar.TypeReg:
		return unpackFile(root, name, header, content)
	}
	return i18n.Errorf(sayOddEntry, errNoBackup, header.Name)
}

func unpackFile(root *os.Root, name string, header *tar.Header, content io.Reader) error {
	if err := root.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, private(header.FileInfo().Mode()))
	if err != nil {
		return err
	}
	if _, err = io.Copy(file, content); err == nil {
		err = file.Sync()
	}
	if err := errors.Join(damaged(err), file.Close()); err != nil {
		return err
	}
	return root.Chtimes(name, header.ModTime, header.ModTime)
}

// damaged explains an error in the archive, and passes on one from the disk.
func damaged(err error) error {
	if _, disk := errors.AsType[*os.PathError](err); err == nil || disk {
		return err
	}
	return i18n.Errorf(sayDamaged, err)
}

var (
	sayNoBackup     = i18n.Phrase{ZH: "它不是 `wegate backup` 生成的文件", EN: "it is not a file that `wegate backup` wrote"}
	sayTooManyBytes = i18n.Phrase{
		ZH: "它的内容超过了 %d GB：请改用 tar 解包",
		EN: "it holds more than %d GB: unpack it with tar instead",
	}
	sayTooManyFiles = i18n.Phrase{
		ZH: "它包含的文件超过了 %d 个：请改用 tar 解包",
		EN: "it holds more than %d files: unpack it with tar instead",
	}
	sayForeignEntry = i18n.Phrase{ZH: "%w：%q 不该出现在 wegate 目录里", EN: "%w: %q has no place in a home"}
	sayOddEntry     = i18n.Phrase{ZH: "%w：%q 既不是文件也不是文件夹", EN: "%w: %q is neither a file nor a folder"}
	sayDamaged      = i18n.Phrase{
		ZH: "它已损坏或不完整（%w）：请重新复制一份，或者换一个备份",
		EN: "it is damaged or incomplete (%w): copy it again, or use another backup",
	}
)
