package markdown

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"
)

// maxPictures is how many different pictures of one answer are looked for. The
// rest stay as text.
const maxPictures = 32

// Readable rewrites what a chat cannot show: wikilinks become their words,
// callouts a quote with a bold title, front matter a list, and comments go. Code is
// left as it is. An embedded picture that locate finds is taken out, and its path is
// returned once; any other stays as its name. locate may be nil.
func Readable(text string, locate func(target string) (path string, ok bool)) (string, []string) {
	text = withoutComments(listFrontMatter(text))
	if !strings.Contains(text, "[[") && !strings.Contains(text, "![") && !strings.Contains(text, "[!") {
		return text, nil
	}
	r := rewriter{layout: parse(text), locate: locate, found: map[string]bool{}}
	return r.rewrite(), r.files
}

type rewriter struct {
	*layout
	locate func(string) (string, bool)
	found  map[string]bool // by target, for those that were looked for
	files  []string
	next   int // the first span that has not been written
}

func (r *rewriter) rewrite() string {
	rows := make([]string, 0, len(r.lines))
	emptied := false // a line that held only pictures has just been dropped
	for i := 0; i < len(r.lines); i++ {
		ln := r.lines[i]
		for _, ok := r.spanAround(r.lines[i].end); ok; _, ok = r.spanAround(r.lines[i].end) {
			i++
		}
		was, row := r.text[ln.start:r.lines[i].end], r.inline(ln.start, r.lines[i].end)
		if !ln.role.isCode() {
			if row != was && strings.Trim(row, " \t\r>-*+") == "" {
				emptied = true
				continue
			}
			if emptied && strings.TrimSpace(row) == "" && (len(rows) == 0 || strings.TrimSpace(rows[len(rows)-1]) == "") {
				continue
			}
			if ln.first {
				row = callout(row)
			}
		}
		rows, emptied = append(rows, row), false
	}
	for emptied && len(rows) > 0 && strings.TrimSpace(rows[len(rows)-1]) == "" {
		rows = rows[:len(rows)-1]
	}
	return strings.Join(rows, "\n")
}

// inline returns text[start:end] with its spans rewritten.
func (r *rewriter) inline(start, end int) string {
	if r.next == len(r.spans) || r.spans[r.next].start >= end {
		return r.text[start:end]
	}
	var b strings.Builder
	for ; r.next < len(r.spans) && r.spans[r.next].start < end; r.next++ {
		sp := r.spans[r.next]
		b.WriteString(r.text[start:sp.start])
		b.WriteString(r.span(sp))
		start = sp.end
	}
	b.WriteString(r.text[start:end])
	return b.String()
}

func (r *rewriter) span(sp span) string {
	whole := r.text[sp.start:sp.end]
	switch sp.kind {
	case wikilink, embed:
		target, alias, _ := strings.Cut(strings.Trim(strings.TrimPrefix(whole, "!"), "[]"), "|")
		target = strings.TrimSpace(strings.TrimSuffix(target, `\`)) // in a table the bar is escaped
		if file, _, _ := strings.Cut(target, "#"); sp.kind == embed && isPicture(file) {
			if r.take(file) {
				return ""
			}
			return file // its alias is mostly a width
		}
		return cmp.Or(strings.TrimSpace(alias), noteTitle(target), whole)
	case image:
		return r.image(whole, r.text[sp.start+len("!["):sp.target-1], r.text[sp.target+1:sp.end-1])
	}
	return whole
}

func (r *rewriter) image(whole, alt, inParens string) string {
	target := strings.TrimSpace(inParens)
	if inner, ok := strings.CutPrefix(target, "<"); ok {
		target, _, _ = strings.Cut(inner, ">")
	} else {
		target, _, _ = strings.Cut(target, ` "`) // a title
	}
	target = strings.TrimPrefix(target, "file://")
	switch {
	case strings.HasPrefix(target, "data:"):
		return cmp.Or(alt, "🖼")
	case strings.Contains(target, "://") && alt == "":
		return target
	case strings.Contains(target, "://"):
		return whole[1:]
	}
	name, err := url.PathUnescape(target)
	if err != nil {
		name = target
	}
	switch {
	case isPicture(name) && (r.take(name) || r.take(target)):
		return ""
	case alt == "" || name == "":
		return cmp.Or(alt+name, whole)
	}
	return alt + " (" + name + ")"
}

// take reports whether a picture will be sent.
func (r *rewriter) take(target string) bool {
	found, asked := r.found[target]
	if asked || r.locate == nil || len(r.found) == maxPictures {
		return found
	}
	file, found := r.locate(target)
	r.found[target] = found
	if found && !slices.Contains(r.files, file) {
		r.files = append(r.files, file)
	}
	return found
}

func isPicture(name string) bool {
	return slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".svg", ".avif", ".heic"},
		strings.ToLower(path.Ext(name)))
}

// noteTitle turns "Note#Heading#^block" into "Note › Heading".
func noteTitle(target string) string {
	parts := slices.DeleteFunc(strings.Split(target, "#"), func(part string) bool { return part == "" || part[0] == '^' })
	return strings.Join(parts, " › ")
}

// callout rewrites a line such as "> [!tip]- Title", and returns any other as it is.
func callout(row string) string {
	body := strings.TrimLeft(row, "> \t")
	quote := row[:len(row)-len(body)]
	body, marked := strings.CutPrefix(body, "[!")
	kind, title, closed := strings.Cut(body, "]")
	kind, _, _ = strings.Cut(strings.ToLower(kind), "|")
	odd := func(r rune) bool { return !unicode.IsLetter(r) && r != '-' && r != '_' }
	if !marked || !closed || !strings.Contains(quote, ">") || kind == "" || strings.ContainsFunc(kind, odd) {
		return row
	}
	title = strings.TrimSpace(strings.TrimLeft(title, "+-"))
	if title == "" {
		letters := []rune(kind)
		title = string(unicode.ToUpper(letters[0])) + string(letters[1:])
	}
	if !strings.Contains(title, "**") {
		title = "**" + title + "**"
	}
	return quote + calloutSign(kind) + " " + title
}

// calloutSign stands for a callout's kind in any language.
func calloutSign(kind string) string {
	switch kind {
	case "tip", "hint", "important":
		return "💡"
	case "warning", "caution", "attention":
		return "⚠️"
	case "danger", "error", "failure", "fail", "missing", "bug":
		return "❌"
	case "success", "check", "done":
		return "✅"
	case "question", "help", "faq":
		return "❓"
	}
	return "📝"
}
