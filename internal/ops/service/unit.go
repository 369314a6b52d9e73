package service

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"wegate/internal/util/i18n"
)

const unitLayout = `# Written by "wegate service install", which replaces it. Keep your own
# settings in a drop-in: systemctl --user edit wegate
[Unit]
Description=wegate, the gateway from WeChat and WeCom to your agents
StartLimitIntervalSec=0

[Service]
ExecStart=%s
%sRestart=on-failure
RestartSec=%.0f
# Only wegate is asked to stop, so that agents can finish their turns.
KillMode=mixed
TimeoutStopSec=%.0f
# An agent that runs out of memory must not take the gateway with it.
OOMPolicy=continue

[Install]
WantedBy=default.target
`

func writeUnit(d Definition) ([]byte, error) {
	if strings.ContainsAny(d.Program, `"'\`) {
		return nil, i18n.Errorf(sayUnfitPath, d.Program)
	}
	words := []string{unitQuote(d.Program)}
	for _, arg := range d.command()[1:] { // only in arguments does $ start a variable
		words = append(words, unitQuote(strings.ReplaceAll(arg, "$", "$$")))
	}
	var env strings.Builder
	for _, entry := range d.Env {
		fmt.Fprintf(&env, "Environment=%s\n", unitQuote(entry))
	}
	return fmt.Appendf(nil, unitLayout, strings.Join(words, " "), &env, restartPause.Seconds(), stopTimeout.Seconds()), nil
}

func unitQuote(word string) string {
	word = strings.ReplaceAll(word, "%", "%%")
	if !strings.ContainsAny(word, `"'\;`) && !strings.ContainsFunc(word, unicode.IsSpace) {
		return word
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(word) + `"`
}

// readUnit reads a unit's ExecStart and Environment lines. Of systemd's
// specifiers it knows only %h, the user's home.
func readUnit(text, userHome string) (d Definition, err error) {
	specifiers := strings.NewReplacer("%%", "%", "%h", userHome)
	continued := ""
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "#") || strings.HasPrefix(line, ";") {
			continue
		}
		if rest, ok := strings.CutSuffix(line, `\`); ok {
			continued += rest + " "
			continue
		}
		key, value, _ := strings.Cut(continued+line, "=")
		key, continued = strings.TrimSpace(key), ""
		if key != "ExecStart" && key != "Environment" {
			continue
		}
		words, err := unitWords(value)
		if err != nil {
			return Definition{}, fmt.Errorf("%s: %w", key, err)
		}
		for i, word := range words {
			words[i] = specifiers.Replace(word)
		}
		switch {
		case key == "ExecStart":
			d.Program = append(words, "")[0]
		case len(words) == 0: // an empty line resets the list
			d.Env = nil
		default:
			d.Env = append(d.Env, words...)
		}
	}
	return d, nil
}

// unitWords splits a value at spaces, and undoes its quotes and C escapes.
func unitWords(text string) (words []string, err error) {
	for text = strings.TrimLeft(text, " \t"); text != ""; text = strings.TrimLeft(text, " \t") {
		var word []byte
		var quote byte
		for text != "" && (quote != 0 || text[0] != ' ' && text[0] != '\t') {
			c, rest := text[0], text[1:]
			switch {
			case c == '\\':
				if word, rest, err = appendEscape(word, text); err != nil {
					return nil, err
				}
			case quote != 0 && c == quote:
				quote = 0
			case quote == 0 && (c == '"' || c == '\''):
				quote = c
			default:
				word = append(word, c)
			}
			text = rest
		}
		if quote != 0 {
			return nil, i18n.Errorf(sayOpenQuote)
		}
		words = append(words, string(word))
	}
	return words, nil
}

// appendEscape appends what the escape at the start of text stands for.
func appendEscape(word []byte, text string) (longer []byte, rest string, err error) {
	if len(text) > 1 && (text[1] == '"' || text[1] == '\'') {
		return append(word, text[1]), text[2:], nil
	}
	r, multibyte, rest, err := strconv.UnquoteChar(text, 0)
	switch {
	case err != nil:
		return nil, "", i18n.Errorf(sayBadEscape)
	case multibyte:
		return utf8.AppendRune(word, r), rest, nil
	}
	return append(word, byte(r&0xff)), rest, nil
}

var (
	sayUnfitPath = i18n.Phrase{
		ZH: "systemd 不能运行路径里有引号或反斜杠的程序：请把 %s 移到别处，再从那里安装",
		EN: "systemd runs no program whose path has a quote or a backslash: move %s, and install from there",
	}
	sayOpenQuote = i18n.Phrase{ZH: "有引号没有闭合", EN: "a quote is not closed"}
	sayBadEscape = i18n.Phrase{ZH: "反斜杠后面不是已知的转义", EN: "a backslash starts no known escape"}
)
