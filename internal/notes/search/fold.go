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
	for i := 0; i < len(text); {
		c := text[i]
		switch {
		case 'A' <= c && c <= 'Z':
			dst = append(dst, c+'a'-'A')
			i++
		case c == '\\' && i+1 < len(text) && isEscapable(text[i+1]):
			dst = append(dst, text[i+1])
			i += 2
		case c < utf8.RuneSelf:
			dst = append(dst, c)
			i++
		case startsHan(c):
			end := i
			for end < len(text) && startsHan(text[end]) {
				end += hanBytes
			}
			end = min(end, len(text))
			dst = append(dst, text[i:end]...)
			i = end
		default:
			r, size := utf8.DecodeRune(text[i:])
			r = foldRune(r)
			hasMarks = hasMarks || combines(r)
			dst = utf8.AppendRune(dst, r)
			i += size
		}
	}
	if hasMarks {
		dst = append(dst[:start], norm.NFC.Bytes(dst[start:])...)
	}
	return dst
}

func fold(text string) []byte { return appendFolded(nil, []byte(text)) }

const hanBytes = 3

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
