package turn

import (
	"strings"
	"testing"
)

func TestLeadIns(t *testing.T) {
	for want, texts := range map[bool][]string{
		true: {
			"找到了，现在改配置。", "为了确认原因，我先看看日志。", "Sure, let me look.",
			"让我先看看…", "好的，我来查一下销售数据。", "先读一下 a.md：", "Let me look at notes.md.", "I'll check.", "Checking the logs...",
		},
		false: {
			"这个词读作えき。", "It is 42.", "原因是索引失效。让我修一下。", "It failed. Let me look.", "让我看看\n两行",
			"删除后无法恢复，我先备份一下。", "答案是 42，我再存到笔记里。", "Nothing is wrong with the config.", "The port is taken, so I'll use another.",
			"让我" + strings.Repeat("慢慢", 60) + "看看",
		},
	} {
		for _, text := range texts {
			if got := isLeadIn(text); got != want {
				t.Errorf("isLeadIn(%q) = %v", text, got)
			}
		}
	}
}

func TestSpeech(t *testing.T) {
	// A bar stands for a call.
	for said, want := range map[string]answer{
		"让我看看。|<think>嗯</think>有三篇。": {text: "让我看看。\n\n有三篇。", abridged: "有三篇。"},
		"读作えき。|让我记下来。|记好了。":          {text: "读作えき。\n\n让我记下来。\n\n记好了。", abridged: "读作えき。\n\n记好了。"},
		"让我看看。|我来写进去。|":              {text: "让我看看。\n\n我来写进去。", abridged: "我来写进去。"},
		"<think>先查|再答</think>好了":     {text: "好了", abridged: "好了"},
	} {
		var s speech
		for i, part := range strings.Split(said, "|") {
			if i > 0 {
				s.endPart(true)
			}
			s.add(part)
		}
		if got := s.answer(); got != want {
			t.Errorf("%q gives %+v, want %+v", said, got, want)
		}
	}
}
