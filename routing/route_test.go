package routing

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

var (
	owner = Conversation{Channel: WeChat, ID: "me"}
	group = Conversation{Channel: WeCom, Name: "office", ID: "wrSales"}
	noon  = time.Date(2026, 6, 2, 12, 0, 0, 0, time.UTC)
)

func testTable() *Table {
	return New(Config{Default: "notes", FollowUp: 5 * time.Minute, Projects: []Project{
		{Name: "help", Conversations: []string{"wecom:office:*"}, Patterns: []*regexp.Regexp{regexp.MustCompile(`^工单：|x*`)}},
		{Name: "notes", Keywords: []string{"日语", "to do"}},
		{Name: "japanese", Aliases: []string{"日语", "日语课"}, Keywords: []string{"日语学习", "N2 语法"},
			Patterns: []*regexp.Regexp{regexp.MustCompile(`[\p{Hiragana}\p{Katakana}]{6,}`)}},
		{Name: "code", Keywords: []string{"Go", "c++", "Straße"}},
		{Name: "sales", Keywords: []string{"业绩"}, Conversations: []string{"wecom:office:wrSales", "api:glasses"}},
	}})
}

func TestRouteByText(t *testing.T) {
	table := testTable()
	for text, want := range map[string]Route{
		"#Japanese hi":   {"japanese", ByTag, "#Japanese", "hi"},
		" ＃ｃｏｄｅ：日语学习":    {"code", ByTag, "＃ｃｏｄｅ", "日语学习"},
		"#日语駅はどこ":        {"japanese", ByTag, "#日语", "駅はどこ"},
		"#日语课\n第一课":      {"japanese", ByTag, "#日语课", "第一课"},
		"#code写一下":       {"code", ByTag, "#code", "写一下"},
		"#日语语法 助词":       {"notes", ByKeyword, "日语", "#日语语法 助词"},
		"#code":          {"code", ByTag, "#code", ""},
		"#codefoo":       {"notes", ByDefault, "", "#codefoo"},
		"#code/old":      {"notes", ByDefault, "", "#code/old"},
		"see #code":      {"notes", ByDefault, "", "see #code"},
		"":               {"notes", ByDefault, "", ""},
		"good, long ago": {"notes", ByDefault, "", "good, long ago"},
		"today, todo":    {"notes", ByDefault, "", "today, todo"},
		"#todo 业绩":       {"sales", ByKeyword, "业绩", "#todo 业绩"},
		"日语学习 駅はどこですか":   {"japanese", ByKeyword, "日语学习", "日语学习 駅はどこですか"},
		"日语，学 习。":        {"japanese", ByKeyword, "日语学习", "日语，学 习。"},
		"日语a学习":          {"notes", ByKeyword, "日语", "日语a学习"},
		"业绩和日语学习":        {"sales", ByKeyword, "业绩", "业绩和日语学习"},
		"用ＧＯ写":           {"code", ByKeyword, "Go", "用ＧＯ写"},
		"good go":        {"code", ByKeyword, "Go", "good go"},
		"学C++17":         {"code", ByKeyword, "c++", "学C++17"},
		"STRASSE":        {"code", ByKeyword, "Straße", "STRASSE"},
		"To\n DO":        {"notes", ByKeyword, "to do", "To\n DO"},
		"n2语法":           {"japanese", ByKeyword, "N2 语法", "n2语法"},
		"，，， 駅はどこですか 业绩": {"japanese", ByKeyword, "はどこですか", "，，， 駅はどこですか 业绩"},
		"工单：业绩不对":        {"help", ByKeyword, "工单：", "工单：业绩不对"},
		"业绩 ありがとうございます":  {"sales", ByKeyword, "业绩", "业绩 ありがとうございます"},
	} {
		if got, ok := table.Route(Message{Conversation: owner, OwnerDirect: true, Text: text}, State{}); !ok || got != want {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}

func TestRulesApplyInOrder(t *testing.T) {
	table := testTable()
	m := Message{Conversation: group, OwnerDirect: true, Text: "#code 业绩", SentAt: noon, Model: "日语", QuotedProject: "help"}
	s := State{Pinned: "notes", LastProject: "code", LastAt: noon.Add(-5 * time.Minute)}
	for _, step := range []struct {
		project string
		reason  Reason
		remove  func()
	}{
		{"code", ByTag, func() { m.Text = "业绩" }},
		{"japanese", ByModel, func() { m.Model = "gpt-4o" }},
		{"help", ByQuote, func() { m.QuotedProject = "deleted" }},
		{"notes", ByPin, func() { s.Pinned = "deleted" }},
		{"sales", ByKeyword, func() { m.Text = "第二句呢" }},
		{"code", ByFollowUp, func() { m.SentAt = noon.Add(time.Second) }},
		{"sales", ByConversation, func() { m.Conversation.ID = "wrOther" }},
		{"help", ByConversation, func() { m.Conversation = owner }},
		{"notes", ByDefault, func() {}},
	} {
		if got, _ := table.Route(m, s); got.Project != step.project || got.Reason != step.reason {
			t.Errorf("got %+v, want %s by %s", got, step.project, step.reason)
		}
		step.remove()
	}
}

func TestFollowUpToAnAnswerStillBeingWritten(t *testing.T) {
	m, s := Message{OwnerDirect: true, SentAt: noon}, State{LastProject: "b", LastAt: noon.Add(time.Hour)}
	for followUp, want := range map[time.Duration]string{time.Minute: "b", 0: "a"} {
		table := New(Config{FollowUp: followUp, Projects: []Project{{Name: "a"}, {Name: "b"}}})
		if got, _ := table.Route(m, s); got.Project != want {
			t.Errorf("follow_up %v: got %+v", followUp, got)
		}
	}
}

func TestAdmission(t *testing.T) {
	table := testTable()
	for text, want := range map[string][]string{
		"wecom:office:wrSales": {"help", "sales"}, "wecom:office:wrsales": {"help"}, "api:glasses": {"sales"},
		"wechat:stranger": nil, "wecom:office2:mei": nil, "api:*": nil,
	} {
		c, _ := ParseConversation(text)
		_, admitted := table.Route(Message{Conversation: c, Text: "#notes"}, State{})
		if got := table.Reach(c, false); !slices.Equal(got, want) || admitted != (want != nil) || admitted != (table.Home(c, false) != "") {
			t.Errorf("%s reaches %v, admitted %t; want %v", text, got, admitted, want)
		}
	}
	if got := table.Reach(owner, true); len(got) != 5 {
		t.Errorf("the owner reaches %v", got)
	}
	if got, ok := table.Find("日语", group, false); ok {
		t.Errorf("a group finds %s", got)
	}
	if got, _ := table.Find(" ＃SALES", group, false); got != "sales" {
		t.Errorf("found %q", got)
	}
	if _, admitted := New(Config{}).Route(Message{OwnerDirect: true}, State{}); admitted {
		t.Error("admitted to no project")
	}
}

func TestShadows(t *testing.T) {
	got := New(Config{Projects: []Project{
		{Name: "a", Keywords: []string{"Go", "日语", "日语课"}, Patterns: []*regexp.Regexp{regexp.MustCompile(`复`)}},
		{Name: "b", Keywords: []string{"ｇｏ", "good", "学习日语", "复盘"}},
	}}).Shadows()
	want := []Shadow{{"a", "日语", "b", "学习日语", false}, {"b", "ｇｏ", "a", "Go", true}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func FuzzRoute(f *testing.F) {
	for _, text := range []string{"#notes a", "＃日语駅", "日语，学习", "#sales\u0301", "ﷺ业绩\xff", "工单："} {
		f.Add(text)
	}
	table := testTable()
	f.Fuzz(func(t *testing.T, text string) {
		m := Message{Conversation: group, Text: text, Model: text, QuotedProject: "notes"}
		got, _ := table.Route(m, State{Pinned: "code", LastProject: "japanese"})
		if got.Project != "help" && got.Project != "sales" {
			t.Fatalf("a group reached %+v", got)
		}
		if !strings.HasSuffix(text, got.Text) || got.Reason != ByTag && got.Text != text {
			t.Fatalf("the text became %q", got.Text)
		}
	})
}

func FuzzWildcard(f *testing.F) {
	for _, seed := range [][2]string{{"a*b*c", "abbc"}, {"ab*ba", "aba"}, {"a?[b]", "axb"}, {"**", ""}, {"api:*", "api:a/b"}} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, pattern, s string) {
		re, err := regexp.Compile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, `.*`) + `$`)
		if err == nil && !strings.Contains(pattern, "\ufffd") && re.MatchString(s) != matchWildcard(pattern, s) {
			t.Fatalf("disagrees with %s", re)
		}
	})
}

