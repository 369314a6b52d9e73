// Package textfile reads text however it was saved, and adds to it without
// mixing encodings.
package textfile

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"wegate/internal/util/i18n"
)

// MaxSize is the size in bytes of the largest file that is read.
const MaxSize = 16 << 20

// patience is how long a read may wait for a cloud drive.
const patience = 5 * time.Second

// What an error from this package can wrap, besides those of the file system.
var (
	ErrNotDownloaded = i18n.Advise(sayNotDownloaded.With(), sayNotDownloadedRemedy.With())
	ErrTooLarge      = i18n.Advise(sayTooLarge.With(), sayTooLargeRemedy.With())
	ErrNotRegular    = i18n.Errorf(sayNotRegular)
	ErrBinary        = i18n.Advise(sayBinary.With(), sayBinaryRemedy.With())
	ErrEncoding      = i18n.Advise(sayEncoding.With(), sayEncodingRemedy.With())
)

// Read returns the text of a file as UTF-8 with \n. A file that iCloud has
// evicted is ErrNotDownloaded, never [fs.ErrNotExist].
func Read(path string) (string, error) {
	text, _, err := ReadFormat(path)
	return text, err
}

// ReadFormat is like [Read], and also says how the file was saved.
func ReadFormat(path string) (string, Format, error) { return read(path, Decode) }

// ReadToEdit is like [ReadFormat], but decodes as [DecodeToEdit] does.
func ReadToEdit(path string) (string, Format, error) { return read(path, DecodeToEdit) }

func read(path string, decode func([]byte) (string, Format)) (string, Format, error) {
	data, err := readWithin(patience, path, readBytes)
	if err != nil {
		return "", Format{}, err
	}
	text, format := decode(data)
	if nuls := strings.Count(text, "\x00"); nuls > 0 {
		// A crash can pad a text file with NULs, and a paste can bring a stray one.
		text = strings.TrimRight(text, "\x00")
		if n := strings.Count(text, "\x00"); n > 1 && n > len(text)/1000 {
			return "", Format{}, readError(path, ErrBinary)
		}
		text = strings.ReplaceAll(text, "\x00", "")
	}
	return text, format, nil
}

// Placeholder returns the path of the stub that iCloud leaves for an evicted file.
func Placeholder(path string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".icloud")
}

// stalled has the paths whose read has outlasted its patience and still waits.
var stalled sync.Map

// readWithin gives up on a read that takes too long. The system call cannot be
// interrupted, so until it returns, further reads of that path fail at once and
// do not pile up behind it.
func readWithin(limit time.Duration, path string, read func(string) ([]byte, error)) ([]byte, error) {
	if _, ok := stalled.Load(path); ok {
		return nil, readError(path, ErrNotDownloaded)
	}
	type result struct {
		data []byte
		err  error
	}
	done, abandoned := make(chan result), make(chan struct{})
	go func() {
		data, err := read(path)
		select {
		case done <- result{data, err}:
		case <-abandoned:
			stalled.Delete(path)
		}
	}()
	timer := time.NewTimer(limit)
	defer timer.Stop()
	select {
	case r := <-done:
		if errors.Is(r.err, syscall.EDEADLK) { // macOS, to a process that may not download
			return nil, readError(path, ErrNotDownloaded)
		}
		return r.data, r.err
	case <-timer.C:
		stalled.Store(path, nil)
		close(abandoned)
		return nil, readError(path, ErrNotDownloaded)
	}
}

func readBytes(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		if _, stubErr := os.Lstat(Placeholder(path)); stubErr == nil {
			return nil, readError(path, ErrNotDownloaded)
		}
		return nil, err
	case !info.Mode().IsRegular():
		return nil, readError(path, ErrNotRegular)
	case info.Size() > MaxSize:
		return nil, readError(path, ErrTooLarge)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	buf := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := buf.ReadFrom(io.LimitReader(f, MaxSize+1)); err != nil {
		return nil, err
	}
	if buf.Len() > MaxSize {
		return nil, readError(path, ErrTooLarge)
	}
	return buf.Bytes(), nil
}

func readError(path string, err error) error {
	return &fs.PathError{Op: "read", Path: path, Err: err}
}
