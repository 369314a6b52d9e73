package agent

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Text lays the prompt out as one text: News, Header, then the words. Words
// that call a command or skill come first instead, since agents look for
// /name only at the very start. All but Trusted words and the rules are defused.
func (p Prompt) Text() string {
	words := p.Words()
	if !p.Trusted {
		words = EscapeMentions(words)
	}
	if callsCommand(words) {
		return Paragraphs(words, defuseLeaving(p.BriefingDelta), EscapeMentions(p.Header))
	}
	return Paragraphs(defuseLeaving(p.BriefingDelta), EscapeMentions(p.Header), words)
}

// callsCommand reports whether words begin with /name, as opposed to a path.
func callsCommand(words string) bool {
	rest, ok := strings.CutPrefix(words, "/")
	name := rest[:fieldEnd(rest)]
	return ok && startsName(name) && !strings.Contains(name, "/")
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
		defuseField(&b, text[:end])
		_, space := utf8.DecodeRuneInString(text[end:])
		b.WriteString(text[end : end+space])
		text = text[end+space:]
	}
	return b.String()
}

// defuseLeaving is Defuse for the project's own rules, in which @scope/pkg or
// @pytest.mark must stay as it is. It defuses only what could leave the project.
func defuseLeaving(text string) string {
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

// defuseField defuses a run of text that has no white space.
func defuseField(b *strings.Builder, field string) {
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