func FuzzParseConversation(f *testing.F) {
	for _, s := range []string{"terminal", "terminal:x", "wechat:a@im.wechat", "wecom:office:a:b", "wecom:office", "api:"} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if c, err := ParseConversation(s); err == nil && c.String() != s {
			t.Fatalf("became %s", c)
		}
	})
}

// BenchmarkRoute routes a message that no rule but the last applies to. Each
// project has five keywords and a conversation, and every tenth a pattern.
func BenchmarkRoute(b *testing.B) {
	for _, n := range []int{20, 200} {
		var c Config
		for i := range n {
			p := Project{Name: fmt.Sprint("p", i), Conversations: []string{fmt.Sprint("wecom:office:g", i, "*")}}
			for k := range 5 {
				p.Keywords = append(p.Keywords, fmt.Sprint("项目", i, "词", k))
			}
			if i%10 == 0 {
				p.Patterns = append(p.Patterns, regexp.MustCompile(fmt.Sprint(`[A-Z]{2}`, i, `-\d+`)))
			}
			c.Projects = append(c.Projects, p)
		}
		table, m := New(c), Message{Conversation: owner, OwnerDirect: true, Text: "记一下，明天下午三点和 Mei 讨论项目进度，别忘了带上周的报告。"}
		b.Run(fmt.Sprint(n, " projects"), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				table.Route(m, State{})
			}
		})
	}
}
