package routing

import (
	"regexp"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxSearched is how many bytes at the start of a message are searched for
// keywords and patterns.
const maxSearched = 64 << 10

type keyword struct {
	word    string // as configured
	folded  []rune
	project *project
}

func newKeyword(word string, p *project) (keyword, bool) {
	folded := newProse(norm.NFKC.String(word)).text
	return keyword{word, folded, p}, len(folded) > 0
}

func (k keyword) first() rune { return k.folded[0] }

// occursAt reports whether the keyword stands at position i, as whole words.
func (k keyword) occursAt(p *prose, i int) bool {
	end := i + len(k.folded)
	return end <= len(p.text) && slices.Equal(p.text[i:end], k.folded) && !p.splitsWord(i) && !p.splitsWord(end)
}

// hit is a match of a keyword or pattern. The zero value is none.
type hit struct {
	project    *project
	matched    string
	start, end int // byte offsets in the NFKC form of the message
}

// beats prefers the earliest match, then the longest.
func (h hit) beats(o hit) bool {
	return h.project != nil && (o.project == nil || h.start < o.start || h.start == o.start && h.end > o.end)
}

// search returns the best match in text among the projects within reach.
func (t *Table) search(text string, v visitor) hit {
	text = text[:min(len(text), maxSearched)]
	normal := norm.NFKC.String(text)
	best := t.searchKeywords(normal, v)
	for i := range t.projects {
		p := &t.projects[i]
		if len(p.patterns) == 0 || !v.reaches(p) {
			continue
		}
		for _, pattern := range p.patterns {
			if h := searchPattern(pattern, p, text, normal); h.beats(best) {
				best = h
			}
		}
	}
	return best
}

func (t *Table) searchKeywords(normal string, v visitor) hit {
	if len(t.keywords) == 0 {
		return hit{}
	}
	p := newProse(normal)
	for i, r := range p.text {
		var best keyword
		for _, k := range t.keywords[r] {
			if len(k.folded) > len(best.folded) && k.occursAt(&p, i) && v.reaches(k.project) {
				best = k
			}
		}
		if best.project != nil {
			last := p.start[i+len(best.folded)-1]
			_, size := utf8.DecodeRuneInString(normal[last:])
			return hit{best.project, best.word, p.start[i], last + size}
		}
	}
	return hit{}
}

// searchPattern tries the text as typed too, since NFKC turns the ： and ？ that
// a pattern may spell out into : and ?. An empty match does not count.
func searchPattern(pattern *regexp.Regexp, p *project, typed, normal string) (best hit) {
	if start, end := firstMatch(pattern, normal); end > start {
		best = hit{p, normal[start:end], start, end}
	}
	if typed == normal {
		return best
	}
	if start, end := firstMatch(pattern, typed); end > start {
		h := hit{p, typed[start:end], len(norm.NFKC.String(typed[:start])), len(norm.NFKC.String(typed[:end]))}
		if h.beats(best) {
			return h
		}
	}
	return best
}

func firstMatch(pattern *regexp.Regexp, s string) (start, end int) {
	at := pattern.FindStringIndex(s)
	if at == nil {
		return 0, 0
	}
	if at[1] > at[0] {
		return at[0], at[1]
	}
	for _, at := range pattern.FindAllStringIndex(s, -1) {
		if at[1] > at[0] {
			return at[0], at[1]
		}
	}
	return 0, 0
}
