package changes

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
)

// persistedFor is how long a Watch that nobody resumes keeps its snapshots.
const persistedFor = 90 * 24 * time.Hour

// ErrNotPersisted means that a Watch cannot be resumed, now or later.
var ErrNotPersisted = i18n.Errorf(sayStartNotKept)

// A persisted Watch is a stream of JSON values: a header, the extra files, the
// reserve, and then the tree, each folder followed by its entries.
type (
	headerRecord struct {
		Dir     []byte
		At      time.Time
		Extra   int
		Reserve int `json:",omitempty"`
	}
	nodeRecord struct {
		Entries int
		Skipped bool `json:",omitempty"`
	}
	entryRecord struct {
		Name               []byte
		State              state
		Size, Mtime, Ctime int64
		Inode              uint64
		Mode               fs.FileMode
		Cloud              bool   `json:",omitempty"`
		ID                 string `json:",omitempty"`
		Database           bool   `json:",omitempty"`
	}
)

func recordOf(e entry) entryRecord {
	return entryRecord{[]byte(e.name), e.state, e.size, e.mtime, e.ctime, e.inode, e.mode, e.cloud, e.id.String(), e.database}
}

// entry returns an entry whose stamp proves nothing, since it is not known how
// recent that was.
func (r entryRecord) entry() entry {
	st := stamp{r.Size, r.Mtime, r.Ctime, r.Inode, r.Mode, r.Cloud}
	return entry{name: string(r.Name), state: r.State, id: parseID(r.ID), stamp: st, racy: true, database: r.Database}
}

func (s *Service) watchDir() string { return filepath.Join(s.store.dir, "watches") }

func (s *Service) watchFile(key string) string {
	return filepath.Join(s.watchDir(), contentID(sha256.Sum256([]byte(key))).String())
}

// Persist stores the Watch under a key, such as a run's id, so that
// [Service.Resume] finds it after a crash. Discard removes it.
func (w *Watch) Persist(key string) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	s, file := w.svc, w.svc.watchFile(key)
	for _, e := range w.start.extra {
		if e.state != saved {
			continue
		}
		if err := s.store.sync(e.id); err != nil {
			return i18n.Errorf(sayCannotKeepSnapshot, e.name, err)
		}
	}
	s.mu.Lock()
	w.file = file
	s.mu.Unlock()
	err := os.MkdirAll(s.watchDir(), 0o700)
	if err == nil {
		err = w.writeJournalLocked()
	}
	if err == nil {
		err = safefs.Write(file, 0o600, func(out io.Writer) error { return encodeStart(out, w.folder.path, w.start) })
	}
	if err != nil {
		return i18n.Errorf(sayCannotKeepState, w.folder.path, err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() == nil {
		s.beats.Go(w.beat)
	}
	return nil
}

// Resume opens the Watch that was persisted under key. If there is none, the
// error wraps ErrNotPersisted.
func (s *Service) Resume(ctx context.Context, key string) (*Watch, error) {
	file := s.watchFile(key)
	dir, st, err := loadStart(file)
	if err != nil {
		return nil, fmt.Errorf("%w: %s: %w", ErrNotPersisted, key, err)
	}
	if err := s.Check(dir); err != nil {
		return nil, err
	}
	f, err := s.reach(ctx, dir)
	if err != nil {
		return nil, err
	}
	w := s.open(f, st)
	err = w.locked(ctx, func() error {
		s.mu.Lock()
		w.file = file
		s.mu.Unlock()
		w.resumed = true
		return w.replay(ctx)
	})
	if err != nil {
		w.Release()
		return nil, err
	}
	return w, nil
}

// persisted returns every starting state on disk, and removes the abandoned.
func (s *Service) persisted() (starts []start) {
	files, _ := os.ReadDir(s.watchDir()) // missing until the first Persist
	for _, f := range files {
		file := filepath.Join(s.watchDir(), f.Name())
		if info, err := f.Info(); err == nil && time.Since(info.ModTime()) > persistedFor {
			_ = os.Remove(file)
		} else if _, st, err := loadStart(file); err == nil { // else a journal
			starts = append(starts, st)
		}
	}
	return starts
}

func encodeStart(out io.Writer, dir string, st start) error {
	buffered := bufio.NewWriter(out)
	enc := json.NewEncoder(buffered)
	return errors.Join(
		enc.Encode(headerRecord{[]byte(dir), st.at, len(st.extra), len(st.reserve)}),
		encodeEntries(enc, st.extra),
		encodeEntries(enc, st.reserve),
		encodeNode(enc, st.tree),
		buffered.Flush(),
	)
}

func encodeNode(enc *json.Encoder, n *node) error {
	if err := enc.Encode(nodeRecord{len(n.entries), n.skipped}); err != nil {
		return err
	}
	return encodeEntries(enc, n.entries)
}

func encodeEntries(enc *json.Encoder, entries []entry) error {
	for _, e := range entries {
		err := enc.Encode(recordOf(e))
		if err == nil && e.isDir() {
			err = encodeNode(enc, e.child)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func loadStart(file string) (dir string, st start, err error) {
	f, err := os.Open(file)
	if err != nil {
		return "", st, err
	}
	defer f.Close()
	return decodeStart(f)
}

func decodeStart(r io.Reader) (dir string, st start, err error) {
	dec := json.NewDecoder(r)
	var h headerRecord
	if err = dec.Decode(&h); err == nil {
		st.extra, err = decodeEntries(dec, h.Extra, 0)
	}
	if err == nil {
		st.reserve, err = decodeEntries(dec, h.Reserve, 0)
	}
	if err == nil {
		st.tree, err = decodeNode(dec, 0)
	}
	st.at = h.At
	return string(h.Dir), st, err
}

func decodeNode(dec *json.Decoder, depth int) (*node, error) {
	if depth > maxDepth+1 {
		return nil, errors.New("its folders are nested too deeply")
	}
	var r nodeRecord
	if err := dec.Decode(&r); err != nil {
		return nil, err
	}
	entries, err := decodeEntries(dec, r.Entries, depth)
	if err != nil {
		return nil, err
	}
	return (&node{entries: entries, skipped: r.Skipped, partial: r.Skipped}).sumUp(), nil
}

func decodeEntries(dec *json.Decoder, count, depth int) (entries []entry, err error) {
	for range count {
		var r entryRecord
		if err := dec.Decode(&r); err != nil {
			return nil, err
		}
		e := r.entry()
		if e.isDir() {
			if e.child, err = decodeNode(dec, depth+1); err != nil {
				return nil, err
			}
		}
		entries = append(entries, e)
	}
	return entries, nil
}
