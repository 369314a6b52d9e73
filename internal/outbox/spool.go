package outbox

import (
	"io"
	"os"
	"path/filepath"

	"wegate/internal/store"
	"wegate/internal/util/safefs"
)

// spool is the folder with a copy of each file that waits, so that a file is
// sent as it was when it was posted.
type spool string

func (o *Outbox) spool() spool { return spool(o.opts.Spool) }

func (dir spool) path(s store.Send) string { return filepath.Join(string(dir), s.ClientID) }

func (dir spool) put(s store.Send, content io.Reader) error {
	if err := os.MkdirAll(string(dir), 0o700); err != nil {
		return err
	}
	return safefs.Write(dir.path(s), 0o600, func(w io.Writer) error {
		_, err := io.Copy(w, content)
		return err
	})
}

func (dir spool) remove(s store.Send) {
	if s.File != "" {
		_ = os.Remove(dir.path(s)) // a leftover only takes space
	}
}
