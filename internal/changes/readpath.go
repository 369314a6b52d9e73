package changes

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"wegate/internal/util/i18n"
)

// readState snapshots the files of a job's state.
func (s *Service) readState(f *folder, paths []string) ([]entry, error) {
	entries := make([]entry, len(paths))
	for i, path := range paths {
		e, err := s.snapshot(f, path, nil, true)
		if err != nil && !errors.Is(err, errTooLarge) {
			return nil, i18n.Errorf(sayCannotSnapshot, path, err)
		}
		entries[i] = e
	}
	return entries, nil
}

// readPath snapshots one file whatever the rules say, following no symlink, or
// returns old if that is still current. A database is copied only if isState.
//
// Where there is no file, the entry's state is ignored and its stamp is that of
// the folder above. A file that cannot be copied is unsaved, which is no error.
func (s *Service) readPath(f *folder, path string, old *entry, isState bool) (entry, error) {
	e, err := s.snapshot(f, path, old, isState)
	if err != nil && !e.isFile() {
		return e, i18n.Errorf(sayCannotRead, path, err)
	}
	return e, nil
}

func (s *Service) snapshot(f *folder, path string, old *entry, isState bool) (entry, error) {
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
			e.stamp, err = d.self()
			return e, err
		case err != nil:
			return e, err
		case deeper != st.mode.IsDir():
			return e, nil
		case !deeper && old != nil && old.state == saved && old.stamp == st && !old.racy && !old.database:
			return *old, nil
		case !deeper:
			e.stamp = st
			return s.readInto(e, f, d, isState)
		}
		sub, err := d.open(name)
		if err != nil {
			return e, err
		}
		d.close()
		d, path = sub, rest
	}
}

// readInto completes the entry of a file in d.
func (s *Service) readInto(e entry, f *folder, d dir, isState bool) (entry, error) {
	name := filepath.Base(e.name)
	e.state = unsaved
	e.racy = e.recent(time.Now())
	if e.cloud || e.mode.Type()&^fs.ModeSymlink != 0 {
		return e, nil
	}
	content, err := openContent(d, name, e.stamp)
	if err != nil {
		return e, err
	}
	defer content.Close()
	head := header(content)
	e.sqlite = strings.HasPrefix(head, sqliteMagic)
	e.database = isDatabaseHeader(head) || hasDatabaseName(name, func(name string) bool {
		st, err := d.stat(name)
		return err == nil && st.mode.IsRegular()
	})
	if log, err := d.stat(name + "-wal"); err == nil && log.size > 0 { // the latest writes are there
		e.mtime = max(e.mtime, log.mtime)
	}
	switch {
	case e.database && !isState, e.size > s.opts.MaxFile:
		return e, nil
	case e.sqlite:
		e.id, err = s.backUpSQLite(filepath.Join(f.path, e.name), e.size)
	default:
		e.id, err = s.store.put(content, s.opts.MaxFile, lastRoom)
	}
	if err == nil {
		e.state = saved
	}
	return e, err
}
