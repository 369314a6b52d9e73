package importer

import (
	"path/filepath"
	"strings"
	"testing"

	"wegate/internal/ops/importer/source"
	"wegate/internal/util/template"
)

func TestTriggers(t *testing.T) {
	for _, c := range []struct{ description, text, want string }{
		{`Use for "log run", “跑步”, 「記録」, 『笔记』, ‘日记’ or 'weigh in'.`, "", "log run|跑步|記録|笔记|日记|weigh in"},
		{`When the user's note says 'what's new' or the kids' list`, "", "what's new"},
		{`触发词："日语学习 xxx"、"记单词：<词>"、“语法、句型…”`, "", "日语学习|记单词|语法|句型"},
		{`Saves to vault="memo", "a/b.md", "好" or "2024"`, "", ""},
		{`Use for "todo". Do not use for "diary" or "mood". Also "task".`, "", "todo|task"},
		{"", "Reply \"done\".\n## 触发条件\n- \"打卡\"\n## When not to use\n- \"请假\"\n## Steps\n- say \"hello\"\n", "打卡"},
		{"", "当用户说：\n\n- 「记账」\n```\necho \"code\"\n```\n然后\n- \"其他\"\n", "记账"},
		{"", "---\nname: \"name\"\ntriggers:\n  - \"背单词\"\ntags:\n  - \"tag\"\n---\nThe user says \"quiz me\".", "背单词|quiz me"},
	} {
		same(t, c.description+c.text, strings.Join(triggers(c.description, c.text), "|"), c.want)
	}
}

func TestMentions(t *testing.T) {
	m := newMachine(t, files{
		"jp/.obsidian/x": "", "jp/sub/AGENTS.md": "", "jp-old/.obsidian/x": "", "My Docs/iCloud~md/日语/.obsidian/x": "", "synced/AGENTS.md": "", "AGENTS.md": "", "plain/x": "",
	})
	p := &planner{Plan: &Plan{o: m.options()}, from: &source.Setup{Dir: m.path(".hermes"), Vault: m.path("jp-old")}}
	var known places
	for _, name := range []string{"jp", "jp-old", "My Docs/iCloud~md/日语", "synced"} {
		known = append(known, &place{dir: m.path(name), resolved: m.path(name)})
	}
	for text, want := range map[string]string{
		"写入~/jp里":                            "jp",
		"vault: `$HOME/jp/sub/new.md`":       "jp",
		"see ~/jp-old.":                      "jp-old",
		"路径：~/My Docs/iCloud~md/日语，然后":       "日语",
		`cd ~/My\ Docs/iCloud~md/日语/x && ls`: "日语",
		"~/jp2 ~/plain ~/ https://x.com/jp":  "",
		`obsidian vault="JP" create`:         "jp",
		"存到日语库，不是 jp vault":                  "日语 jp",
		"not ~/jp\n~/synced\n~/synced/a":     "synced jp",
		"cd $OBSIDIAN_VAULT_PATH":            "jp-old",
	} {
		var got []string
		for _, pl := range p.mentioned(text, known) {
			got = append(got, filepath.Base(pl.dir))
		}
		same(t, text, strings.Join(got, " "), want)
	}
	same(t, "rules alone", p.vaultsByPath("the repository ~/synced", nil), nil)
	same(t, "rules in a vault", p.vaultsByPath("the vault ~/synced/a.md", nil), []string{m.path("synced")})

	for entry, want := range map[string]bool{
		"Default Obsidian vault is jp.": true, "笔记一律写到 ~/jp": true, "默认 vault：别处": true,
		"The default editor is vim. The vault jp has grammar": false,
	} {
		_, sentence := p.namesDefault(entry, known)
		same(t, entry, sentence != "", want)
	}
}

func FuzzTriggers(f *testing.F) {
	f.Add(`say “日语学习” or 'it's'`, "---\ntriggers: ['a b c']\n---\n# Trigger\n- 「记…」\n")
	f.Add("“\xff'", "trigger '")
	f.Fuzz(func(t *testing.T, description, text string) {
		for _, phrase := range triggers(description, text) {
			if phrase == "" || !strings.Contains(description+text, phrase) {
				t.Errorf("%q is not from the skill", phrase)
			}
		}
	})
}

func FuzzLiteral(f *testing.F) {
	for _, seed := range []string{"{{date}}", "{{{a}}}", "{{{{", `{"a":{"b":1}}`, "x{"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := template.Parse(literal(text))
		if err != nil || len(parsed.Names()) > 0 {
			t.Fatal(parsed.Names(), err)
		}
		got, _ := parsed.Expand(nil)
		same(t, "text", got, text)
	})
}

func FuzzMergeSettles(f *testing.F) {
	f.Add("- a\n", "a\n§\nb\n  c", true)
	f.Add("a\n§\nb", "# T\n\n- c\n- d\n\ne", false)
	f.Fuzz(func(t *testing.T, ours, theirs string, asList bool) {
		merged := ours + layOut(missingEntries(ours, theirs), ours, asList)
		same(t, "still missing", missingEntries(merged, theirs), nil)
	})
}
