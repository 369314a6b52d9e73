package wecom

import (
	"strings"
	"testing"
	"unicode/utf8"
)

var mentions = []struct{ text, name, want string }{
	{"@Build Bot /status", "", "/status"},
	{"@Build Bot  status?", "", "status?"},
	{"@build bot what now", "", "what now"},
	{"@Daily Sales Report /status", "", "/status"},
	{"＠Build Bot ／状态", "", "／状态"},
	{"@小助手/new", "", "/new"},
	{"@小助手，今天的业绩", "", "今天的业绩"},
	{"@销售 助手 #sales 今天", "", "#sales 今天"},
	{"@小 王\u2005日语学习", "", "日语学习"},
	{"@Build Bot", "", ""},
	{" @小助手 ", "", ""},
	{"/status @Build Bot", "", "/status"},
	{"/status@Jarvis", "", "/status"},
	{"/status @Daily Report", "", "/status"},
	{"今天的业绩@小助手", "", "今天的业绩"},
	{"ask @Jarvis about it", "", "ask about it"},
	{"@Alice @Build Bot /status", "", "/status"},
	{"@Build Bot @Alice /status", "", "/status"},
	{"@Alice @Build Bot please check", "", "@Alice please check"},
	{"@Bot\nfirst\n  second", "", "first\n  second"},

	// The sender's own words stay.
	{"@Jarvis Hello", "", "Hello"},
	{"@Jarvis What is Go", "", "What is Go"},
	{"@Jarvis explain /new", "", "explain /new"},
	{"@Build Bot Explain /new", "", "Explain /new"},
	{"@小助手 介绍一下机器人", "", "介绍一下机器人"},
	{"@Jarvis @Override是什么", "", "@Override是什么"},
	{"@Jarvis write to mei@example.com", "", "write to mei@example.com"},
	{"mei@example.com", "", "mei@example.com"},
	{"3 @ 5", "", "3 @ 5"},

	{"@daily report 你好", "daily report", "你好"},
	{"@Daily Report", "@Daily Report", ""},
	{"＠销售 小王今天的业绩", "销售 小王", "今天的业绩"},
	{"@Bobby ask @Bob now", "Bob", "@Bobby ask now"},
	{"@Renamed Bot /status", "Old Name", "/status"},
}

func TestStripMention(t *testing.T) {
	for _, c := range mentions {
		if got := StripMention(c.text, c.name); got != c.want {
			t.Errorf("StripMention(%q, %q) = %q, want %q", c.text, c.name, got, c.want)
		}
	}
}

func FuzzStripMention(f *testing.F) {
	for _, c := range mentions {
		f.Add(c.text, c.name)
	}
	f.Fuzz(func(t *testing.T, text, name string) {
		got := StripMention(text, name)
		if len(got) > len(text) || utf8.ValidString(text) && utf8.ValidString(name) && !utf8.ValidString(got) {
			t.Errorf("%q became %q", text, got)
		}
		if !strings.ContainsAny(text, "@＠") && got != strings.TrimSpace(text) {
			t.Errorf("%q has no mention, yet became %q", text, got)
		}
	})
}
