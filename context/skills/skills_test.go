package skills

import (
	"path/filepath"
	"strings"
	"testing"

	"wegate/context/internal/filetest"
)

func skillText(name string) string {
	return "---\nname: " + name + "\ndescription: about " + name + "\n---\n"
}

var frontMatters = []struct {
	text, description string
	irregular         bool
}{
	{"---\nname: n\ndescription: 说“日语学习”时：用它\n---\ndescription: body\n---\n", "说“日语学习”时：用它", false},
	{"---\nname: 'n' # a comment\ndescription: \"a \\\"b\\\"\n  c\"\n---", `a "b" c`, false},
	{"---\nname: n\ndescription: >-\n  a\n\n  Use: b\n  ---\nmetadata:\n  description: inner\n---\n", "a Use: b ---", false},
	{"---\n# a comment\nname: n\ndescription:\n  a\n  b\nwhen_to_use: c\n---\n", "a b c", false},
	{"---\nname: n\ndescription: 1.10\n---\n", "1.10", false},
	{"---\nname: n\ndescription: Use when: asked\n---\n", "Use when: asked", true},
	{"---\nname: n\ndescription: notes with #日语 tags\n---\n", "notes with #日语 tags", true},
	{"---\nname: n\ndescription: \"a\" or \"b\"\n---\n", `"a" or "b"`, true},
	{"---\nname: n\ndescription: [[Note]] for {{date}}\n---\n", "[[Note]] for {{date}}", true},
	{"---\nname: n\ndescription: a\nargument-hint: [a] [b]\n---\n", "a", true},
	{"---\nName：“n”\nDescription：\u3000a\n---\n", "a", true},
	{"---\n\tname: n\n\tdescription: old\n\tdescription: a\n\t\tb\n---\n", "a b", true},
	{"\\---\n\nname: n\n\ndescription: a\n\n\\---\n", "a", true},
	{"\n```markdown\n--- \nname: n\ndescription: a\n---\n```\n", "a", true},
	{"---\nname: n\ndescription: a\n\n# No closing fence\n", "a", true},
	{"---\nname: n\n\x1b[32mdescription: a\x1b[0m\n---\n", "a", true},
	{"name: n\ndescription: a\n---\nbody\n", "a", true},
}

func TestParse(t *testing.T) {
	for _, c := range frontMatters {
		s, flaw, err := parse("folder", c.text)
		if err != nil || flaw != nil || s.Name != "n" || s.Description != c.description || s.Irregular != c.irregular {
			t.Errorf("%q: got %q, %q, irregular %t; %v %v", c.text, s.Name, s.Description, s.Irregular, flaw, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range frontMatters {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, _, err := parse("folder", text)
		if err == nil && (s.Name == "" || s.Description == "" || strings.ContainsAny(s.Name+s.Description, "\r\n")) {
			t.Fatalf("got %+v", s)
		}
	})
}

func names(found []Skill) string {
	var list []string
	for _, s := range found {
		list = append(list, s.Name)
	}
	return strings.Join(list, " ")
}

func TestScanFindsOnlySkills(t *testing.T) {
	base := filetest.New(t, filetest.Files{
		"r/p/.agents/skills/a/SKILL.md":             skillText("a"),
		"r/p/.agents/skills/a/templates/x/SKILL.md": skillText("template"),
		"r/p/.agents/skills/kind/b/skill.md":        skillText("b"),
		"r/p/.agents/skills/kind/up":                "-> ..",
		"r/p/.agents/skills/linked":                 "-> ../../../../elsewhere",
		"r/p/.agents/skills/.archive/x/SKILL.md":    skillText("archived"),
		"r/p/.claude/skills":                        "-> ../.agents/skills",
		"r/p/.codex/skills/a/SKILL.md":              skillText("a"),
		"r/p/notes/SKILL.md":                        skillText("stray"),
		"r/.qwen/skills/d/SKILL.md":                 skillText("d"),
		".agents/skills/x/SKILL.md":                 skillText("above"),
		"elsewhere/SKILL.md":                        skillText("c"),
	})
	dirs := Folders(filepath.Join(base, "r"), filepath.Join(base, "r/p"))
	for flat, want := range map[bool]string{false: "a b c d", true: "a c d"} {
		found, warnings := Scan(Options{Dirs: dirs, Flat: flat})
		if names(found) != want {
			t.Errorf("flat %t: got %s, want %s", flat, names(found), want)
		}
		filetest.WantWarnings(t, warnings)
	}
}

func TestScanWarnsOfAllThatItLeavesOut(t *testing.T) {
	dir := filetest.New(t, filetest.Files{
		"SKILL.md":               skillText("loose"),
		"a/SKILL.md":             skillText("a"),
		"b/SKILL.md":             skillText("a") + "another body",
		"c/SKILL.md":             "# Only a title\n",
		"d/SKILL.md":             "\n",
		"e":                      "-> /no/such/folder",
		"f/.SKILL.md.icloud":     "",
		"g/SKILL.md":             "---\ndescription: d\nplatforms:\n  - windows\n---\n",
		"h/SKILL.md":             "---\ndescription: " + strings.Repeat("长", maxDescription+1) + "\n---\n",
		"i/2/3/4/5/6/7/SKILL.md": skillText("deep"),
		"j/SKILL.md":             "---\ndescription: d\nplatforms: [macos, linux]\ndisable-model-invocation: true\n---\n",
	})
	found, warnings := Scan(Options{Dirs: []string{dir}})
	if names(found) != "a c h j" || found[1].Description != "Only a title" || !found[3].Manual {
		t.Errorf("got %s", names(found))
	}
	filetest.WantWarnings(t, warnings, "folder of its own", "same name", "no description", "nor any text",
		"broken link", "not downloaded", "only for the platforms", "cut at 4096", "6 folders deep")
}
