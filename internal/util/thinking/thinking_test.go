package thinking

import (
	"strings"
	"testing"
)

func TestEachVendorsMarksAreLeftOut(t *testing.T) {
	for _, p := range pairs {
		for _, text := range []string{p.open + "\n先想 `一想\n" + p.close + "\n\n答案", strings.ToUpper(p.open+"hm"+p.close) + "答案"} {
			if got := Strip(text); got != "答案" {
				t.Errorf("Strip(%q) = %q", text, got)
			}
		}
	}
}

func TestStrip(t *testing.T) {
	for text, want := range map[string]string{
		"no opening mark</think>\n\n答案":              "答案",
		"One.\n<think>a</think>Two.<think>b</think>": "One.\nTwo.",
		"<think>a</think>\n<answer>\n答案\n</answer>":  "答案",
		"Start.\n<think>never closed":                "Start.\n",
	} {
		if got := Strip(text); got != want {
			t.Errorf("Strip(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestTalkOfTheMarksIsKept(t *testing.T) {
	for _, text := range []string{
		"Use `<think>` and `</think>`.",
		"```xml\n<think>a</think>\n```",
		"模型会输出 <think> 标签。",
		"It ends with </think> as a rule.",
		"用量<50mg [link](a)",
	} {
		if got := Strip(text); got != text {
			t.Errorf("Strip(%q) = %q", text, got)
		}
	}
}

func TestNoDraftShowsThinking(t *testing.T) {
	const text = "<think>secret</think>Answer"
	for n := range len(text) + 1 {
		if draft := StripDraft(text[:n]); !strings.HasPrefix("Answer", draft) {
			t.Errorf("after %q the draft is %q", text[:n], draft)
		}
	}
}

func FuzzStrip(f *testing.F) {
	f.Add("a<think>b</think>`c`</think>```")
	f.Fuzz(func(t *testing.T, text string) {
		if got := StripDraft(text); len(got) > len(text) {
			t.Errorf("%q grew to %q", text, got)
		}
	})
}
