package search

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// What a word scores, by the best place in which it occurs. The steps are so
// wide that no number of words in one place outweighs a word in a better one.
const (
	inText     = 1
	inHeading  = inText * (maxWords + 1)
	inLabel    = inHeading * (maxWords + 1) // a title, an alias or a tag
	wholeTitle = inLabel                    // more, if the words are the whole title
)

// matcher compares notes with a query's words. It serves one goroutine.
type matcher struct {
	words  [][]byte // folded
	phrase []byte   // the words, with spaces between
	// The words again: those of Chinese characters alone are found without folding a note.
	chinese, others [][]byte

	title, text, labels, headings []byte // of the current note
}

func newMatcher(words [][]byte) *matcher {
	m := &matcher{words: words, phrase: bytes.Join(words, []byte(" "))}
	for _, word := range words {
		if isHan(word) {
			m.chinese = append(m.chinese, word)
		} else {
			m.others = append(m.others, word)
		}
	}
	return m
}

// score reports whether every word occurs in the note, and how well.
func (m *matcher) score(n *note) (score int, ok bool) {
	m.title = appendFolded(m.title[:0], []byte(n.title()))
	if !m.hasAll(n.text, m.chinese) {
		return 0, false
	}
	text := n.text
	if len(m.others) > 0 {
		m.text = appendFolded(m.text[:0], text)
		if bytes.IndexByte(m.phrase, '#') >= 0 {
			m.text = appendPropertyTags(m.text)
		}
		text = m.text
	}
	if !m.hasAll(text, m.others) {
		return 0, false
	}

	m.collectLabelsAndHeadings(text)
	for _, word := range m.words {
		switch {
		case bytes.Contains(m.labels, word):
			score += inLabel
		case bytes.Contains(m.headings, word):
			score += inHeading
		default:
			score += inText
		}
	}
	if bytes.Equal(m.title, m.phrase) {
		score += wholeTitle
	}
	return score, true
}

// appendPropertyTags appends the tags in a note's properties as they are written in its text.
func appendPropertyTags(text []byte) []byte {
	properties, _ := splitFrontMatter(text)
	tags := strings.Join(values(properties, "tags", "tag"), " ")
	for tag := range strings.FieldsFuncSeq(tags, func(r rune) bool { return strings.ContainsRune(` ,[]"'#`, r) }) {
		text = append(text, "\n#"+tag...)
	}
	return text
}

// hasAll reports whether each word is in text or in the title.
func (m *matcher) hasAll(text []byte, words [][]byte) bool {
	return !slices.ContainsFunc(words, func(word []byte) bool { return !bytes.Contains(text, word) && !bytes.Contains(m.title, word) })
}

func isHan(word []byte) bool {
	const hanBytes = 3
	for i := 0; i < len(word); i += hanBytes {
		if !startsHan(word[i]) {
			return false
		}
	}
	return true
}

func (m *matcher) collectLabelsAndHeadings(text []byte) {
	m.labels = append(m.labels[:0], m.title...)
	m.headings = m.headings[:0]
	properties, body := splitFrontMatter(text)
	for _, value := range values(properties, "title", "aliases", "alias", "tags", "tag") {
		m.labels = append(append(m.labels, '\n'), value...)
	}
	inCode := false
	for line := range bytes.Lines(body) {
		switch {
		case bytes.HasPrefix(line, []byte("```")) || bytes.HasPrefix(line, []byte("~~~")):
			inCode = !inCode
		case inCode || bytes.IndexByte(line, '#') < 0:
		default:
			if line[0] == '#' && bytes.HasPrefix(bytes.TrimLeft(line, "#"), []byte(" ")) {
				m.headings = append(m.headings, line...)
			}
			m.collectTags(line)
		}
	}
}

func (m *matcher) collectTags(line []byte) {
	endsTag := func(r rune) bool { return unicode.IsPunct(r) && !strings.ContainsRune("-_/", r) }
	for field := range bytes.FieldsSeq(line) {
		if field[0] != '#' {
			continue
		}
		if end := bytes.IndexFunc(field[1:], endsTag); end >= 0 {
			field = field[:1+end]
		}
		m.labels = append(append(m.labels, '\n'), field...)
	}
}

// The size of an excerpt, in characters.
const (
	excerptLength = 80
	excerptLead   = 20 // before the first word
)

// excerpt returns a piece of the line that has the most words. If they occur
// only in the title or the properties, it is the first line of prose.
func (m *matcher) excerpt(n *note) string {
	_, body := splitFrontMatter(n.text)
	var best, folded []byte
	most, lead := -1, 0
	for line := range bytes.Lines(body) {
		line = bytes.TrimSpace(bytes.TrimLeft(line, "#>-* \t"))
		if len(line) == 0 || bytes.HasPrefix(line, []byte("![")) || bytes.HasPrefix(line, []byte("```")) {
			continue
		}
		folded = appendFolded(folded[:0], line)
		count, first := 0, len(folded)
		for _, word := range m.words {
			if at := bytes.Index(folded, word); at >= 0 {
				count++
				first = min(first, at)
			}
		}
		if count > most {
			best, most, lead = line, count, 0
			if count > 0 {
				lead = utf8.RuneCount(folded[:first])
			}
		}
		if most == len(m.words) {
			break
		}
	}
	return window([]rune(unescape(string(best))), lead)
}

// window cuts a line down to an excerpt around the character at.
func window(line []rune, at int) string {
	start := max(0, min(at-excerptLead, len(line)-excerptLength))
	end := min(start+excerptLength, len(line))
	text := strings.Join(strings.Fields(string(line[start:end])), " ")
	if start > 0 {
		text = "…" + text
	}
	if end < len(line) {
		text += "…"
	}
	return text
}

// unescape drops the backslashes of Markdown's escapes.
func unescape(text string) string {
	var b strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && isEscapable(text[i+1]) {
			i++
		}
		b.WriteByte(text[i])
	}
	return b.String()
}
