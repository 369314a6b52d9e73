package gate

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"wegate/internal/jobs/cause"
)

// sections demands that each wanted text is part of a Markdown heading.
func sections(wanted []string, report string) error {
	source := []byte(report)
	var headings, missing []string
	for node := goldmark.DefaultParser().Parse(text.NewReader(source)).FirstChild(); node != nil; node = node.NextSibling() {
		if node.Kind() == ast.KindHeading {
			headings = append(headings, fold(string(node.Lines().Value(source))))
		}
	}
	for _, name := range wanted {
		title := fold(strings.TrimLeft(name, "#"))
		if !slices.ContainsFunc(headings, func(heading string) bool { return strings.Contains(heading, title) }) {
			missing = append(missing, name)
		}
	}
	if len(missing) > 0 {
		return cause.New(sayNoSections, strings.Join(missing, ", "))
	}
	return nil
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
