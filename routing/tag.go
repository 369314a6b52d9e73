package routing

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

func (t *Table) addLabel(label string, p *project) {
	if label = fold(strings.TrimSpace(label)); label != "" {
		t.labels[label] = append(t.labels[label], p)
		t.longest = max(t.longest, utf8.RuneCountInString(label))
	}
}

// labelled returns the first reachable project with this folded label.
func (t *Table) labelled(label string, v visitor) *project {
	for _, p := range t.labels[label] {
		if v.reaches(p) {
			return p
		}
	}
	return nil
}

// tag finds the longest #label that starts text, and returns it with the rest.
func (t *Table) tag(text string, v visitor) (p *project, tag, rest string) {
	text = strings.TrimLeftFunc(text, isBlank)
	hash, start := utf8.DecodeRuneInString(text)
	if hash != '#' && hash != '＃' {
		return nil, "", ""
	}
	// Typed decomposed, one character of a label can take three.
	for end, n := start, 0; end < len(text) && n < 3*t.longest; n++ {
		last, size := utf8.DecodeRuneInString(text[end:])
		end += size
		if !endsTag(last, text[end:]) {
			continue
		}
		if found := t.labelled(fold(text[start:end]), v); found != nil {
			p, tag, rest = found, text[:end], text[end:]
		}
	}
	if r, size := utf8.DecodeRuneInString(rest); strings.ContainsRune(":：,，、", r) {
		rest = rest[size:]
	}
	return p, tag, strings.TrimLeftFunc(rest, unicode.IsSpace)
}

// endsTag reports whether a tag can end between last and rest. Chinese needs no
// space there, but #notesfoo, #notes-old and #notes/2026 are tags of their own.
func endsTag(last rune, rest string) bool {
	next, _ := utf8.DecodeRuneInString(rest)
	switch {
	case next == '/' || next == '_' || next == '-' || unicode.IsMark(next):
		return false
	case isWord(last):
		return !isWord(next)
	}
	// In "#日语语法 助词" the space shows where the writer meant the tag to end.
	end := strings.IndexFunc(rest, func(r rune) bool { return !unicode.Is(unicode.Han, r) })
	after, _ := utf8.DecodeRuneInString(rest[max(end, 0):])
	return end <= 0 || !unicode.IsSpace(after)
}
