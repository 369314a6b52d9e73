package routing

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// fold removes differences of width, composition and letter case.
func fold(s string) string { return foldCase(norm.NFKC.String(s)) }

func foldCase(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf && !isCJK(r) }) {
		return strings.ToLower(s)
	}
	return cases.Fold().String(s)
}

// isCJK reports whether r is of a script that does not set words off by spaces.
func isCJK(r rune) bool {
	return r >= 0x4e00 && r <= 0x9fff || r == 'ー' ||
		r >= 0x0e00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

// isWord reports whether r belongs to a word that is matched only as a whole.
func isWord(r rune) bool {
	return !isCJK(r) && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

// prose is text made ready for keywords.
type prose struct {
	text  []rune
	start []int // for each of text, its byte offset in the NFKC form
}

// newProse folds the case of text, which is in NFKC, and evens out what stands
// between words. Between two Chinese characters, spaces and punctuation go.
// Elsewhere a run of spaces becomes one, or none beside a Chinese character.
func newProse(text string) prose {
	n := utf8.RuneCountInString(text)
	p := prose{make([]rune, 0, n), make([]int, 0, n)}
	afterCJK := -1 // the length of p.text after a Chinese character that only gaps have followed
	space := false
	for i, r := range text {
		cjk := isCJK(r)
		switch {
		case cjk && afterCJK >= 0:
			p.text, p.start = p.text[:afterCJK], p.start[:afterCJK]
		case cjk:
		case isBlank(r):
			space = space || unicode.IsSpace(r)
			continue
		case space && len(p.text) > 0 && !isCJK(p.text[len(p.text)-1]):
			p.add(' ', i)
		}
		space = false
		if cjk || r < utf8.RuneSelf {
			p.add(unicode.ToLower(r), i)
		} else {
			for _, folded := range foldCase(string(r)) {
				p.add(folded, i)
			}
		}
		if cjk {
			afterCJK = len(p.text)
		} else if !unicode.IsPunct(r) && r != '~' {
			afterCJK = -1
		}
	}
	return p
}

func (p *prose) add(r rune, start int) {
	p.text, p.start = append(p.text, r), append(p.start, start)
}

// splitsWord reports whether position i is in the middle of a word.
func (p *prose) splitsWord(i int) bool {
	return i > 0 && i < len(p.text) && isWord(p.text[i-1]) && isWord(p.text[i])
}
