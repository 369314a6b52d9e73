package textfile

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// decodeLegacy reads bytes that are not valid UTF-8. They are GBK, or
// Windows-1252, or UTF-8 that was cut short or had other lines added to it.
func decodeLegacy(data []byte) (string, charset) {
	var foreign []byte
	mixed := false
	for line := range bytes.Lines(data) {
		if !looksUTF8(line) {
			foreign = append(foreign, line...)
		} else {
			mixed = true
		}
	}
	c := western
	if looksGBK(foreign) {
		c = gbk
	}
	if !mixed {
		return c.decode(data), c
	}
	var b strings.Builder
	for line := range bytes.Lines(data) {
		if looksUTF8(line) || c == western && utf8.Valid(line) {
			b.WriteString(plainUTF8.decode(line))
		} else {
			b.WriteString(c.decode(line))
		}
	}
	return b.String(), plainUTF8
}

// looksUTF8 reports whether a line is UTF-8 by more than chance. Sequences of
// two bytes do not count: 模式 in GBK is also two of those.
func looksUTF8(line []byte) bool {
	var long, short, bad int
	for len(line) > 0 {
		_, n := utf8.DecodeRune(line)
		switch {
		case n > 2:
			long++
		case n == 2:
			short++
		case !utf8.FullRune(line) && long > 0: // the file ends inside a character
			return bad == 0
		case line[0] >= utf8.RuneSelf:
			bad++
		}
		line = line[n:]
	}
	return long > 0 && bad == 0 || long > bad+short+1
}

// disguisedGBK recognises a few Chinese words in GBK that happen to be valid
// UTF-8 too, as 学习 is ѧϰ. Every high byte must be part of a common Chinese
// character, and as UTF-8 some word must hold a letter that hardly anyone writes.
func disguisedGBK(data []byte) (found bool) {
	for i := 0; i < len(data); i++ {
		start, rare := i, false
		for ; i < len(data) && data[i] >= utf8.RuneSelf; i += 2 {
			r, size := utf8.DecodeRune(data[i:])
			if size != 2 || data[i] > 0xd7 || data[i+1] < 0xa1 {
				return false
			}
			rare = rare || unicode.Is(rareLetters, r)
		}
		found = found || rare && i-start >= 4 && (start == 0 || !isLetter(data[start-1])) && (i == len(data) || !isLetter(data[i]))
	}
	return found
}

// rareLetters are the old and special forms of Latin, Greek and Cyrillic, and
// spacing accents. Pinyin and the phonetic alphabet are not among them.
var rareLetters = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0x1dd, Hi: 0x24f, Stride: 1}, {Lo: 0x2b9, Hi: 0x2ff, Stride: 1}, {Lo: 0x370, Hi: 0x385, Stride: 1},
	{Lo: 0x3d7, Hi: 0x3ff, Stride: 1}, {Lo: 0x460, Hi: 0x52f, Stride: 1},
}}

// looksGBK tells Chinese, where both bytes of most characters are high, from
// Western text, where a high byte mostly stands between plain letters.
func looksGBK(data []byte) bool {
	var paired, alone int
	inWord := false // after a plain letter
	for i := 0; i < len(data); i++ {
		if data[i] < utf8.RuneSelf {
			inWord = isLetter(data[i])
			continue
		}
		switch {
		case i+1 < len(data) && data[i+1] >= utf8.RuneSelf:
			paired++
			i++
		case i+3 < len(data) && isDigit(data[i+1]) && data[i+2] >= utf8.RuneSelf && isDigit(data[i+3]):
			paired++ // GB18030's form for emoji and rare characters
			i += 3
		case i+2 < len(data) && data[i+1] >= '@' && !inWord && !isLetter(data[i+2]):
			i++ // many traditional characters end in a low byte, which proves nothing
		default:
			alone++
		}
		inWord = false
	}
	return paired > alone && 4*strings.Count(gbk.decode(data), "\ufffd") <= paired
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isLetter(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }
