package memory

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// document is a memory file with its entries marked. Headings, front matter and
// blank lines are in no entry, so they outlast every edit.
type document struct {
	lines   []string // each with its \n
	entries []entry
	hermes  bool // the entries stand between § lines
}

type entry struct {
	text     string
	from, to int // its lines
}

func parse(text string) document {
	d := document{lines: slices.Collect(strings.Lines(text))}
	if d.hermes = slices.ContainsFunc(d.lines, isSeparator); d.hermes {
		d.markSeparated()
	} else {
		d.markListed()
	}
	return d
}

func isSeparator(line string) bool { return strings.TrimRightFunc(line, unicode.IsSpace) == "§" }

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

func (d *document) markSeparated() {
	from := d.frontMatter()
	for from < len(d.lines) && (isHeading(d.lines[from]) || isBlank(d.lines[from])) {
		from++
	}
	for to := from; to <= len(d.lines); to++ {
		if to < len(d.lines) && !isSeparator(d.lines[to]) {
			continue
		}
		if text := strings.TrimSpace(strings.Join(d.lines[from:to], "")); text != "" {
			d.entries = append(d.entries, entry{text, from, to})
		}
		from = to + 1
	}
}

// markListed takes each list item or line of prose for an entry, with whatever
// is indented below it. A fenced block is one entry.
func (d *document) markListed() {
	for from := d.frontMatter(); from < len(d.lines); {
		line, to := d.lines[from], from+1
		if isBlank(line) || isHeading(line) || isRule(line) {
			from = to
			continue
		}
		if isFence(line) {
			to += 1 + slices.IndexFunc(d.lines[to:], isFence)
		}
		for next := to; next < len(d.lines); next++ {
			if isBlank(d.lines[next]) {
				continue
			}
			if indent(d.lines[next]) < indent(line)+2 {
				break
			}
			to = next + 1
		}
		text := withoutBullet(strings.TrimLeftFunc(strings.Join(d.lines[from:to], ""), unicode.IsSpace))
		if text = strings.TrimSpace(strings.ReplaceAll(text, "\n  ", "\n")); text != "" {
			d.entries = append(d.entries, entry{text, from, to})
		}
		from = to
	}
}

// frontMatter returns how many lines it takes.
func (d *document) frontMatter() int {
	isEdge := func(line string) bool { return strings.TrimRightFunc(line, unicode.IsSpace) == "---" }
	if len(d.lines) < 3 || !isEdge(d.lines[0]) || !strings.Contains(d.lines[1], ":") || withoutBullet(d.lines[1]) != d.lines[1] {
		return 0
	}
	if end := slices.IndexFunc(d.lines[1:], isEdge); end >= 0 {
		return end + 2
	}
	return 0
}

func isHeading(line string) bool {
	words := strings.Fields(line)
	return len(words) > 0 && strings.Trim(words[0], "#") == ""
}

func isRule(line string) bool {
	line = strings.TrimSpace(line)
	return len(line) >= 3 && (strings.Trim(line, "-") == "" || strings.Trim(line, "*") == "" || strings.Trim(line, "=") == "")
}

func isFence(line string) bool { return strings.HasPrefix(line, "```") }

// indent counts a tab or a full-width space as two columns.
func indent(line string) (n int) {
	for _, r := range line {
		switch r {
		case ' ', '\u00a0':
			n++
		case '\t', '\u3000':
			n += 2
		default:
			return n
		}
	}
	return n
}

func withoutBullet(text string) string {
	end := strings.IndexFunc(text, unicode.IsSpace)
	if end < 0 {
		return text
	}
	mark := text[:end]
	number := strings.TrimLeft(mark, "0123456789")
	if slices.Contains([]string{"-", "*", "+", "•"}, mark) || number != mark && len(mark) <= 4 && (number == "." || number == ")") {
		return strings.TrimLeftFunc(text[end:], unicode.IsSpace)
	}
	return text
}

// tidy gives the user's words plain line ends, and no bullet of their own.
func tidy(words string) string {
	words = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "").Replace(strings.ToValidUTF8(words, "\ufffd"))
	if words = strings.TrimSpace(words); strings.Contains(words, "\n") {
		return words
	}
	return withoutBullet(words)
}

// key is the form in which entries are compared.
func key(text string) string {
	return strings.Join(strings.Fields(cases.Fold().String(norm.NFKC.String(text))), " ")
}

func (d document) has(text string) bool {
	want := key(text)
	return slices.ContainsFunc(d.entries, func(e entry) bool { return key(e.text) == want })
}

// find returns the entry that is words, or else each different one that has them.
func (d document) find(words string) (matches []string) {
	want, seen := key(words), map[string]bool{}
	for _, e := range d.entries {
		k := key(e.text)
		if k == want {
			return []string{e.text}
		}
		if strings.Contains(k, want) && !seen[k] {
			seen[k] = true
			matches = append(matches, e.text)
		}
	}
	return matches
}

// addition returns what to append to the file so that it ends in one more entry.
func (d document) addition(text string) string {
	var b strings.Builder
	if n := len(d.lines); n > 0 && !strings.HasSuffix(d.lines[n-1], "\n") {
		b.WriteString("\n")
	}
	if !d.hermes {
		b.WriteString("- " + strings.ReplaceAll(text, "\n", "\n  ") + "\n")
		return b.String()
	}
	if n := len(d.entries); n > 0 && d.entries[n-1].to == len(d.lines) {
		b.WriteString("§\n")
	}
	for line := range strings.Lines(text + "\n") {
		if isSeparator(line) {
			b.WriteString(" ") // so that it stays text
		}
		b.WriteString(line)
	}
	return b.String()
}

// without returns the file without the entry text and its repetitions.
func (d document) without(text string) string {
	lines, want := slices.Clone(d.lines), key(text)
	for _, e := range slices.Backward(d.entries) {
		if key(e.text) != want {
			continue
		}
		switch { // one § goes with it
		case d.hermes && e.to < len(lines):
			e.to++
		case d.hermes && e.from > 0 && isSeparator(lines[e.from-1]):
			e.from--
		}
		lines = slices.Delete(lines, e.from, e.to)
	}
	return strings.Join(lines, "")
}
