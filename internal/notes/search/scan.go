package search

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"unicode/utf8"

	"wegate/internal/config"
	"wegate/internal/util/textfile"
)

// batchSize is how many names are listed, and handed to a reader, at a time.
const batchSize = 64

// Folder is a project's folder of notes.
type Folder struct {
	Project string
	Dir     string // absolute
	home    string // wegate's, which is left out
}

// Folders returns the folders of the named projects.
func Folders(cfg *config.Config, projects []string) (folders []Folder) {
	for _, p := range cfg.Projects {
		if slices.Contains(projects, p.Name) {
			folders = append(folders, Folder{Project: p.Name, Dir: p.Dir, home: cfg.Home})
		}
	}
	return folders
}

// batch is some notes of one directory.
type batch struct {
	folder *Folder
	dir    string // from the folder's root, with slashes
	names  []string
}

// scan reads every note of the folders, on several goroutines. Each of them gets
// its own function from newVisitor, which must not keep a note's text. scan
// returns how many notes and directories could not be read.
func scan(ctx context.Context, folders []Folder, newVisitor func() func(*note)) (unread int, err error) {
	s := scanner{folders: folders, batches: make(chan batch, runtime.GOMAXPROCS(0))}
	var readers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		visit := newVisitor()
		readers.Go(func() { s.readBatches(ctx, visit) })
	}
	for i, f := range folders {
		if !slices.ContainsFunc(folders[:i], func(earlier Folder) bool { return earlier.Dir == f.Dir }) {
			s.list(ctx, &folders[i], "")
		}
	}
	close(s.batches)
	readers.Wait()
	return int(s.unread.Load()), ctx.Err()
}

type scanner struct {
	folders []Folder
	batches chan batch
	unread  atomic.Int64
}

// list hands out the notes in and below dir. It follows no symlink.
func (s *scanner) list(ctx context.Context, folder *Folder, dir string) {
	f, err := os.Open(filepath.Join(folder.Dir, dir))
	if err != nil {
		s.unread.Add(1)
		return
	}
	defer f.Close()
	for ctx.Err() == nil {
		entries, err := f.ReadDir(batchSize)
		var names []string
		for _, entry := range entries {
			switch name := entry.Name(); {
			case isEvictedNote(name):
				s.unread.Add(1)
			case isHidden(name):
			case entry.IsDir() && s.enters(folder, path.Join(dir, name)):
				s.list(ctx, folder, path.Join(dir, name))
			case entry.Type().IsRegular() && IsNote(name):
				names = append(names, name)
			}
		}
		if len(names) > 0 {
			s.batches <- batch{folder: folder, dir: dir, names: names}
		}
		if err != nil {
			if !errors.Is(err, io.EOF) {
				s.unread.Add(1)
			}
			return
		}
	}
}

// enters is false for wegate's home, and for a directory that is scanned as a project of its own.
func (s *scanner) enters(folder *Folder, dir string) bool {
	abs := filepath.Join(folder.Dir, dir)
	return abs != folder.home && !slices.ContainsFunc(s.folders, func(f Folder) bool { return f.Dir == abs })
}

func isHidden(name string) bool { return name[0] == '.' || name == "node_modules" }

// IsNote reports whether a file is of a kind that is searched.
func IsNote(name string) bool {
	ext := path.Ext(name)
	return strings.EqualFold(ext, ".md") || strings.EqualFold(ext, ".markdown") || strings.EqualFold(ext, ".txt")
}

// isEvictedNote reports whether name is iCloud's stub for a note that is not downloaded.
func isEvictedNote(name string) bool {
	original, isStub := strings.CutSuffix(name, ".icloud")
	return isStub && IsNote(original)
}

func (s *scanner) readBatches(ctx context.Context, visit func(*note)) {
	var buf bytes.Buffer
	var n note
	for b := range s.batches {
		dir := filepath.Join(b.folder.Dir, b.dir) + string(filepath.Separator)
		for _, name := range b.names {
			if ctx.Err() != nil {
				break
			}
			text, err := readText(dir+name, &buf)
			if err != nil {
				s.unread.Add(1)
				continue
			}
			n = note{folder: b.folder, dir: b.dir, name: name, text: text}
			visit(&n)
		}
	}
}

// readText returns a file's text as UTF-8, which may lie in buf.
func readText(file string, buf *bytes.Buffer) ([]byte, error) {
	f, err := os.OpenFile(file, os.O_RDONLY|syscall.O_NONBLOCK, 0) // it may have become a pipe since it was listed
	if err != nil {
		return nil, err
	}
	defer f.Close()
	buf.Reset()
	if _, err := buf.ReadFrom(io.LimitReader(f, textfile.MaxSize+1)); err != nil {
		return nil, err
	}
	if buf.Len() > textfile.MaxSize {
		return nil, textfile.ErrTooLarge
	}
	if !startsAsUTF8(buf.Bytes()) {
		text, _ := textfile.Decode(buf.Bytes())
		return []byte(text), nil
	}
	return bytes.TrimPrefix(buf.Bytes(), []byte("\ufeff")), nil
}

// startsAsUTF8 reports whether the first hundred characters outside ASCII are
// UTF-8. Looking at all of them would take a fifth of a search's time.
func startsAsUTF8(text []byte) bool {
	for i, seen := 0, 0; i < len(text) && seen < 100; {
		if text[i] < utf8.RuneSelf {
			i++
			continue
		}
		_, size := utf8.DecodeRune(text[i:])
		if size == 1 {
			return false
		}
		i += size
		seen++
	}
	return true
}
