package source

import (
	"cmp"
	"strings"
	"unicode"
)

// maxValueBytes bounds a value once its variables are filled in.
const maxValueBytes = 64 << 10

// parseDotenv reads NAME=value lines, and returns the numbers of those that it
// cannot. Unlike wegate's own .env, this one is not ours to refuse.
func parseDotenv(text string, outer func(name string) string) (vars map[string]string, bad []int) {
	vars = map[string]string{}
	lookup := func(name string) string { return cmp.Or(vars[name], outer(name)) }
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		name, rest, found := strings.Cut(strings.TrimPrefix(line, "export "), "=")
		value, ok := dotenvValue(rest)
		name = strings.TrimSpace(name)
		if !found || !ok || !isVarName(name) {
			bad = append(bad, i+1)
			continue
		}
		vars[name] = expandVars(value, lookup)
	}
	return vars, bad
}

func dotenvValue(text string) (value string, ok bool) {
	bare := strings.TrimLeftFunc(text, unicode.IsSpace)
	for _, quotes := range [][2]string{{`"`, `"`}, {"'", "'"}, {"“", "”"}, {"‘", "’"}} {
		if inside, quoted := strings.CutPrefix(bare, quotes[0]); quoted {
			return unquote(inside, quotes[1])
		}
	}
	value, _, _ = strings.Cut(text, " #")
	value, _, _ = strings.Cut(value, "\t#")
	return strings.TrimSpace(value), true
}

// unquote reads up to the closing quote. Any other backslash stays, as in "C:\notes".
func unquote(text, closing string) (value string, closed bool) {
	var b strings.Builder
	for i := 0; i < len(text); i++ {
		if strings.HasPrefix(text[i:], closing) {
			return strings.TrimSpace(b.String()), true
		}
		if strings.HasPrefix(text[i:], `\\`) || strings.HasPrefix(text[i:], `\`+closing) {
			i++
		}
		b.WriteByte(text[i])
	}
	return "", false
}

// expandVars fills in ${NAME}, ${env:NAME} and ${NAME:-default}. One that is
// not set stays as it is.
func expandVars(text string, lookup func(name string) string) string {
	var b strings.Builder
	for b.Len() <= maxValueBytes {
		before, rest, opened := strings.Cut(text, "${")
		inside, after, closed := strings.Cut(rest, "}")
		if !opened || !closed {
			return b.String() + text
		}
		name, fallback, _ := strings.Cut(strings.TrimPrefix(inside, "env:"), ":-")
		b.WriteString(before + cmp.Or(lookup(name), fallback, "${"+inside+"}"))
		text = after
	}
	return ""
}

func isVarName(name string) bool {
	odd := func(r rune) bool {
		return r > unicode.MaxASCII || r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}
	return name != "" && !unicode.IsDigit(rune(name[0])) && !strings.ContainsFunc(name, odd)
}
