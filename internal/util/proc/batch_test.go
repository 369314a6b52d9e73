package proc

import (
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"wegate/internal/util/i18n"
)

func TestIsBatch(t *testing.T) {
	for path, want := range map[string]bool{
		"a.cmd": true, "A.BAT": true, "a.cmd. .": true, "a.exe": false, "cmd": false, "a.cmd.exe": false,
	} {
		if isBatch(path) != want {
			t.Errorf("%q: want %v", path, want)
		}
	}
}

func TestBatchLine(t *testing.T) {
	for arg, want := range map[string]string{
		`日语`:                `日语`,
		`C:\notes\`:         `C:\notes\`,
		``:                  `""`,
		`A&echo>marker.txt`: `"A&echo>marker.txt"`,
		`--to=a,b`:          `"--to=a,b"`,
		"全角\u3000空格":        "\"全角\u3000空格\"",
		`a"&b`:              `"a""&b"`,
		`a\"b\`:             `"a\\""b\\"`,
		`%PATH%`:            `"%WEGATE_PERCENT%PATH%WEGATE_PERCENT%"`,
	} {
		want = `cmd.exe /d /e:on /v:off /s /c ""C:\R&D\a.cmd" ` + want + `"`
		if got, err := batchLine(`C:\R&D\a.cmd`, []string{arg}); got != want {
			t.Errorf("%q: got %s, %v; want %s", arg, got, err, want)
		}
	}
}

// cmd.exe turns quoting on or off at every quote, whatever stands before it.
func TestNoSyntaxOfCmdIsLeftOutsideQuotes(t *testing.T) {
	text := rapid.StringOf(rapid.RuneFrom([]rune("a\"\\&|<>^()!% \t,;=")))
	for seed := range 2000 {
		quoted := quoteForBatch(text.Example(seed))
		parts := strings.Split(quoted, `"`)
		for i := 0; i < len(parts); i += 2 {
			if len(parts)%2 == 0 || strings.Trim(parts[i], `a\`) != "" {
				t.Fatalf("%q became %s", text.Example(seed), quoted)
			}
		}
	}
}

func TestWhatCmdCannotDoIsRefused(t *testing.T) {
	_, lineBreak := batchLine("a.cmd", []string{"fine", "one\ntwo"})
	_, tooLong := batchLine("a.cmd", []string{strings.Repeat("😀", maxBatchLine/2)})
	for _, c := range []struct {
		err, kind error
		en, zh    string
	}{
		{lineBreak, ErrBatchArguments, "line break in argument 2", "带换行的参数（第 2 个）"},
		{tooLong, ErrBatchArguments, "over 8000 characters", "8000 个字符"},
		{checkFolderForCmd("a.cmd", `\\nas\notes`), ErrNetworkFolder, `network path \\nas\notes; map`, "盘符"},
		{checkFolderForCmd("a.cmd", "//nas/notes"), ErrNetworkFolder, "a.cmd needs cmd.exe", "盘符"},
	} {
		if !errors.Is(c.err, c.kind) || !strings.Contains(c.err.Error(), c.en) || !strings.Contains(i18n.Chinese.Explain(c.err), c.zh) {
			t.Errorf("got %v, want %q", c.err, c.en)
		}
	}
	if err := checkFolderForCmd("a.cmd", `Z:\notes`); err != nil {
		t.Errorf("a mapped drive: %v", err)
	}
}
