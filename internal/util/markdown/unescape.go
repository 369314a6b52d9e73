package markdown

import "strings"

// Unescape drops the backslashes that keep Obsidian from acting on a character,
// as in \$12 and \#topic, which a chat would show. Code is left as it is, and so
// are the escapes that a chat's own Markdown needs.
func Unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	l := parse(text)
	var b strings.Builder
	for _, ln := range l.lines {
		for i := ln.start; i < ln.end; i++ {
			if text[i] == '\\' && i+1 < ln.end && !ln.role.isCode() {
				if sp, inSpan := l.spanAround(i); !inSpan || sp.kind != codeSpan {
					if !strings.ContainsRune(`$#[]<>=%!\`, rune(text[i+1])) {
						b.WriteByte('\\')
					}
					i++
				}
			}
			b.WriteByte(text[i])
		}
		b.WriteByte('\n')
	}
	return strings.TrimSuffix(b.String(), "\n")
}
