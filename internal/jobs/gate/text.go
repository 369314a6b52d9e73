package gate

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"wegate/internal/jobs/cause"
	"wegate/internal/words"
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

// VerdictRule tells a checker how to answer, so that Verdict understands it.
const VerdictRule = "End your answer with a line that holds only the word PASS, if you have verified all of it. " +
	"If anything is wrong, missing or cannot be verified, end with a line that starts with FAIL: and gives the reason."

// Verdict returns nil if a checker's answer is an explicit pass: its first or
// last line is PASS and nothing else, and no line starts with FAIL.
func Verdict(answer string) error {
	lines := strings.Split(strings.TrimSpace(answer), "\n")
	for i, line := range lines {
		if rest, ok := strings.CutPrefix(bare(line), "FAIL"); ok && !isMoreOfWord(rest) {
			reason := strings.Join(lines[i:], " ")
			if rest == "" {
				reason = strings.Join(lines, " ")
			}
			return cause.New(sayCheckFailed, words.Clip(reason, 500))
		}
	}
	if bare(lines[0]) != "PASS" && bare(lines[len(lines)-1]) != "PASS" {
		return cause.New(sayNoVerdict, words.Clip(strings.Join(lines, " "), 300))
	}
	return nil
}

// isMoreOfWord tells "Failures: none" from "FAIL" and "FAILED".
func isMoreOfWord(rest string) bool { return strings.HasPrefix(rest, "URE") }

// bare returns a line in capitals, without the ornaments that models put around a verdict.
func bare(line string) string {
	const ornaments = " \t\r*_`#.。!！:："
	line = strings.Trim(strings.ToUpper(line), ornaments)
	return strings.Trim(strings.TrimPrefix(line, "VERDICT"), ornaments)
}

// Unfence returns the content of an answer that is one fenced block, as models
// like to give JSON, and any other answer as it is.
func Unfence(answer string) string {
	opening, rest, _ := strings.Cut(answer, "\n")
	if body, closed := strings.CutSuffix(rest, "\n```"); closed && strings.HasPrefix(opening, "```") {
		return body
	}
	return answer
}
