package approval

import (
	"strings"
	"testing"

	"wegate/internal/agent"
	"wegate/internal/util/i18n"
)

func TestRead(t *testing.T) {
	for want, texts := range map[Verdict][]string{
		Yes:      {"好", "确认", "嗯", "嗯嗯", "好的好的", "可以，继续", "👌", "👌🏻", "[OK]", "Ｙ", "OK!", "yes", "Go ahead.", " 行。", "好滴", "好的，谢谢", "就这么办"},
		YesToAll: {"都行", "全部允许", "好，都可以", "yes all"},
		No:       {"不要", "不行！", "算了", "n", "No.", "不用了，谢谢"},
		Unclear:  {"", "好像不对", "嗯？", "可以吗", "好了", "不太行", "好，但是别删", "都不行", "是不是", "1", "谢谢"},
	} {
		for _, text := range texts {
			if got := Read(text); got != want {
				t.Errorf("Read(%q) = %d, want %d", text, got, want)
			}
		}
	}
}

func TestNumbersChooseOptions(t *testing.T) {
	q := agent.Question{Options: []agent.Option{{Label: "甲"}, {Label: "乙"}, {Label: "丙"}}}
	for words, want := range map[string]string{"2": "乙", "２。": "乙", "1，3": "甲, 丙", "1和2": "甲, 乙", "4": "4", "1.2": "1.2", "2 但要快": "2 但要快"} {
		if got := chosen(q, words); got != want {
			t.Errorf("%q chose %q, want %q", words, got, want)
		}
	}
}

func TestARequestShowsTheReasonAndTheAddress(t *testing.T) {
	for want, c := range map[string]agent.ToolCall{
		"```\nIts reason: Build the site":      {Kind: agent.Execute, Command: "make", Arguments: `{"description":"Build\nthe site"}`},
		"WebFetch\nhttps://example.com/a\n```": {Kind: agent.Fetch, Name: "WebFetch", Arguments: `{"url":"https://example.com/a"}`},
		"WebSearch\n东京 天气\n```":                {Kind: agent.Fetch, Name: "WebSearch", Arguments: `{"query":"东京 天气"}`},
	} {
		if got := Describe(i18n.English, c); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
}
