package changes

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"wegate/internal/util/textfile"
)

const (
	maxDiffInput  = 1 << 20
	maxDiffOutput = 64 << 10
)

// Diff returns a change as a unified diff of at most 64 KiB. For a file that is
// binary, over 1 MiB or not snapshotted, it returns one line that says so. The
// error wraps ErrExpired if the snapshot has gone.
func (s *Service) Diff(c Change) (string, error) {
	if c.NotUndoable && !c.Mixed {
		return fmt.Sprintf("%s was %s; there is no snapshot to compare.\n", c.Path, c.Kind), nil
	}
	labels := [2]string{"a/" + c.Path, "b/" + c.Path}
	var texts [2]string
	for i, id := range []string{c.Before, c.After} {
		if id == "" {
			labels[i] = "/dev/null"
			continue
		}
		if info, err := os.Stat(s.store.path(parseID(id))); err == nil && info.Size() > maxDiffInput {
			return fmt.Sprintf("%s was %s; it is too large to compare.\n", c.Path, c.Kind), nil
		}
		var data bytes.Buffer
		if err := s.Content(&data, id); err != nil {
			return "", fmt.Errorf("cannot compare %s: %w", c.Path, err)
		}
		texts[i], _ = textfile.Decode(data.Bytes())
		if strings.ContainsRune(texts[i], 0) || !utf8.ValidString(texts[i]) {
			return fmt.Sprintf("%s was %s; it is not text.\n", c.Path, c.Kind), nil
		}
	}
	diff := udiff.Unified(labels[0], labels[1], texts[0], texts[1])
	if diff == "" {
		return fmt.Sprintf("%s was %s, with no difference in its text.\n", c.Path, c.Kind), nil
	}
	if len(diff) > maxDiffOutput {
		const cut = "\n[the rest of the diff is left out]\n"
		diff = strings.ToValidUTF8(diff[:maxDiffOutput-len(cut)], "") + cut
	}
	return diff, nil
}

// Content writes the snapshot that a Change's Before or After names to w.
func (s *Service) Content(w io.Writer, id string) error {
	return s.store.copyTo(w, parseID(id))
}
