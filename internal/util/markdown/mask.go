package markdown

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// A placeholder is a number between these two characters, which no chat shows.
const (
	maskOpen  = "\x01"
	maskClose = "\x02"
)

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(maskOpen + `\d+` + maskClose) })

// masked is a text in which code and links are placeholders, so that its prose can
// be rewritten with patterns that would harm them.
type masked struct {
	text   string
	hidden []string
}

var withoutMasks = strings.NewReplacer(maskOpen, "", maskClose, "")

// mask hides each span and line of code, as the two functions rewrite it. A line
// of code for which keep is false is left out.
func mask(text string, rewriteSpan func(spanKind, string) string, keep func(role) bool) *masked {
	l := parse(withoutMasks.Replace(text))
	m := new(masked)
	var b strings.Builder
	pos, spans := 0, l.spans
	for _, ln := range l.lines {
		for ; len(spans) > 0 && spans[0].start < ln.end; spans = spans[1:] {
			b.WriteString(l.text[pos:spans[0].start])
			b.WriteString(m.hide(rewriteSpan(spans[0].kind, l.text[spans[0].start:spans[0].end])))
			pos = spans[0].end
		}
		if !ln.role.isCode() {
			continue
		}
		b.WriteString(l.text[pos:ln.start])
		if keep(ln.role) {
			b.WriteString(m.hide(l.row(ln)))
			pos = ln.end
		} else {
			pos = min(ln.end+1, len(l.text))
		}
	}
	m.text = b.String() + l.text[pos:]
	return m
}

func unchanged(_ spanKind, text string) string { return text }
func everyLine(role) bool                      { return true }

func (m *masked) hide(text string) string {
	m.hidden = append(m.hidden, text)
	return maskOpen + strconv.Itoa(len(m.hidden)-1) + maskClose
}

// rule is a pattern and its replacement, as for Regexp.ReplaceAllString.
type rule struct {
	pattern *regexp.Regexp
	with    string
}

func newRule(pattern, with string) rule { return rule{regexp.MustCompile(pattern), with} }

func (m *masked) apply(rules []rule) {
	for _, r := range rules {
		// A match takes the character on each side, so it can hide the one next to it.
		for range 2 {
			m.text = r.pattern.ReplaceAllString(m.text, r.with)
		}
	}
}

// String puts back what was hidden.
func (m *masked) String() string {
	return placeholder().ReplaceAllStringFunc(m.text, func(p string) string {
		i, _ := strconv.Atoi(p[1 : len(p)-1])
		return m.hidden[i]
	})
}
