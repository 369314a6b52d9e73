package inbox

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wegate/internal/util/safefs"
	"wegate/internal/util/textfile"
)

// MaxText is the size of the largest file whose text is read.
const MaxText = 4 << 20

// The folders, beside a file, to which it is moved.
const (
	Done   = "done"
	Failed = "failed"
)

const markerExt = ".done"

// File is a complete file in an inbox.
type File struct {
	Path   string // absolute
	Digest string
	// Text is the content, unless the file is Opaque: over MaxText, or not text.
	Text   string
	Opaque bool
}

// IsJSON reports whether a file's name promises JSON.
func IsJSON(path string) bool { return strings.EqualFold(filepath.Ext(path), ".json") }

// Read reads a file as it is now.
func Read(path string) (File, error) {
	in, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer in.Close()
	sum := sha256.New()
	var head bytes.Buffer
	if _, err := io.Copy(io.MultiWriter(sum, &head), io.LimitReader(in, MaxText+1)); err != nil {
		return File{}, err
	}
	if _, err := io.Copy(sum, in); err != nil {
		return File{}, err
	}
	f := File{Path: path, Digest: hex.EncodeToString(sum.Sum(nil)), Opaque: true}
	if head.Len() <= MaxText {
		if text, format := textfile.Decode(head.Bytes()); !format.Damaged() && !strings.ContainsRune(text, 0) {
			f.Text, f.Opaque = text, false
		}
	}
	return f, nil
}

// unfinished reports whether the file is empty, or JSON that stops short.
// JSON that stops inside a character is not even text.
func (f File) unfinished() bool {
	if !IsJSON(f.Path) {
		return f.Text == "" && !f.Opaque
	}
	err := json.NewDecoder(strings.NewReader(f.Text)).Decode(new(json.RawMessage))
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

// passedOver reports whether a name is that of a marker, or of a file in the making.
func passedOver(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || strings.HasSuffix(name, "~") ||
		slices.Contains([]string{markerExt, ".tmp", ".part", ".partial", ".crdownload", ".swp"}, strings.ToLower(filepath.Ext(name)))
}

// markers returns those of a file's markers that exist.
func markers(path string) []string {
	both := slices.Compact([]string{path + markerExt, strings.TrimSuffix(path, filepath.Ext(path)) + markerExt})
	return slices.DeleteFunc(both, func(marker string) bool {
		info, err := os.Lstat(marker)
		return err != nil || !info.Mode().IsRegular()
	})
}

// PutAway moves a file that has been run, with any marker, to Done or Failed,
// and returns its new path. If the file no longer has the digest it is a new
// one, and stays.
func PutAway(path, digest, folder string) (moved string, err error) {
	switch now, err := Read(path); {
	case errors.Is(err, fs.ErrNotExist):
		return "", nil
	case err != nil || now.Digest != digest:
		return "", err
	}
	if moved, err = place(path, folder); err != nil {
		return "", err
	}
	return moved, move(folder, markers(path))
}

func place(path, folder string) (string, error) {
	to, err := safefs.Resolve(filepath.Dir(path), folder)
	if err != nil {
		return "", err
	}
	return safefs.Place(path, to, filepath.Base(path))
}

// move stops at the first fault, so that a marker never leaves before its file.
func move(folder string, paths []string) error {
	for _, path := range paths {
		if _, err := place(path, folder); err != nil {
			return err
		}
	}
	return nil
}
