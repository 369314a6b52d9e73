package config

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/BurntSushi/toml"
)

const windowsPathHint = `a backslash in double quotes starts an escape: put a Windows path in single quotes, as in 'C:\Users\me\notes', or write it with /`

// parseTOML returns the values of a file and their positions.
func parseTOML(path, text string) (map[string]any, *node, error) {
	root, tooDeep := outline(text)
	if tooDeep > 0 {
		return nil, nil, errorAt(path, tooDeep, "nested more than %d deep: look for a bracket that is not closed", maxDepth)
	}
	var values map[string]any
	if _, err := toml.Decode(text, &values); err != nil {
		pe, _ := errors.AsType[toml.ParseError](err)
		return nil, nil, syntaxError(path, text, pe)
	}
	return values, root, nil
}

// syntaxError explains what the TOML library refused. Its regexps are compiled
// on each call, so that a good config never pays for them.
func syntaxError(path, text string, pe toml.ParseError) error {
	lines := strings.Split(text, "\n")
	n := min(max(pe.Position.Line, 1), len(lines))
	if n > 1 && strings.TrimSpace(lines[n-1]) == "" {
		n-- // the library names the line after one that ends too early
	}
	line, message := lines[n-1], pe.Message
	shown := maskLine(line, pe.LastKey)
	if shown != line {
		message = regexp.MustCompile(`"[^"]{2,}"|'[^' ]{3,}'|\w*\d\w{5,}`).ReplaceAllString(message, "…")
	}
	code := regexp.MustCompile(`"(\\.|[^"\\])*"|'[^']*'|#.*`).ReplaceAllString(line, "")
	switch {
	case regexp.MustCompile(`"([A-Za-z]:|~|\.\.?|\$\{\w+\})\\[^\\]|"\\\\\w`).MatchString(line):
		message = windowsPathHint
	case fullWidthHint(code) != "":
		message = fullWidthHint(code)
	case strings.Contains(pe.Message, "escape") || strings.Contains(pe.Message, "hexadecimal"):
		message = `a backslash in double quotes starts an escape: put a pattern or a Windows path in single quotes, as in '\d+'`
	case regexp.MustCompile(`^\s*\[[^"']*\p{Han}|^[^="'#]*\p{Han}[^="']*=`).MatchString(code):
		message = `a name that is not plain ASCII needs quotes, as in [projects."日语"]`
	case strings.Contains(pe.Message, "already"):
		message += " Remove or rename one of the two."
	default:
		message += `; write key = "text", with text in quotes and lists in [brackets]`
	}
	return errorAt(path, n, "%s\n  %d | %s", message, n, clip(shown, 200))
}

// fullWidthHint names the first mark in s that a Chinese keyboard or a word
// processor puts in place of an ASCII one. It is empty if there is none.
func fullWidthHint(s string) string {
	for _, r := range s {
		if r == '\u3000' || r == '\u00a0' {
			return fmt.Sprintf("a full-width or non-breaking space (%U): type an ordinary space instead", r)
		}
		if ascii := halfWidth(r); ascii != r {
			return fmt.Sprintf("full-width %c: switch to English input and type %c instead", r, ascii)
		}
	}
	return ""
}

func halfWidth(r rune) rune {
	switch r {
	case '“', '”', '「', '」':
		return '"'
	case '‘', '’':
		return '\''
	case '、':
		return ','
	case '。':
		return '.'
	case '【':
		return '['
	case '】':
		return ']'
	}
	if r >= '！' && r <= '～' {
		return r - '！' + '!'
	}
	return r
}

// maskLine hides what may be a secret in a line that could not be parsed, and
// leaves its punctuation, where the mistake is.
func maskLine(line, key string) string {
	name := regexp.MustCompile(`^\s*(\[.*\]\s*$|[\w.-]+\s*[=＝:：])`).FindString(line)
	if strings.HasSuffix(strings.TrimSpace(name), "]") && !strings.Contains(name, ",") {
		return line
	}
	context := strings.ToLower(key + " " + line)
	context = strings.ReplaceAll(context, "keyword", "")
	secret := secretName(context) || regexp.MustCompile(`\b(clients|env|headers|url)\b`).MatchString(context)
	word := regexp.MustCompile(`\$\{\w+\}|[\w+=-]*\w[\w+=-]*`)
	if secret {
		word = regexp.MustCompile(`\$\{\w+\}|[^\s"'“”‘’,，、=＝{}\[\]]+`)
	}
	if strings.HasSuffix(strings.TrimSpace(name), "]") {
		name = ""
	}
	return name + word.ReplaceAllStringFunc(line[len(name):], func(w string) string {
		if strings.HasPrefix(w, "${") && strings.HasSuffix(w, "}") || !secret && len(w) < 16 {
			return w
		}
		return "***"
	})
}

func clip(s string, runes int) string {
	if utf8.RuneCountInString(s) <= runes {
		return s
	}
	return string([]rune(s)[:runes]) + "…"
}
