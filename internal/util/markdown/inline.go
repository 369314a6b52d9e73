package markdown

import (
	"strings"
	"unicode"
)

type spanKind uint8

const (
	codeSpan spanKind = iota
	link              // [text](target), [text][name] or a bare address
	image             // ![text](target)
	wikilink          // [[target]]
	embed             // ![[target]]
)

// span is something in a paragraph that must stay whole.
type span struct {
	kind       spanKind
	start, end int
	target     int // where an image's "(" is
}

// inlineScanner finds spans in one pass. goldmark's inline parser knows no
// wikilinks, gives no ends, and is quadratic on unclosed brackets.
type inlineScanner struct {
	text     string
	spans    []span
	brackets []int         // the "[" that are still open
	closers  map[int]int   // the ")" of each "(" that follows "]"
	ticks    map[int][]int // where the runs of backticks of each length are
}

// scanInline appends the spans of text[start:].
func scanInline(spans []span, text string, start int) []span {
	s := inlineScanner{text: text, spans: spans}
	s.index(start)
	for i := start; i < len(text); {
		i = s.step(i)
	}
	return s.spans
}

func (s *inlineScanner) index(start int) {
	if !strings.ContainsAny(s.text[start:], "`(") {
		return
	}
	s.closers, s.ticks = map[int]int{}, map[int][]int{}
	var open []int
	for i := start; i < len(s.text); i++ {
		switch c := s.text[i]; {
		case c == '\\' && i+1 < len(s.text) && s.text[i+1] != '`':
			i++
		case c == '`':
			n := s.tickRun(i)
			s.ticks[n] = append(s.ticks[n], i)
			i += n - 1
		case c == '(':
			open = append(open, i)
		case c == ')' && len(open) > 0:
			if at := open[len(open)-1]; at > 0 && s.text[at-1] == ']' {
				s.closers[at] = i
			}
			open = open[:len(open)-1]
		}
	}
}

func (s *inlineScanner) tickRun(i int) int {
	return len(s.text) - i - len(strings.TrimLeft(s.text[i:], "`"))
}

// step reads what is at i, and returns the position after it.
func (s *inlineScanner) step(i int) int {
	switch s.text[i] {
	case '\\':
		return i + 2
	case '`':
		return s.code(i)
	case '[':
		if end := s.wikilinkEnd(i); end > 0 {
			return s.addMarked(span{kind: wikilink, start: i, end: end}, embed)
		}
		s.brackets = append(s.brackets, i)
	case ']':
		return s.closeBracket(i)
	case 'h':
		if strings.HasPrefix(s.text[i:], "http://") || strings.HasPrefix(s.text[i:], "https://") {
			return s.address(i)
		}
	}
	return i + 1
}

func (s *inlineScanner) code(i int) int {
	n := s.tickRun(i)
	runs := s.ticks[n]
	for len(runs) > 0 && runs[0] <= i {
		runs = runs[1:]
	}
	s.ticks[n] = runs
	if len(runs) == 0 {
		return i + n
	}
	return s.add(span{kind: codeSpan, start: i, end: runs[0] + n})
}

// wikilinkEnd returns 0 for what only looks like a wikilink: the test
// [[ -f x ]], the index a[[1]], and the citation [[1]](address).
func (s *inlineScanner) wikilinkEnd(i int) int {
	rest, ok := strings.CutPrefix(s.text[i:], "[[")
	if !ok {
		return 0
	}
	n := strings.IndexAny(rest, "[]\n`")
	if n <= 0 || !strings.HasPrefix(rest[n:], "]]") || rest[0] == ' ' {
		return 0
	}
	if strings.Trim(rest[:n], "0123456789") == "" {
		afterWord := i > 0 && s.text[i-1] < 0x80 && unicode.IsLetter(rune(s.text[i-1]))
		if afterWord || strings.HasPrefix(rest[n:], "]](") {
			return 0
		}
	}
	if strings.HasPrefix(rest[n:], "]](http") {
		return 0
	}
	return i + n + len("[[]]")
}

func (s *inlineScanner) closeBracket(i int) int {
	if len(s.brackets) == 0 {
		return i + 1
	}
	start := s.brackets[len(s.brackets)-1]
	s.brackets = s.brackets[:len(s.brackets)-1]
	if end, ok := s.closers[i+1]; ok {
		return s.addMarked(span{kind: link, start: start, end: end + 1, target: i + 1}, image)
	}
	if name, ok := strings.CutPrefix(s.text[i+1:], "["); ok {
		if n := strings.IndexAny(name, "[]\n`"); n >= 0 && name[n] == ']' && !strings.HasPrefix(name[n:], "](") {
			return s.add(span{kind: link, start: start, end: i + n + len("][]")})
		}
	}
	return i + 1
}

func (s *inlineScanner) address(i int) int {
	n := strings.IndexFunc(s.text[i:], func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("<>[]`", r) || r > unicode.MaxASCII && unicode.IsPunct(r)
	})
	if n < 0 {
		n = len(s.text) - i
	}
	if i > 0 && s.text[i-1] == '<' && strings.HasPrefix(s.text[i+n:], ">") {
		i, n = i-1, n+2
	}
	return s.add(span{kind: link, start: i, end: i + n})
}

// addMarked adds a span, as the other kind if a "!" stands before it.
func (s *inlineScanner) addMarked(sp span, marked spanKind) int {
	free := len(s.spans) == 0 || s.spans[len(s.spans)-1].end != sp.start
	if before := s.text[:sp.start]; free && strings.HasSuffix(before, "!") && !strings.HasSuffix(before, `\!`) {
		sp.kind, sp.start = marked, sp.start-1
	}
	return s.add(sp)
}

// add puts a span in place of those that it covers, and returns its end.
func (s *inlineScanner) add(sp span) int {
	for len(s.spans) > 0 && s.spans[len(s.spans)-1].end > sp.start {
		s.spans = s.spans[:len(s.spans)-1]
	}
	s.spans = append(s.spans, sp)
	return sp.end
}
