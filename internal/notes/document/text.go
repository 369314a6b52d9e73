package document

import (
	"errors"
	"slices"
	"strings"
)

// errFull stops a reader whose text has reached maxText.
var errFull = errors.New("the text is full")

// text is the text of a document, as far as it has been read.
type text struct {
	all strings.Builder
	// hasContent says that some of it is the document's own, not only labels.
	hasContent bool
}

// label adds words of wegate's own, such as a slide's number, as a paragraph.
func (t *text) label(words string) error { return t.add(words + "\n\n") }

// paragraph adds the document's own words, unless they are blank.
func (t *text) paragraph(words string) error {
	if strings.TrimSpace(words) == "" {
		return nil
	}
	return t.content(strings.TrimRight(words, " \n") + "\n\n")
}

// content adds the document's own words as they are.
func (t *text) content(words string) error {
	t.hasContent = t.hasContent || strings.TrimSpace(words) != ""
	return t.add(words)
}

func (t *text) add(s string) error {
	if room := maxText - t.all.Len(); len(s) > room {
		t.all.WriteString(s[:room])
		return errFull
	}
	t.all.WriteString(s)
	return nil
}

var cellEscaper = strings.NewReplacer("|", `\|`, "\r\n", "<br>", "\n\n", "<br>", "\n", "<br>")

// tableRow returns a line of a Markdown table.
func tableRow(cells []string) string {
	var b strings.Builder
	for _, cell := range cells {
		b.WriteString("| " + cellEscaper.Replace(strings.TrimSpace(cell)) + " ")
	}
	return b.String() + "|\n"
}

// tableRule returns the line below the first row of a Markdown table.
func tableRule(columns int) string { return strings.Repeat("|---", columns) + "|\n" }

// table returns rows as a Markdown table, or "" if all its cells are blank.
func table(rows [][]string) string {
	if !slices.ContainsFunc(rows, hasText) {
		return ""
	}
	var b strings.Builder
	for i, row := range rows {
		b.WriteString(tableRow(row))
		if i == 0 {
			b.WriteString(tableRule(len(row)))
		}
	}
	return b.String()
}

func hasText(cells []string) bool {
	return slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}
