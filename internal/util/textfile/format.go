package textfile

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// Format is the way a text was saved. The zero value is UTF-8 with \n and no
// byte order mark.
type Format struct {
	charset charset
	bom     bool
	newline string // empty for \n
	mixed   bool   // UTF-8, with lines in another encoding
	damaged bool
	// lossy says that encoding the text again would not give the same bytes.
	lossy bool
	// alsoUTF8 says that the bytes were read as GBK, but are valid UTF-8 too.
	alsoUTF8 bool
}

type charset uint8

const (
	plainUTF8 charset = iota
	utf32LE           // before utf16LE, whose mark is the start of this one's
	utf32BE
	utf16LE
	utf16BE
	gbk
	western
)

var charsets = [...]struct{ name, bom string }{
	plainUTF8: {"UTF-8", "\xef\xbb\xbf"},
	utf32LE:   {"UTF-32LE", "\xff\xfe\x00\x00"},
	utf32BE:   {"UTF-32BE", "\x00\x00\xfe\xff"},
	utf16LE:   {"UTF-16LE", "\xff\xfe"},
	utf16BE:   {"UTF-16BE", "\xfe\xff"},
	gbk:       {"GBK", "\x84\x31\x95\x33"},
	western:   {"Windows-1252", ""},
}

func (c charset) encoding() encoding.Encoding {
	switch c {
	case utf32LE:
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case utf32BE:
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case utf16LE:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case utf16BE:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case gbk:
		return simplifiedchinese.GB18030 // a superset that can hold any character
	case western:
		return charmap.Windows1252
	}
	return unicode.UTF8
}

// decode puts U+FFFD for bytes that make no sense, so it cannot fail.
func (c charset) decode(data []byte) string {
	text, _ := c.encoding().NewDecoder().Bytes(data)
	return string(text)
}

// String names the encoding.
func (f Format) String() string { return charsets[f.charset].name }

// IsUTF8 reports whether a program that knows only UTF-8 sees the same characters.
func (f Format) IsUTF8() bool { return f.charset == plainUTF8 && !f.mixed }

// HasBOM reports whether the text began with a byte order mark.
func (f Format) HasBOM() bool { return f.bom }

// Damaged reports whether some bytes made no sense in the encoding, so that
// writing the decoded text back would lose them.
func (f Format) Damaged() bool { return f.damaged }

// Decode returns data as UTF-8 with \n and no byte order mark, and the format
// that it was in.
func Decode(data []byte) (string, Format) { return decode(data, disguisedGBK) }

// DecodeToEdit is like [Decode], but takes valid UTF-8 for UTF-8 even where GBK
// would make more sense of it.
func DecodeToEdit(data []byte) (string, Format) {
	return decode(data, func([]byte) bool { return false })
}

func decode(data []byte, isGBK func([]byte) bool) (string, Format) {
	f, body := sniff(data)
	var text string
	switch {
	case f.charset != plainUTF8:
		text = f.charset.decode(body)
		f.damaged = strings.ContainsRune(text, utf8.RuneError)
	case !f.bom && isGBK(body):
		f.charset = gbk
		f.alsoUTF8 = true
		text = gbk.decode(body)
	case utf8.Valid(body):
		text = string(body)
	default:
		text, f.charset = decodeLegacy(body)
		f.damaged = strings.ContainsRune(text, utf8.RuneError)
		f.mixed = f.charset == plainUTF8 && !f.damaged
		f.bom = f.bom && f.charset == plainUTF8
		again, _ := f.charset.encoding().NewEncoder().String(text) // cut short if it fails
		f.lossy = again != string(body)
	}
	// Tools that add a mark do not always look for the one that is there.
	text = strings.TrimLeft(text, "\ufeff")
	if cr := strings.Count(text, "\r"); cr > 0 {
		crlf, lf := strings.Count(text, "\r\n"), strings.Count(text, "\n")
		if lf == 0 {
			f.newline = "\r"
		} else if 2*crlf >= lf {
			f.newline = "\r\n"
		}
		text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(text)
	}
	return text, f
}

// Encode returns text as a whole file in this format. The error is
// [ErrEncoding] if the encoding cannot hold one of the characters, or if the
// parts of the file that were not edited would change.
func (f Format) Encode(text string) ([]byte, error) {
	if f.newline != "" {
		text = strings.NewReplacer("\r\n", f.newline, "\n", f.newline).Replace(text)
	}
	data, err := f.charset.encoding().NewEncoder().Bytes([]byte(text))
	if err != nil || f.lossy || f.alsoUTF8 && !utf8.Valid(data) {
		return nil, ErrEncoding
	}
	if f.bom {
		data = append([]byte(charsets[f.charset].bom), data...)
	}
	return data, nil
}

// sniff recognises a byte order mark, or UTF-16 without one.
func sniff(data []byte) (f Format, body []byte) {
	for c, set := range charsets {
		if rest, ok := bytes.CutPrefix(data, []byte(set.bom)); ok && set.bom != "" {
			return Format{charset: charset(c), bom: true}, rest
		}
	}
	if len(data)%2 != 0 || bytes.IndexByte(data, 0) < 0 {
		return Format{}, data
	}
	// Text has no NUL bytes, except as the high half of ASCII in UTF-16.
	var le, be int
	for i := 0; i < len(data); i += 2 {
		switch a, b := data[i], data[i+1]; {
		case a == 0 && b == 0:
			return Format{}, data
		case b == 0:
			le += evidence(a)
		case a == 0:
			be += evidence(b)
		}
	}
	switch {
	case utf8.Valid(data) && 8*max(le, be) < len(data): // UTF-8 with a stray NUL
	case le > be:
		f.charset = utf16LE
	case be > le:
		f.charset = utf16BE
	}
	return f, data
}

// evidence says how strongly a byte beside a NUL suggests an ASCII character.
// Most prove little, because 一 (U+4E00) is N (U+004E) in the other byte order.
func evidence(b byte) int {
	switch {
	case b == '\n' || b == ' ':
		return 4
	case b > ' ' && b < utf8.RuneSelf:
		return 1
	}
	return 0
}
