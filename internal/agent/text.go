package agent

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Text lays the prompt out as one text: BriefingDelta, Header, then the words. Words
// that call a command or skill come first instead, since agents look for
// /name only at the very start. Mentions are escaped in all but Trusted words.
func (p Prompt) Text() string {
	words := p.Words()
	if !p.Trusted {
		words = EscapeMentions(words)
	}
	if CommandName(words) != "" {
		return Paragraphs(words, escapeOutsideMentions(p.BriefingDelta), EscapeMentions(p.Header))
	}
	return Paragraphs(escapeOutsideMentions(p.BriefingDelta), EscapeMentions(p.Header), words)
}

// CommandName returns the name in words that begin with /name, as opposed to a
// path. For other words it returns "".
func CommandName(words string) string {
	rest, ok := strings.CutPrefix(words, "/")
	name := rest[:fieldEnd(rest)]
	if !ok || !startsName(name) || strings.Contains(name, "/") {
		return ""
	}
	return name
}

// EscapeMentions turns the @ of every @path into a full-width ＠. Several agents put the
// file behind an @path into the prompt without asking, wherever the file is.
//
// An @ inside a name stays, as in mei@example.com or /notes/icon@2x.png, unless
// what follows could lead out of the project. So does an @ that ends a word.
func EscapeMentions(text string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	var b strings.Builder
	b.Grow(len(text) + 16)
	for text != "" {
		end := fieldEnd(text)
		escapeField(&b, text[:end])
		_, space := utf8.DecodeRuneInString(text[end:])
		b.WriteString(text[end : end+space])
		text = text[end+space:]
	}
	return b.String()
}

// escapeOutsideMentions is EscapeMentions for the project's own rules, in which @scope/pkg or
// @pytest.mark must stay as it is. It escapes only what could leave the project.
func escapeOutsideMentions(text string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	return mention().ReplaceAllStringFunc(text, func(m string) string {
		path := strings.TrimLeft(m, `@"'`)
		onDrive := len(path) > 1 && path[1] == ':'
		if onDrive || strings.IndexAny(path, `/\~`) == 0 || strings.Contains(path, "..") || strings.HasSuffix(path, `\`) {
			return "＠" + m[1:]
		}
		return m
	})
}

var mention = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`@[^\s@]+`) })

// escapeField escapes a run of text that has no white space.
func escapeField(b *strings.Builder, field string) {
	// A final backslash escapes the space, so the path goes on in the next field.
	climbs := strings.Contains(field, "../") || strings.Contains(field, `..\`) || strings.HasSuffix(field, `\`)
	for {
		before, after, found := strings.Cut(field, "@")
		b.WriteString(before)
		if !found {
			return
		}
		onDrive := len(after) > 1 && after[1] == ':'
		if after == "" || endsName(before) && startsName(after) && !climbs && !onDrive {
			b.WriteByte('@')
		} else {
			b.WriteRune('＠')
		}
		field = after
	}
}

// fieldEnd returns the index of the first space that every agent takes for one.
func fieldEnd(s string) int {
	if i := strings.IndexAny(s, " \t\r\n"); i >= 0 {
		return i
	}
	return len(s)
}

func startsName(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return inName(r)
}

func endsName(s string) bool {
	r, _ := utf8.DecodeLastRuneInString(s)
	return inName(r) || r == '/'
}

func inName(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }
