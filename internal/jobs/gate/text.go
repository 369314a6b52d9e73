package gate

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"wegate/internal/jobs/cause"
)

// section is a heading of a report, and whether anything stands under it.
type section struct {
	title  string
	level  int
	filled bool
}

// sections demands that each wanted text is part of a Markdown heading that has
// something under it.
func sections(wanted []string, report string) error {
	found := sectionsOf([]byte(report))
	var missing, empty []string
	for _, name := range wanted {
		title := fold(strings.TrimLeft(name, "#"))
		named := func(s section) bool { return strings.Contains(s.title, title) }
		switch {
		case !slices.ContainsFunc(found, named):
			missing = append(missing, name)
		case !slices.ContainsFunc(found, func(s section) bool { return named(s) && s.filled }):
			empty = append(empty, name)
		}
	}
	if len(missing) > 0 {
		return cause.New(sayNoSections, strings.Join(missing, ", "))
	}
	if len(empty) > 0 {
		return cause.New(sayEmptySections, strings.Join(empty, ", "))
	}
	return nil
}

func sectionsOf(source []byte) (all []section) {
	var open []int // the sections that the current block is in, outermost first
	for node := goldmark.DefaultParser().Parse(text.NewReader(source)).FirstChild(); node != nil; node = node.NextSibling() {
		if heading, ok := node.(*ast.Heading); ok {
			open = slices.DeleteFunc(open, func(i int) bool { return all[i].level >= heading.Level })
			open = append(open, len(all))
			all = append(all, section{title: fold(string(heading.Lines().Value(source))), level: heading.Level})
		} else if hasWords(node, source) {
			for _, i := range open {
				all[i].filled = true
			}
		}
	}
	return all
}

// hasWords reports whether a block holds a letter or a digit, outside a comment.
func hasWords(block ast.Node, source []byte) bool {
	if html, ok := block.(*ast.HTMLBlock); ok && html.HTMLBlockType == ast.HTMLBlockType2 {
		return false
	}
	if bytes.ContainsFunc(block.Lines().Value(source), func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		return true
	}
	for child := block.FirstChild(); child != nil && child.Type() == ast.TypeBlock; child = child.NextSibling() {
		if hasWords(child, source) {
			return true
		}
	}
	return false
}

func fold(s string) string { return strings.ToLower(strings.Join(strings.Fields(s), " ")) }

// Unfence returns the content of an answer that is one fenced block, as models
// like to give JSON, and any other answer as it is.
func Unfence(answer string) string {
	opening, rest, _ := strings.Cut(answer, "\n")
	if body, closed := strings.CutSuffix(rest, "\n```"); closed && strings.HasPrefix(opening, "```") {
		return body
	}
	return answer
}
