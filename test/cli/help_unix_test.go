//go:build unix

package cli

import (
	"regexp"
	"strings"
	"testing"

	"wegate/internal/testkit/rig"
)

var (
	chinese = regexp.MustCompile(`\p{Han}`)
	// englishProse is a small English word and the word after it.
	englishProse = regexp.MustCompile(`(?i)\b(the|a|an|is|of|and|to|for|with|default)\s+[a-z"]+`)
	// listedCommand is a row under the heading of the commands.
	listedCommand = regexp.MustCompile(`(?m)^  (\S+)  `)
)

// sections cuts Chinese help at its headings. The text above the first is under "".
func sections(help string) map[string]string {
	found, heading := map[string]string{}, ""
	for line := range strings.Lines(help) {
		if title, isHeading := strings.CutSuffix(line, "：\n"); isHeading && len([]rune(title)) == 2 {
			heading = title
		} else {
			found[heading] += line
		}
	}
	return found
}

func TestEveryCommandHasChineseHelpAndAnExample(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	seen := 0
	for queue := [][]string{{}}; len(queue) > 0; queue = queue[1:] {
		path := queue[0]
		name := strings.Join(append([]string{"wegate"}, path...), " ")
		help, _ := r.OnTerminal(append(path, "--help")...)
		parts := sections(help)
		seen++
		if !strings.Contains(parts["示例"], name) {
			t.Errorf("%s has no example:\n%s", name, help)
		}
		if parts[""] == "" || parts["选项"] == "" {
			t.Errorf("%s lacks a description or flags:\n%s", name, help)
		}
		for line := range strings.Lines(parts[""] + parts["命令"] + parts["选项"]) {
			if strings.TrimSpace(line) != "" && !chinese.MatchString(line) || englishProse.MatchString(line) {
				t.Errorf("%s: not in Chinese: %s", name, line)
			}
		}
		for _, row := range listedCommand.FindAllStringSubmatch(parts["命令"], -1) {
			queue = append(queue, append(path[:len(path):len(path)], row[1]))
		}
	}
	if seen < 40 {
		t.Errorf("only %d commands were found", seen)
	}
}

func TestHelpIsEnglishInAPipeAndByTheConfig(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	piped := r.Run("turns", "--help")
	rig.Contains(t, piped, "List what really happened", "Usage:", "Examples:", "(default 50)")

	r.Write(".wegate/config.toml", "language = \"en\"\nthis is broken\n")
	if screen, _ := r.OnTerminal("turns", "--help"); screen != piped {
		t.Errorf("the terminal shows\n%s\nand the pipe\n%s", screen, piped)
	}
}

func TestMisuse(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	for _, c := range []struct{ command, terminal, pipe string }{
		{"stauts", "你要找的也许是：start, status", `unknown command "stauts" for "wegate"`},
		{"jobs rnu", "没有 \"rnu\" 这条命令：`wegate jobs --help`", `unknown command "rnu" for "wegate jobs"`},
		{"turns show", "收到了 0 个。\n\n用法：\n  wegate turns show ID\n\n示例：\n  wegate turns show 12", "accepts 1 arg(s), received 0"},
		{"turns --limt 3", "没有 --limt 这个选项（见 `wegate turns --help`", "unknown flag: --limt (see `wegate turns --help`"},
		{"turns -x", "没有 -x 这个选项", "unknown shorthand flag: 'x' in -x"},
		{"turns --limit", "选项 --limit 后面需要一个值", "flag needs an argument: --limit"},
		{"turns -n 三", `选项 --limit 的值不能是 "三"`, `invalid argument "三" for "-n, --limit" flag`},
	} {
		screen, code := r.OnTerminal(strings.Fields(c.command)...)
		rig.Contains(t, screen, c.terminal)
		_, piped, pipedCode := r.Try(strings.Fields(c.command)...)
		rig.Contains(t, piped, c.pipe)
		if code != 1 || pipedCode != 1 {
			t.Errorf("%s exits with %d, and in a pipe with %d", c.command, code, pipedCode)
		}
	}
}
