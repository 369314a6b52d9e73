package briefing

import (
	"path/filepath"
	"strings"
	"testing"

	"wegate/context/internal/filetest"
)

func TestFilesThatTheAgentLoads(t *testing.T) {
	long := "\ufeffM-head\r\n" + strings.Repeat("行\r\n", 100) + "M-edge\r\nM-tail\r\n"
	for _, c := range []struct {
		name            string
		files           filetest.Files
		native          NativeFile
		present, absent string
		warnings        []string
	}{
		{"another file", filetest.Files{"p/AGENTS.md": "M-a", "p/CLAUDE.md": "M-c"}, NativeFile{}, "M-a", "M-c", nil},
		{"a copy", filetest.Files{"p/AGENTS.md": "M-c\r\n", "p/CLAUDE.md": "M-c"}, NativeFile{}, "", "M-c", nil},
		{"a link", filetest.Files{"p/AGENTS.md": "M-c", "p/CLAUDE.md": "-> AGENTS.md"}, NativeFile{}, "", "M-c", nil},
		{"a bridge", filetest.Files{"p/AGENTS.md": "M-a @MEMORY.md", "p/MEMORY.md": "M-m", "p/CLAUDE.md": "@AGENTS.md"},
			NativeFile{Imports: true}, "", "M-a M-m", nil},
		{"imports that it leaves", filetest.Files{"p/x.md": "M-x", "p/CLAUDE.md": "M-c @x.md"}, NativeFile{}, "M-x", "M-c", nil},
		{"an import that it misses", filetest.Files{"p/x.md": "M-x", "p/CLAUDE.md": "M-c 见@x.md。"}, NativeFile{Imports: true}, "M-x", "M-c", nil},
		{"a limit", filetest.Files{"p/CLAUDE.md": long}, NativeFile{Limit: strings.Index(long, "edge")}, "M-edge M-tail", "M-head 行", []string{"supplies the rest"}},
		{"a limit that is enough", filetest.Files{"p/CLAUDE.md": long}, NativeFile{Limit: len(long)}, "", "M-tail", nil},
		{"GBK", filetest.Files{"p/CLAUDE.md": "\xc8\xd5\xd3\xef"}, NativeFile{}, "日语", "", []string{"encoding"}},
		{"an import of a secret", filetest.Files{".git": "", "p/CLAUDE.md": "@../h/.env"}, NativeFile{Imports: true}, "", "SECRET", []string{"by itself", "private"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, in := setUp(t, c.files)
			c.native.Path = filepath.Join(in.Dir, "CLAUDE.md")
			in.Native.Files = []NativeFile{c.native, {Path: filepath.Join(in.Dir, "absent.md")}}
			s := new(Loader).Load(in)
			wantMarkers(t, s.Text, c.present, c.absent)
			filetest.WantWarnings(t, s.Warnings, c.warnings...)
			for _, source := range s.Sources {
				if supplied := strings.Contains(s.Text, source.Path); supplied != (source.LoadedBy == ByWegate) {
					t.Errorf("%+v, but supplied is %t", source, supplied)
				}
			}
		})
	}
}

func TestSkillsThatTheAgentLoads(t *testing.T) {
	base, in := setUp(t, filetest.Files{
		"p/.agents/skills/copy/SKILL.md": skillText("copy", "M-copy"), "p/.claude/skills/copy/SKILL.md": skillText("copy", "M-copy"),
		"p/.agents/skills/link/SKILL.md": skillText("link", "M-link"), "p/.claude/skills/link": "-> ../../.agents/skills/link",
		"p/.agents/skills/missed/SKILL.md":      skillText("missed", "M-missed"),
		"p/.claude/skills/kind/nested/SKILL.md": skillText("nested", "M-nested"),
		"p/.claude/skills/long/SKILL.md":        skillText("long", "a long way to M-long"),
		"p/.claude/skills/manual/SKILL.md":      skillText("manual", "M-manual\ndisable-model-invocation: true"),
		"p/.claude/skills/sloppy/SKILL.md":      skillText("sloppy", "a: M-slop"),
		"h/skills/hidden/SKILL.md":              skillText("hidden", "M-hidden\ndisable-model-invocation: true"),
		"user/own/SKILL.md":                     skillText("own", "M-own"),
	})
	in.Native.Skills = []NativeSkills{{Dir: filepath.Join(in.Dir, ".claude/skills"), DescriptionLimit: 10}, {Dir: filepath.Join(base, "user")}}
	s := new(Loader).Load(in)
	wantMarkers(t, s.Text, "M-missed M-nested M-long M-slop /hidden.", "M-copy M-link M-own M-manual M-hidden")
	filetest.WantWarnings(t, s.Warnings, "in full: long", "in quotes: sloppy")
	var got []string
	for _, skill := range s.Skills {
		got = append(got, skill.Name+":"+string(skill.LoadedBy))
	}
	if want := "copy:agent link:agent manual:agent own:agent missed:wegate nested:wegate long:wegate sloppy:wegate hidden:wegate"; strings.Join(got, " ") != want {
		t.Errorf("got %v", got)
	}
	in.Native.Skills[0].DescriptionLimit = NoDescriptions
	wantMarkers(t, new(Loader).Load(in).Text, "M-copy M-link", "M-own")
}

func TestNativeStamp(t *testing.T) {
	var l Loader
	base, in := setUp(t, filetest.Files{"p/CLAUDE.md": "@x.md"})
	in.Native = Native{
		Files:  []NativeFile{{Path: filepath.Join(in.Dir, "CLAUDE.md"), Imports: true}, {Path: filepath.Join(base, "user/CLAUDE.md")}},
		Skills: []NativeSkills{{Dir: filepath.Join(in.Dir, ".claude/skills")}},
		Other:  []string{filepath.Join(in.Dir, ".mcp.json")},
	}
	for _, edit := range []struct {
		path, text string
		changes    bool
	}{
		{"p/CLAUDE.md", "@x.md", false},
		{"p/MEMORY.md", "m", false},
		{"p/.agents/skills/a/SKILL.md", skillText("a", "d"), false},
		{"p/x.md", "x", true},
		{"user/CLAUDE.md", "u", true},
		{"p/.claude/skills/b/SKILL.md", skillText("b", "d"), true},
		{"p/.claude/skills/b/SKILL.md", skillText("b", "d") + "body", true},
		{"p/.mcp.json", "{}", true},
	} {
		before := settle(t, &l, in).NativeStamp()
		filetest.Write(t, base, filetest.Files{edit.path: edit.text})
		if changed := l.Load(in).NativeStamp() != before; changed != edit.changes {
			t.Errorf("%s: changed is %t", edit.path, changed)
		}
	}
}
