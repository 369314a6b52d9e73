package filetype_test

import (
	"io"
	"strings"
	"testing"

	"wegate/internal/util/filetype"
)

func TestTypes(t *testing.T) {
	const png = "\x89PNG\r\n\x1a\n\x00\x00\x00\x0dIHDR0123456789abcdefg"
	for _, c := range []struct {
		content, media, extension string
		webImage                  bool
	}{
		{png, "image/png", ".png", true},
		{png + "\x00\x00\x00\x08acTL0123456789ab", "image/png", ".png", true},
		{"\xff\xd8\xff\xe0", "image/jpeg", ".jpg", true},
		{"\x00\x00\x00\x18ftypheic", "image/heic", ".heic", false},
		{"\x00\x00\x00\x18ftypisom", "video/mp4", ".mp4", false},
		{"\x02#!SILK_V3", "audio/silk", ".silk", false},
		{"#!SILK_V3", "audio/silk", ".silk", false},
		{"#!AMR\n", "audio/amr", ".amr", false},
		{strings.Repeat("你好", 2000), "text/plain", ".txt", false},
		{"\x00\x01\x02\x03\x04", "application/octet-stream", "", false},
	} {
		want := filetype.Type{Media: c.media, Extension: c.extension}
		if got := filetype.Read(strings.NewReader(c.content)); got != want || got.IsWebImage() != c.webImage {
			t.Errorf("Read(%.20q) = %v, want %v", c.content, got, want)
		}
		var head filetype.Head
		if n, err := io.WriteString(&head, c.content); n != len(c.content) || err != nil || filetype.Of(head) != want {
			t.Errorf("%.20q as a stream is %v: %d, %v", c.content, filetype.Of(head), n, err)
		}
	}
}
