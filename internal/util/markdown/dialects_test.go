package markdown

import (
	"slices"
	"strings"
	"testing"
)

func wantRewrites(t *testing.T, rewrite func(string) string, changed map[string]string, kept ...string) {
	t.Helper()
	for _, text := range kept {
		changed[text] = text
	}
	for text, want := range changed {
		if got := rewrite(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestForWeChat(t *testing.T) {
	wantRewrites(t, ForWeChat, map[string]string{
		"用量<50mg，每天两次":                  "用量＜50mg，每天两次",
		"📝 新建 q3_sales_report.md。":      "📝 新建 `q3_sales_report.md`。",
		"See docs/a_b.md, __init__.py.": "See `docs/a_b.md`, `__init__.py`.",
		"销售_报表.md":                      "销售`_`报表.md",
		`q3\_sales`:                     "`q3_sales`",
		"- [ ] 买牛奶\n  - [x] 付款":         "- ☐ 买牛奶\n  - ☑ 付款",
		"这是==重点==，==还有==":               "这是**重点**，**还有**",
		"这是*重点*和 _要点_ ，***很***要紧":       "这是重点和 要点 ，**很**要紧",
		"##### 小标题":                     "小标题",
		"<https://example.com/a_b>":     "https://example.com/a_b",
	},
		"**粗体** and *italics*", "2*3*4, x==1 and y==2", "`a<b_c`", "```sh\nwc <a_b *中*\n```", "[a](https://example.com/a_b_c)", "* 第一\n* 第二")
}

func TestPlain(t *testing.T) {
	wantRewrites(t, Plain, map[string]string{
		"## 结论\n\n**销售额**是 *12* 万，~~不是 13~~，***真的***":  "结论\n\n销售额是 12 万，不是 13，真的",
		"- a\n  * b\n- [x] c\n\n---\n\n> 引用":           "• a\n  • b\n☑ c\n\n———\n\n｜引用",
		"| 月 | 额 |\n|---|--:|\n| 1 | 2 |":              "月 | 额\n1 | 2",
		"Run:\n```sh\nrm *.tmp *.bak # **x**\n```\nOK": "Run:\nrm *.tmp *.bak # **x**\nOK",
		"**`a*b*`** 和[文档](https://example.com/a_b)":    "a*b* 和文档 (https://example.com/a_b)",
	},
		"q3_sales_report.md, __init__.py", "2*3*4 < 5 * 6", "1. 第一\n2. 第二", "#notes 买牛奶")
}

func TestCommentsAreLeftOut(t *testing.T) {
	wantRewrites(t, withoutComments, map[string]string{
		"甲%%私下%%乙":             "甲乙",
		"甲\n%%\n两行 `a`\n%%\n乙": "甲\n乙",
	}, "`%%a%%`", "50%% to 60%%", "one %% only")
}

func TestCutMedia(t *testing.T) {
	const code = "```\nMEDIA:in-code.png\n```"
	rest, paths := CutMedia("图在这里。\nMEDIA:/p/a b.png\n`MEDIA:c.pdf`\n[[audio_as_voice]]\nMEDIA: \"d.mp3\"\r\nMEDIA:https://example.com/e.png\n" + code)
	if want := "图在这里。\nhttps://example.com/e.png\n" + code; rest != want || !slices.Equal(paths, []string{"/p/a b.png", "c.pdf", "d.mp3"}) {
		t.Errorf("got %q and %q", rest, paths)
	}
}

func FuzzDialects(f *testing.F) {
	f.Add("# a\n`b` \x011\x02 *中* %%c%%\nMEDIA:[d](e)\n```\nf")
	f.Fuzz(func(t *testing.T, text string) {
		CutMedia(withoutComments(text))
		if both := ForWeChat(text) + Plain(text); strings.Contains(both, maskOpen) {
			t.Errorf("a placeholder is left in %q", both)
		}
	})
}
