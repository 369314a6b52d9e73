package changes

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
)

// ErrExpired means that a snapshot is no longer in the store.
var ErrExpired = i18n.Errorf(saySnapshotGone)

var errTooLarge = i18n.Errorf(sayTooLargeToKeep)

// contentID is the SHA-256 of a file's content.
type contentID [sha256.Size]byte

func (id contentID) known() bool { return id != contentID{} }

func (id contentID) String() string {
	if !id.known() {
		return ""
	}
	return hex.EncodeToString(id[:])
}

// parseID returns the zero id for anything that is not one.
func parseID(s string) (id contentID) {
	if b, err := hex.DecodeString(s); err == nil && len(b) == len(id) {
		copy(id[:], b)
	}
	return id
}

// buffer is all the memory that a file of any size needs.
type buffer [64 << 10]byte

var buffers = sync.Pool{New: func() any { return new(buffer) }}

// copyHashing copies r to w, and returns the id and size of what it copied.
func copyHashing(w io.Writer, r io.Reader) (id contentID, size int64, err error) {
	buf := buffers.Get().(*buffer)
	defer buffers.Put(buf)
	h := sha256.New()
	if size, err = io.CopyBuffer(io.MultiWriter(h, w), struct{ io.Reader }{r}, buf[:]); err == nil {
		h.Sum(id[:0])
	}
	return id, size, err
}

func hashOf(r io.Reader) (contentID, error) {
	id, _, err := copyHashing(io.Discard, r)
	return id, err
}

// store keeps content in files named by its id. A file's modification time is
// when a receipt last named it. Writes are not synced, as a first snapshot would
// take minutes; whatever is read back is checked against its id instead.
type store struct {
	dir     string
	used    atomic.Bool  // this service has put something
	written atomic.Int64 // bytes added since the last sweep
	starved atomic.Bool  // something was left out or deleted for lack of room

	freeSpace func(path string) (int64, error)
}

func (s *store) contentDir() string { return filepath.Join(s.dir, "content") }

func (s *store) path(id contentID) string {
	name := hex.EncodeToString(id[:])
	return filepath.Join(s.contentDir(), name[:2], name)
}

// put keeps r's content, unless it is there already. It leaves floor bytes of
// the disk free, and returns the id even if there is no room.
func (s *store) put(r io.ReadSeeker, limit, floor int64) (contentID, error) {
	s.used.Store(true)
	id, size, err := copyHashing(io.Discard, io.LimitReader(r, limit+1))
	if err != nil {
		return id, err
	}
	if size > limit {
		return contentID{}, errTooLarge
	}
	if info, err := os.Stat(s.path(id)); err == nil && info.Size() == size {
		return id, nil
	}
	if !s.hasRoom(size, floor) {
		s.starved.Store(true)
		return id, errNoRoom
	}
	if _, err := r.Seek(0, io.SeekStart); err != nil {
		return id, err
	}
	return s.add(io.LimitReader(r, size), filepath.Dir(s.path(id)))
}

// add names the content by what it really copied, as the file may have changed
// since it was hashed.
func (s *store) add(r io.Reader, scratch string) (id contentID, err error) {
	tmp, err := s.scratchFile(scratch)
	if err != nil {
		return id, err
	}
	id, size, err := copyHashing(tmp, r)
	if err = errors.Join(err, tmp.Close()); err == nil {
		err = inFolder(filepath.Dir(s.path(id)), func() error { return safefs.Rename(tmp.Name(), s.path(id)) })
	}
	if err != nil {
		_ = os.Remove(tmp.Name())
		return contentID{}, err
	}
	s.written.Add(size)
	return id, nil
}

func (s *store) scratchFile(dir string) (f *os.File, err error) {
	err = inFolder(dir, func() (err error) {
		f, err = os.CreateTemp(dir, "partial-")
		return err
	})
	return f, err
}

// header returns the start of the content, or "" if it is not there.
func (s *store) header(id contentID) string {
	f, err := os.Open(s.path(id))
	if err != nil {
		return ""
	}
	defer f.Close()
	return header(f)
}

// inFolder runs do, and again after creating dir if that was missing.
func inFolder(dir string, do func() error) error {
	if err := do(); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return do()
}

// copyTo writes the content to w, and fails at the end if it was damaged.
func (s *store) copyTo(w io.Writer, id contentID) error {
	f, err := os.Open(s.path(id))
	if errors.Is(err, fs.ErrNotExist) {
		return ErrExpired
	} else if err != nil {
		return err
	}
	defer f.Close()
	got, _, err := copyHashing(w, f)
	if err == nil && got != id {
		return i18n.Errorf(sayCopyDamaged, ErrExpired)
	}
	return err
}

// renew restarts the content's expiry, and reports whether it is there.
func (s *store) renew(id contentID) bool {
	return id.known() && os.Chtimes(s.path(id), time.Time{}, time.Now()) == nil
}

// sync makes the content survive a power cut.
func (s *store) sync(id contentID) error {
	f, err := os.OpenFile(s.path(id), os.O_RDWR, 0)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}
