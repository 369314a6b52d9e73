package agent

import "strings"

// Words returns what the user said, with a blank line between messages.
func (p Prompt) Words() string {
	texts := make([]string, len(p.Messages))
	for i, m := range p.Messages {
		texts[i] = m.Text
	}
	return Paragraphs(texts...)
}

// Paragraphs joins the parts that are not empty, with a blank line between them.
func Paragraphs(parts ...string) string {
	var b strings.Builder
	for _, part := range parts {
		if part == "" {
			continue
		}
		if b.Len() > 0 {
			b.WriteString("\n\n")
		}
		b.WriteString(part)
	}
	return b.String()
}

// Verbatim reports whether the prompt is one of the agent's own commands, with
// nothing of wegate's added.
func (p Prompt) Verbatim() bool {
	return p.Trusted && p.Header == "" && p.BriefingDelta == "" && CommandName(p.Words()) != ""
}
