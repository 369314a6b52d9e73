// Package filetype tells the kind of a file from its first bytes.
package filetype

import (
	"bytes"
	"io"
	"strings"

	"github.com/gabriel-vasile/mimetype"
)

// headSize is how much of a file tells its kind.
const headSize = 4096

// Type is a kind of file.
type Type struct {
	Media     string // such as "image/png"; "application/octet-stream" if unknown
	Extension string // such as ".png"; empty if unknown
}

// Of returns the type of the content that starts with head.
func Of(head []byte) Type {
	// The library does not know SILK speech, which often has one byte in front.
	if bytes.HasPrefix(bytes.TrimPrefix(head, []byte{2}), []byte("#!SILK")) {
		return Type{"audio/silk", ".silk"}
	}
	detected := mimetype.Detect(head)
	if detected.Is("image/apng") {
		detected = detected.Parent() // whatever shows a PNG shows its first frame
	}
	media, _, _ := strings.Cut(detected.String(), ";")
	return Type{media, detected.Extension()}
}

// Read returns the type of a file. One that cannot be read is of unknown type.
func Read(file io.ReaderAt) Type {
	head := make([]byte, headSize)
	n, _ := file.ReadAt(head, 0)
	if n == 0 {
		return Type{Media: "application/octet-stream"}
	}
	return Of(head[:n])
}

// IsWebImage reports whether t is one of the four formats of picture that
// browsers, chat apps and models all take.
func (t Type) IsWebImage() bool {
	switch t.Media {
	case "image/png", "image/jpeg", "image/gif", "image/webp":
		return true
	}
	return false
}

// Head is a writer that keeps as much of a stream as [Of] needs.
type Head []byte

func (h *Head) Write(p []byte) (int, error) {
	*h = append(*h, p[:min(len(p), headSize-len(*h))]...)
	return len(p), nil
}
