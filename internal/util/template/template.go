// Package template fills in the {{name}} places of a job's text. What it
// inserts is data: it is never expanded again.
package template

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"wegate/internal/util/i18n"
)

// Template is parsed text. The zero Template is the empty text.
type Template struct {
	source string
	parts  []part
}

// part is literal text, or else the name of a value.
type part struct{ text, name string }

// Lookup returns the value of a name.
type Lookup func(name string) (string, error)

// Parse reads text. A name is made of letters, digits, "_", "-" and ".", and may
// have spaces around it. Braces that no name follows, as in {{"a":1}}, are
// ordinary text, and {{{{ stands for a literal {{.
func Parse(text string) (Template, error) {
	t := Template{source: text}
	for text != "" {
		before, rest, found := strings.Cut(text, "{{")
		t.literal(before)
		if !found {
			break
		}
		padded := strings.TrimLeft(rest, " ")
		after := strings.TrimLeftFunc(padded, inName)
		name := padded[:len(padded)-len(after)]
		switch {
		case strings.HasPrefix(rest, "{{"):
			t.literal("{{")
			text = rest[2:]
		case name == "":
			t.literal("{")
			text = text[len(before)+1:]
		default:
			text, found = strings.CutPrefix(strings.TrimLeft(after, " "), "}}")
			if !found {
				return Template{}, i18n.Errorf(sayNotClosed, name)
			}
			t.parts = append(t.parts, part{name: name})
		}
	}
	return t, nil
}

func (t *Template) literal(text string) {
	if text != "" {
		t.parts = append(t.parts, part{text: text})
	}
}

func inName(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-' || r == '.'
}

// String returns the text as it was written.
func (t Template) String() string { return t.source }

// IsZero reports whether the text is empty.
func (t Template) IsZero() bool { return t.source == "" }

// Names lists the names in the text, each once, in order of first use.
func (t Template) Names() []string {
	var names []string
	seen := map[string]bool{"": true}
	for _, p := range t.parts {
		if !seen[p.name] {
			seen[p.name] = true
			names = append(names, p.name)
		}
	}
	return slices.Clip(names)
}

// Expand returns the text with each name's value in its place. It stops at
// lookup's first error.
func (t Template) Expand(lookup Lookup) (string, error) {
	var b strings.Builder
	for _, p := range t.parts {
		if p.name == "" {
			b.WriteString(p.text)
			continue
		}
		value, err := lookup(p.name)
		if err != nil {
			return "", fmt.Errorf("{{%s}}: %w", p.name, err)
		}
		b.WriteString(value)
	}
	return b.String(), nil
}

var sayNotClosed = i18n.Phrase{
	ZH: "{{%s 没有闭合：请写成 {{%[1]s}}；想写两个花括号本身，请用 {{{{",
	EN: "{{%s is not closed: write {{%[1]s}}, or {{{{ for two literal braces",
}
