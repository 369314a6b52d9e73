package rules

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"wegate/context/internal/filetest"
	"wegate/internal/testkit/portable"
)

func TestLoad(t *testing.T) {
	chain := filetest.Files{"p/AGENTS.md": "@1.md"}
	for i := 1; i <= maxHops+1; i++ {
		chain[fmt.Sprintf("p/%d.md", i)] = fmt.Sprintf("@%d.md", i+1)
	}
	for _, c := range []struct {
		name, dir string
		files     filetest.Files
		want      string
		warnings  []string
	}{
		{"git root down to the folder", "r/a/p", filetest.Files{
			"AGENTS.md": "above", "r/.git": "gitdir: x", "r/CLAUDE.md": "1", "r/a/agents.MD": "2",
			"r/a/p/GEMINI.md": "5", "r/a/p/.claude/CLAUDE.md": "3", "r/a/p/.claude/rules/go/style.md": "4",
			"r/a/p/.cursor/rules/a.mdc": "6", "r/a/p/QWEN.md": " \n", "r/a/p/sub/AGENTS.md": "below",
		}, "r/CLAUDE.md r/a/agents.MD r/a/p/.claude/CLAUDE.md r/a/p/.claude/rules/go/style.md r/a/p/GEMINI.md r/a/p/.cursor/rules/a.mdc", nil},
		{"without git", "p", filetest.Files{"AGENTS.md": "above", "p/AGENTS.md": "1"}, "p/AGENTS.md", nil},
		{"copies and links", "p", filetest.Files{"p/AGENTS.md": "1\n", "p/CLAUDE.md": "-> AGENTS.md", "p/QWEN.md": "\ufeff1\r\n"}, "p/AGENTS.md", nil},
		{"override", "p", filetest.Files{"p/AGENTS.md": "1", "p/AGENTS.override.md": "2"}, "p/AGENTS.override.md", []string{"takes its place"}},
		{"empty override", "p", filetest.Files{"p/AGENTS.md": "1", "p/AGENTS.override.md": ""}, "p/AGENTS.md", nil},
		{"imports, with a cycle", "p", filetest.Files{
			"p/AGENTS.md": "见@docs/a.md。问@张三, use @docs and @types/node", "p/docs/a.md": "@../AGENTS.md @が.md @gone.md", "p/docs/か\u3099.md": "b",
		}, "p/AGENTS.md p/docs/a.md p/docs/か\u3099.md", []string{"gone.md"}},
		{"imports too deep", "p", chain, "p/AGENTS.md p/1.md p/2.md p/3.md p/4.md p/5.md", []string{"more than 5 deep"}},
		{"ways out", "p", filetest.Files{
			"secret": "s", "p/AGENTS.md": "@../secret @link.md", "p/link.md": "-> ../secret", "p/CLAUDE.md": "-> ../secret",
		}, "p/AGENTS.md", []string{"outside", "outside", "outside"}},
		{"unreadable", "p", filetest.Files{"p/.AGENTS.md.icloud": "", "p/CLAUDE.md/x": "", "p/QWEN.md": "-> gone"},
			"", []string{"not downloaded", "not a regular file", "QWEN.md"}},
		{"missing folder", "p", nil, "", []string{"cannot look for rules"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			base := filetest.New(t, c.files)
			files, warnings := Load(Options{Dir: filepath.Join(base, c.dir)})
			var got []string
			for _, f := range files {
				got = append(got, filepath.ToSlash(f.Path[len(base)+1:]))
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("got %v, want %s", got, c.want)
			}
			filetest.WantWarnings(t, warnings, c.warnings...)
		})
	}
}

// imports has ~ before each that is not exact.
var imports = map[string]string{
	"@a.md":                                    "/p/a.md",
	"See @docs/a_b_c.md and\n- @../b":          "/p/docs/a_b_c.md /b",
	`@my\ notes.md @/etc/x`:                    "/p/my notes.md /etc/x",
	"See @a.md. Or (@b.md), **@c.md** @d.md#e": "~/p/a.md ~/p/b.md ~/p/c.md ~/p/d.md",
	"先读@规则.md再回答，＠b.md，@c.md。":                 "~/p/规则.md ~/p/b.md ~/p/c.md",
	"@a.md.bak":                                "/p/a.md.bak",
	"mei@example.com https://x.com/@mei @":     "",
	"`@a.md` ``x ` @b.md``\n\n```\n@c.md\n```\n\n    @d.md\n\n<!-- @e.md\n@f.md -->\ntext <!-- @g.md -->": "",
}

func TestImports(t *testing.T) {
	for text, want := range imports {
		var got []string
		for _, imp := range Imports(portable.Abs("/p/AGENTS.md"), text) {
			imp.Path = filepath.ToSlash(strings.TrimPrefix(imp.Path, filepath.VolumeName(imp.Path)))
			if !imp.Exact {
				imp.Path = "~" + imp.Path
			}
			got = append(got, imp.Path)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzImports(f *testing.F) {
	for text := range imports {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, imp := range Imports(portable.Abs("/p/AGENTS.md"), text) {
			if !filepath.IsAbs(imp.Path) || strings.ContainsAny(imp.Path, "\n\x00") {
				t.Fatalf("got %q", imp.Path)
			}
		}
	})
}
