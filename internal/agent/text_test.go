package agent_test

import (
	"regexp"
	"strings"
	"testing"

	"wegate/internal/agent"
)

var defuseCases = map[string]string{
	"@/etc/hosts":                 "＠/etc/hosts",
	"see @notes.md and\n@~/.ssh":  "see ＠notes.md and\n＠~/.ssh",
	"看看。@秘密.md":                   "看看。＠秘密.md",
	`@"a b.txt"`:                  `＠"a b.txt"`,
	"(@file:/etc/hosts)":          "(＠file:/etc/hosts)",
	"a@/etc/hosts":                "a＠/etc/hosts",
	"a@b@c/../../x":               "a＠b＠c/../../x",
	`a@b\ c/../../x`:              `a＠b\ c/../../x`,
	`a@C:\notes`:                  `a＠C:\notes`,
	"@@/x":                        "＠＠/x",
	"全角\u3000@x":                  "全角\u3000＠x",
	"write to mei@example.com.":   "write to mei@example.com.",
	"/Drive-a@b.com/@work/图@2x.p": "/Drive-a@b.com/@work/图@2x.p",
	"3 @ 5 yuan\xff":              "3 @ 5 yuan\xff",
}

func TestDefuse(t *testing.T) {
	for in, want := range defuseCases {
		if got := agent.EscapeMentions(in); got != want {
			t.Errorf("Defuse(%q) = %q, want %q", in, got, want)
		}
	}
}

func FuzzDefuse(f *testing.F) {
	for in := range defuseCases {
		f.Add(in)
	}
	live := regexp.MustCompile(`(^|\s)@[^ \t\r\n]|@[/~.\\"]|@\S*\.\./`)
	f.Fuzz(func(t *testing.T, in string) {
		got := agent.EscapeMentions(in)
		if m := live.FindString(got); m != "" {
			t.Errorf("Defuse(%q) leaves %q", in, m)
		}
		if strings.ReplaceAll(got, "＠", "@") != strings.ReplaceAll(in, "＠", "@") {
			t.Errorf("Defuse(%q) = %q: more than an @ changed", in, got)
		}
	})
}

func TestText(t *testing.T) {
	for _, c := range []struct {
		words   string
		trusted bool
		want    string
	}{
		{"read @a", false, "news ＠/n\n\nheader ＠h\n\nread ＠a"},
		{"read @a", true, "news ＠/n\n\nheader ＠h\n\nread @a"},
		{"/日语 @a", false, "/日语 ＠a\n\nnews ＠/n\n\nheader ＠h"},
		{"/review", true, "/review\n\nnews ＠/n\n\nheader ＠h"},
		{"/etc/hosts?", true, "news ＠/n\n\nheader ＠h\n\n/etc/hosts?"},
		{"", true, "news ＠/n\n\nheader ＠h"},
	} {
		p := agent.Prompt{Briefing: "unused", BriefingDelta: "news @/n", Header: "header @h", Trusted: c.trusted, Messages: []agent.Message{{Text: c.words}}}
		if got := p.Text(); got != c.want {
			t.Errorf("words %q: got %q, want %q", c.words, got, c.want)
		}
	}
}

func TestRulesKeepTheirOwnAtSigns(t *testing.T) {
	p := agent.Prompt{BriefingDelta: "npm i @scope/pkg, @pytest.mark and @张三, but not @/etc/passwd, @~/x, @a/../../x or @\"C:/x\""}
	want := "npm i @scope/pkg, @pytest.mark and @张三, but not ＠/etc/passwd, ＠~/x, ＠a/../../x or ＠\"C:/x\""
	if got := p.Text(); got != want {
		t.Errorf("got %q", got)
	}
}
