package wecom

import (
	"cmp"
	"crypto/md5" //nolint:gosec // WeCom's checksum, not a security measure
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/url"
	"path"
	"strings"
	"unicode"

	"wegate/internal/util/filetype"
)

// Sizes in bytes.
const (
	minFile     = 6
	maxImage    = 10 << 20
	maxFileName = 256
	maxDownload = 101 << 20 // WeCom accepts files of 100 MB from its users
)

// File is content to send. A PNG or JPEG is shown as a picture if WeCom takes
// it as one; anything else is shown as a file.
type File struct {
	Name    string
	Size    int64
	Content io.ReaderAt
}

func (f File) reader() io.Reader { return io.NewSectionReader(f.Content, 0, f.Size) }

func (f File) check() error {
	if f.Size < minFile || f.Size > MaxFile {
		return fmt.Errorf("%w: %q has %d bytes, and WeCom takes files from %d bytes to %d MB", ErrRefused, f.Name, f.Size, minFile, MaxFile>>20)
	}
	return nil
}

func (f File) isImage(limit int64) bool {
	media := filetype.Read(f.Content).Media
	return f.Size <= limit && (media == "image/png" || media == "image/jpeg")
}

// upload tries f as a picture if it is one, and otherwise or then as a file.
func (f File) upload(as func(MediaKind) (id string, err error)) (Media, error) {
	if err := f.check(); err != nil {
		return Media{}, err
	}
	if f.isImage(maxImage) {
		id, err := as(KindImage)
		if _, refused := errors.AsType[*Error](err); !refused || errors.Is(err, ErrDisconnected) || errors.Is(err, ErrThrottled) {
			return Media{Kind: KindImage, ID: id}, err
		}
	}
	id, err := as(KindFile)
	return Media{Kind: KindFile, ID: id}, err
}

func (f File) checksum() (string, error) {
	sum := md5.New() //nolint:gosec // as above
	_, err := io.Copy(sum, f.reader())
	return hex.EncodeToString(sum.Sum(nil)), err
}

// shownName is safe inside a quoted header, and keeps its extension if it must be shortened.
func (f File) shownName() string {
	name := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || strings.ContainsRune(`"\/`, r) {
			return '_'
		}
		return r
	}, cmp.Or(f.Name, "file"))
	if len(name) > maxFileName {
		ext := clip(path.Ext(name), 16)
		name = clip(name, maxFileName-len(ext)) + ext
	}
	return name
}

// downloadName reads a Content-Disposition header, which WeCom often writes
// without the quotes that the standard asks for.
func downloadName(disposition string) string {
	_, params, err := mime.ParseMediaType(disposition)
	name := params["filename"]
	if err == nil && strings.Contains(disposition, "filename*=") {
		return name // already decoded
	}
	if err != nil {
		_, name, _ = strings.Cut(disposition, "filename=")
		name, _, _ = strings.Cut(name, ";")
		name = strings.Trim(name, `" `)
	}
	if decoded, err := url.PathUnescape(name); err == nil {
		return decoded
	}
	return name
}

// copyDownload copies at most maxDownload bytes.
func copyDownload(w io.Writer, body io.Reader) error {
	n, err := io.Copy(w, io.LimitReader(body, maxDownload+1))
	if n > maxDownload {
		return fmt.Errorf("the file is larger than %d MB", maxDownload>>20)
	}
	return err
}
