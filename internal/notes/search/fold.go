package search

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// appendFolded appends text without its differences of letter case, width and
// composition, and without the backslashes of Markdown's escapes. Lines stay lines.
func appendFolded(dst, text []byte) []byte {
	start := len(dst)
	hasMarks := false
	for {
		same := 0
		for same < len(text) && !mayChange[text[same]] {
			same++
		}
		dst = append(dst, text[:same]...)
		text = text[same:]
		if len(text) == 0 {
			break
		}
		if text[0] == '\\' && len(text) > 1 && isEscapable(text[1]) {
			text = text[1:]
		}
		r, size := utf8.DecodeRune(text)
		r = foldRune(r)
		hasMarks = hasMarks || combines(r)
		dst = utf8.AppendRune(dst, r)
		text = text[size:]
	}
	if hasMarks {
		dst = append(dst[:start], norm.NFC.Bytes(dst[start:])...)
	}
	return dst
}

// mayChange marks the bytes that start a character which folding may change.
var mayChange = func() (marks [256]bool) {
	for c := range byte(0xFF) {
		marks[c] = 'A' <= c && c <= 'Z' || c == '\\' || c >= 0xC0 && !startsHan(c)
	}
	return marks
}()

func fold(text string) []byte { return appendFolded(nil, []byte(text)) }

// startsHan reports whether c is the first byte of a character from U+4000 to
// U+9FFF: the common Chinese characters, which have no other case or width.
func startsHan(c byte) bool { return 0xE4 <= c && c <= 0xE9 }

func isEscapable(c byte) bool {
	return '!' <= c && c <= '/' || ':' <= c && c <= '@' || '[' <= c && c <= '`' || '{' <= c && c <= '~'
}

func foldRune(r rune) rune {
	switch {
	case r == '\u3000' || r == '\u00a0':
		return ' '
	case '\u3001' <= r && r <= '\u30ff': // punctuation and kana
		return r
	case '！' <= r && r <= '～':
		r += '!' - '！'
	case '\uff5f' <= r && r <= '\uffee':
		if other := width.LookupRune(r).Folded(); other != 0 {
			return other
		}
	}
	return unicode.ToLower(r)
}

// combines reports whether r is an accent, a Hangul letter or a kana's voicing
// mark, which may join the character before it.
func combines(r rune) bool {
	return 0x0300 <= r && r <= 0x036f || 0x1160 <= r && r <= 0x11ff || r == 0x3099 || r == 0x309a
}
