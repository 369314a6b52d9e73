package service

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"wegate/internal/daemon/home"
	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
)

// A log takes at most maxLogBytes, and so does each of its olderLogs.
const (
	maxLogBytes = 5 << 20
	olderLogs   = 3
)

// LogPath returns where the service of a home writes its log.
func LogPath(dir home.Dir) string { return dir.Join("logs", "wegate.log") }

// older returns the path of a log's nth predecessor, or for 0 its own.
func older(path string, n int) string {
	if n == 0 {
		return path
	}
	return fmt.Sprintf("%s.%d", path, n)
}

// Log is a file that is moved aside when it is full. It also receives the
// report of a crash of this process.
type Log struct {
	path string

	mu   sync.Mutex
	file *os.File // nil while it cannot be opened
	size int64
}

// OpenLog opens a log for appending, and creates it and its folder if need be.
func OpenLog(path string) (*Log, error) {
	l := &Log{path: path}
	if err := l.open(); err != nil {
		return nil, i18n.Errorf(sayLogUnwritable, err)
	}
	return l, nil
}

func (l *Log) open() error {
	if err := os.MkdirAll(filepath.Dir(l.path), 0o700); err != nil {
		return err
	}
	if info, err := os.Stat(l.path); err == nil && !info.Mode().IsRegular() {
		return i18n.Errorf(sayLogNotPlain, l.path)
	}
	file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	l.file = file
	l.size, _ = file.Seek(0, io.SeekEnd)
	_ = debug.SetCrashOutput(file, debug.CrashOptions{}) // a crash still goes to standard error
	return nil
}

// Write appends whole lines, which a rotation never splits.
func (l *Log) Write(lines []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.file != nil && l.size > 0 && l.size+int64(len(lines)) > maxLogBytes {
		l.rotate()
	}
	if l.file == nil {
		if err := l.open(); err != nil {
			return 0, err
		}
	}
	n, err := l.file.Write(lines)
	l.size += int64(n)
	return n, err
}

// rotate closes the file and moves it aside. Windows refuses that while another
// program reads it; the older logs then stay, and the next write tries again.
func (l *Log) rotate() {
	_ = l.close()
	full := l.path + ".full"
	if os.Rename(l.path, full) != nil { // not retried: a reader may stay, and every write would wait
		return
	}
	for n := olderLogs; n > 1; n-- {
		_ = safefs.Rename(older(l.path, n-1), older(l.path, n)) // there may be none yet
	}
	_ = safefs.Rename(full, older(l.path, 1))
}

// Close closes the file.
func (l *Log) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.close()
}

func (l *Log) close() error {
	_ = debug.SetCrashOutput(nil, debug.CrashOptions{})
	file := l.file
	l.file = nil
	return file.Close()
}

// ShowLog writes a log's last lines, reaching back into its predecessors. With
// follow, it then writes what is added, until ctx ends.
func ShowLog(ctx context.Context, w io.Writer, path string, lines int, follow bool) error {
	r := logReader{path: path}
	text, err := r.readNew()
	if errors.Is(err, fs.ErrNotExist) && !follow {
		return i18n.Errorf(sayNoLog, path)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for n := 1; n <= olderLogs && bytes.Count(text, []byte("\n")) < lines; n++ {
		before, _ := os.ReadFile(older(path, n)) // there may be none
		text = append(before, text...)
	}
	all := slices.Collect(bytes.Lines(text))
	text = bytes.Join(all[max(0, len(all)-max(0, lines)):], nil)
	for {
		if _, err := w.Write(text); err != nil || !follow {
			return err
		}
		select {
		case <-time.After(500 * time.Millisecond):
			text, _ = r.readNew() // it is absent for a moment in a rotation
		case <-ctx.Done():
			return nil
		}
	}
}

// logReader reads a log bit by bit. It keeps no file open, which on Windows
// would prevent a rotation.
type logReader struct {
	path   string
	seen   fs.FileInfo
	offset int64
}

// readNew returns what has been written since the last call.
func (r *logReader) readNew() (text []byte, err error) {
	info, err := os.Stat(r.path)
	if err != nil {
		return nil, err
	}
	if r.seen != nil && (!os.SameFile(r.seen, info) || info.Size() < r.offset) {
		text, _ = readFrom(older(r.path, 1), r.offset)
		r.offset = 0
	}
	more, err := readFrom(r.path, r.offset)
	r.seen, r.offset = info, r.offset+int64(len(more))
	return append(text, more...), err
}

func readFrom(path string, offset int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.NewSectionReader(file, offset, 2*maxLogBytes))
}

var (
	sayLogUnwritable = i18n.Phrase{
		ZH: "无法写入日志（%w）：请给 --log-file 指定你自己文件夹里的文件",
		EN: "cannot write the log (%w): give --log-file a file in a folder of yours",
	}
	sayLogNotPlain = i18n.Phrase{ZH: "%s 不是普通文件", EN: "%s is not a plain file"}
	sayNoLog       = i18n.Phrase{
		ZH: "还没有日志文件 %s：运行过 `wegate service start` 之后，服务才会写日志",
		EN: "there is no log at %s: only the service writes one, once `wegate service start` has run",
	}
)
