package config

import (
	"strings"

	"wegate/internal/util/i18n"
)

// maxValueBytes bounds a value once its variables are filled in.
const maxValueBytes = 64 << 10

// variable is one definition in .env.
type variable struct {
	value      string
	line       int
	start, end int // the value's text, with its quotes
}

// parseDotenv reads NAME=value lines. Only ${NAME} refers to another variable:
// a bare $ is kept, since keys and passwords have them.
func parseDotenv(path, text string, env Env) (map[string]variable, error) {
	vars := map[string]variable{}
	lookup := func(name string) string {
		if value := env.Get(name); value != "" {
			return value
		}
		return vars[name].value
	}
	for pos, line := 0, 1; pos < len(text); line++ {
		row, _, _ := strings.Cut(text[pos:], "\n")
		if bare := strings.TrimSpace(row); bare == "" || bare[0] == '#' {
			pos += len(row) + 1
			continue
		}
		left, right, found := strings.Cut(row, "=")
		name := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(left), "export "))
		if !found || !isVarName(name) {
			if hint := fullWidthHint(left); !hint.IsZero() {
				return nil, errorAt(path, line, hint)
			}
			return nil, errorAt(path, line, sayNotAssignment.With())
		}
		start := pos + len(row) - len(strings.TrimLeft(right, " \t"))
		value, size, err := dotenvValue(text[start:], text[start-1] != '=', lookup)
		if err != nil {
			return nil, errorAt(path, line, sayOfVariable.With(name, err))
		}
		v := variable{value, line, start, start + size}
		rest, _, _ := strings.Cut(text[v.end:], "\n")
		if bare := strings.TrimSpace(rest); bare != "" && bare[0] != '#' {
			return nil, errorAt(path, line, sayOfVariable.With(name, sayAfterQuote.With()))
		}
		vars[name] = v
		line += strings.Count(text[start:v.end], "\n")
		pos = v.end + len(rest) + 1
	}
	return vars, nil
}

// dotenvValue reads the value with which text starts, and returns its size there.
func dotenvValue(text string, afterSpace bool, lookup func(string) string) (value string, size int, err error) {
	switch {
	case strings.HasPrefix(text, "'"):
		value, _, closed := strings.Cut(text[1:], "'")
		if !closed {
			return "", 0, i18n.Errorf(sayOpenSingleQuote)
		}
		return value, len(value) + 2, nil
	case strings.HasPrefix(text, `"`):
		value, size, err = doubleQuoted(text)
	case strings.HasPrefix(text, "#") && afterSpace:
	case strings.IndexAny(text[:min(len(text), 3)], "“”‘’＂") == 0:
		err = fullWidthHint(text[:3]).Err()
	default:
		value, _, _ = strings.Cut(text, "\n")
		value, _, _ = strings.Cut(value, " #")
		value, _, _ = strings.Cut(value, "\t#")
		size = len(strings.TrimRight(value, " \t"))
		value = strings.TrimSpace(value)
	}
	if err != nil {
		return "", 0, err
	}
	value, err = expandVars(value, lookup)
	return value, size, err
}

func doubleQuoted(text string) (value string, size int, err error) {
	// In "C:\notes" nobody means a newline.
	isPath := len(text) > 4 && text[2:4] == `:\` && text[4] != '\\'
	var b strings.Builder
	for i := 1; i < len(text); i++ {
		c := text[i]
		if c == '"' {
			return b.String(), i + 1, nil
		}
		if c == '\\' && !isPath && i+1 < len(text) {
			if j := strings.IndexByte(`"\nr:`, text[i+1]); j >= 0 {
				c = "\"\\\n\r:"[j]
				i++
			}
		}
		b.WriteByte(c)
	}
	return "", 0, i18n.Errorf(sayOpenDoubleQuote)
}

// quoteDotenv writes a value so that parseDotenv reads exactly it.
func quoteDotenv(value string) string {
	if !strings.ContainsAny(value, "'\n\r") {
		return "'" + value + "'"
	}
	escaped := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "${", "$${").Replace(value)
	if strings.HasPrefix(escaped[1:], `:\`) { // it would be read as a Windows path
		escaped = escaped[:1] + `\` + escaped[1:]
	}
	return `"` + escaped + `"`
}

// expandVars replaces each ${NAME}. $${ stands for a literal ${.
func expandVars(s string, lookup func(name string) string) (string, error) {
	var b strings.Builder
	for {
		before, rest, found := strings.Cut(s, "${")
		b.WriteString(before)
		if b.Len() > maxValueBytes {
			return "", i18n.Errorf(sayValueTooLong, maxValueBytes>>10)
		}
		if !found {
			return b.String(), nil
		}
		if strings.HasSuffix(before, "$") {
			b.WriteByte('{')
			s = rest
			continue
		}
		name, after, closed := strings.Cut(rest, "}")
		if !closed || !isVarName(name) {
			return "", i18n.Errorf(sayBadReference)
		}
		value := lookup(name)
		if value == "" {
			return "", i18n.Errorf(sayUnset, name)
		}
		b.WriteString(value)
		s = after
	}
}

func isVarName(s string) bool {
	return s != "" && (s[0] < '0' || s[0] > '9') && !strings.ContainsFunc(s, func(r rune) bool { return !isWordRune(r) })
}

func isWordRune(r rune) bool {
	return r == '_' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'
}
