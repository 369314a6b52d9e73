package config

import (
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/BurntSushi/toml"

	"wegate/internal/util/i18n"
)

// parseTOML returns the values of a file and their positions.
func parseTOML(path, text string) (map[string]any, *node, error) {
	root, tooDeep := outline(text)
	if tooDeep > 0 {
		return nil, nil, errorAt(path, tooDeep, sayTooDeep.With(maxDepth))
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
	unclosedTable := n > 1 && strings.Contains(pe.Message, "table name") && strings.Contains(pe.Message, `'\n'`)
	if n > 1 && strings.TrimSpace(lines[n-1]) == "" || unclosedTable {
		n-- // the library names the line after one that ends too early
	}
	line, message := lines[n-1], pe.Message
	shown := maskLine(line, pe.LastKey)
	if shown != line {
		message = regexp.MustCompile(`"[^"]{2,}"|'[^' ]{3,}'|\w*\d\w{5,}`).ReplaceAllString(message, "…")
	}
	code := regexp.MustCompile(`"(\\.|[^"\\])*"|'[^']*'|#.*`).ReplaceAllString(line, "")
	cause := i18n.Either(syntaxFaultInChinese(pe.Message), message)
	explained := sayBadSyntax.With(cause)
	switch hint := fullWidthHint(code); {
	case regexp.MustCompile(`"([A-Za-z]:|~|\.\.?|\$\{\w+\})\\[^\\]|"\\\\\w`).MatchString(line):
		explained = sayWindowsPath.With()
	case !hint.IsZero():
		explained = hint
	case strings.Contains(pe.Message, "escape") || strings.Contains(pe.Message, "hexadecimal"):
		explained = sayBadEscape.With()
	case regexp.MustCompile(`^\s*\[[^"']*\p{Han}|^[^="'#]*\p{Han}[^="']*=`).MatchString(code):
		explained = sayQuoteName.With()
	case regexp.MustCompile(`=\s*(True|TRUE|False|FALSE)\s*$`).MatchString(code):
		explained = sayLowerCaseBool.With()
	case regexp.MustCompile(`(^|\s)//`).MatchString(code):
		explained = sayCommentMark.With()
	case strings.Contains(pe.Message, "table name"):
		explained = sayBadTable.With(cause)
	case strings.Contains(pe.Message, "already"):
		explained = sayDefinedTwice.With(cause)
	}
	return errorAt(path, n, sayWithLine.With(explained, n, clip(shown, 200)))
}

// syntaxFaultInChinese stands for a message of the TOML library, whose errors
// have no kinds.
func syntaxFaultInChinese(message string) string {
	for _, fault := range []struct{ fragment, chinese string }{
		{"already", "同一个键或表出现了两次"},
		{"cannot contain newlines", "引号没有闭合"},
		{"array terminator", "列表里少了逗号，或者少了结尾的 ]"},
		{"inline table", "花括号里少了逗号，或者少了结尾的 }"},
		{"table name", "表名的方括号不完整"},
		{"expected value", "等号后面不是合法的值"},
		{"'='", "键名后面少了等号"},
		{"top-level item", "这一行的末尾有多余的内容"},
		{"unexpected EOF", "文件已经结束，但引号或括号还没有闭合"},
	} {
		if strings.Contains(message, fault.fragment) {
			return fault.chinese
		}
	}
	return "这一行不符合 TOML 语法"
}

// fullWidthHint names the first mark in s that a Chinese keyboard or a word
// processor puts in place of an ASCII one. It is zero if there is none.
func fullWidthHint(s string) i18n.Text {
	for _, r := range s {
		if r == '\u3000' || r == '\u00a0' {
			return sayFullWidthSpace.With(r)
		}
		if ascii := halfWidth(r); ascii != r {
			return sayFullWidthMark.With(r, ascii)
		}
	}
	return i18n.Text{}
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
