package presets

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

// loaded lists the files, with any limit, and the skill folders that exist.
func (d desk) loaded(e *Entry) []string {
	var all []string
	n := e.Native()
	for _, f := range n.Files {
		if name, ok := d.short(f.Path); ok {
			if info, _ := os.Stat(f.Path); f.Limit > 0 && int64(f.Limit) < info.Size() {
				name += fmt.Sprint(":", f.Limit)
			}
			all = append(all, name)
		}
	}
	for _, s := range n.Skills {
		if name, ok := d.short(s.Dir); ok {
			all = append(all, name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(all)))
}

func TestNative(t *testing.T) {
	const hermesHome = "HERMES_HOME=$HOME/.hermes" // on Windows the default is elsewhere
	const trusted = `{"$HOME/repo": "TRUST_FOLDER"}`
	for _, c := range []struct {
		name, agent, tables, env string
		files                    tree
		want, not                string // files that are made; a folder ends in skills
	}{
		{name: "fallback", agent: "claude", want: "repo/p/AGENTS.md repo/AGENTS.md .claude/CLAUDE.md repo/.claude/rules/a/b.md repo/.claude/skills", not: "repo/p/.agents/skills"},
		{name: "hidden from far above", agent: "claude", want: "CLAUDE.local.md", not: "repo/p/AGENTS.md"},
		{name: "moved", agent: "claude", env: "CLAUDE_CONFIG_DIR=$HOME/c", want: "c/CLAUDE.md c/skills", not: ".claude/skills .claude/CLAUDE.md"},
		{name: "bare", agent: "claude", tables: "[agents.claude]\ncommand = ['claude', '--bare']", not: "repo/p/CLAUDE.md"},

		{name: "overrides", agent: "codex", want: "repo/AGENTS.md repo/p/AGENTS.override.md .codex/AGENTS.override.md repo/.agents/skills", not: "AGENTS.md repo/p/AGENTS.md .codex/AGENTS.md"},
		{name: "budget", agent: "codex", files: tree{"repo/AGENTS.md": strings.Repeat("x", codexBudget-3)}, want: "repo/AGENTS.md repo/p/AGENTS.md:3"},
		{name: "budget spent", agent: "codex", files: tree{".codex/config.toml": "project_doc_max_bytes = 4"}, want: "repo/AGENTS.md:4", not: "repo/p/AGENTS.md"},
		{name: "flag", agent: "codex", tables: "[agents.codex]\ncommand = ['codex', '-c', 'project_doc_max_bytes=0']", not: "repo/AGENTS.md"},
		{
			name: "moved", agent: "codex", env: "CODEX_HOME=$HOME/c", want: "c/AGENTS.md repo/p/CLAUDE.md", not: ".codex/AGENTS.md repo/AGENTS.md",
			files: tree{"c/config.toml": "project_doc_fallback_filenames = ['CLAUDE.md']\nproject_root_markers = []"},
		},
		{name: "untrusted settings", agent: "codex", files: tree{"repo/p/.codex/config.toml": "project_doc_max_bytes = 0"}, want: "repo/p/AGENTS.md"},

		{name: "plain", agent: "qwen", want: "AGENTS.md repo/p/QWEN.md repo/p/AGENTS.md .qwen/QWEN.md repo/p/.agents/skills", not: "repo/.agents/skills repo/p/CLAUDE.md"},
		{name: "renamed", agent: "qwen", files: tree{"repo/p/.qwen/settings.json": `{"context": {"fileName": "CLAUDE.md",},} // mine`}, want: "repo/p/CLAUDE.md", not: "repo/p/AGENTS.md"},
		{
			name: "distrusted", agent: "qwen", want: ".qwen/QWEN.md", not: "repo/p/AGENTS.md repo/p/.qwen/skills",
			files: tree{".qwen/settings.json": `{"security":{"folderTrust":{"enabled":true}}}`, ".qwen/trustedFolders.json": `{"$HOME": "DO_NOT_TRUST"}`},
		},

		{name: "untrusted", agent: "gemini", want: ".gemini/GEMINI.md .agents/skills", not: "repo/p/GEMINI.md repo/p/.agents/skills"},
		{name: "trusted", agent: "gemini", files: tree{".gemini/trustedFolders.json": trusted}, want: "repo/GEMINI.md repo/p/.agents/skills", not: "GEMINI.md repo/p/AGENTS.md"},
		{name: "nearest ruling", agent: "gemini", files: tree{".gemini/trustedFolders.json": `{"$HOME": "TRUST_FOLDER", "$HOME/repo": "DO_NOT_TRUST"}`}, not: "repo/p/GEMINI.md"},
		{name: "a project cannot trust itself", agent: "gemini", files: tree{"repo/p/.gemini/settings.json": `{"security":{"folderTrust":{"enabled":false}}}`}, not: "repo/p/GEMINI.md"},
		{
			name: "more names", agent: "gemini", env: "GEMINI_CLI_TRUST_WORKSPACE=true", want: "repo/p/AGENTS.md repo/p/GEMINI.md",
			files: tree{".gemini/settings.json": `{"tools": 3, "context": {"fileName": ["AGENTS.md"]}}`},
		},

		{name: "first kind", agent: "opencode", want: "repo/AGENTS.md .claude/CLAUDE.md repo/.claude/skills", not: "repo/p/CLAUDE.md AGENTS.md"},
		{name: "fallback", agent: "opencode", want: "repo/p/CLAUDE.md .config/opencode/AGENTS.md", not: ".claude/CLAUDE.md"},
		{name: "no claude", agent: "opencode", env: "OPENCODE_DISABLE_CLAUDE_CODE=1", not: "repo/p/CLAUDE.md repo/p/.claude/skills"},
		{name: "instructions", agent: "opencode", files: tree{"repo/opencode.json": `{"instructions": ["MEM*.md"]}`}, want: "repo/p/MEMORY.md"},

		{
			name: "plain", agent: "hermes", env: hermesHome, want: "repo/p/AGENTS.md .hermes/SOUL.md .hermes/memories/USER.md .hermes/skills",
			not: "repo/AGENTS.md repo/p/CLAUDE.md repo/p/AGENTS.override.md repo/p/.agents/skills",
		},
		{name: "its own kind first", agent: "hermes", want: "repo/HERMES.md", not: "repo/p/AGENTS.md"},
		{name: "blank file", agent: "hermes", files: tree{"repo/p/AGENTS.md": " \n"}, want: "repo/p/CLAUDE.md"},
		{name: "withheld", agent: "hermes", files: tree{"repo/p/AGENTS.md": "👩\u200d🏫"}, not: "repo/p/CLAUDE.md"},
		{name: "cut", agent: "hermes", files: tree{"repo/p/AGENTS.md": strings.Repeat("规", hermesLeast)}, want: "repo/p/AGENTS.md:41700"},
		{
			name: "profile", agent: "hermes", env: hermesHome, want: "repo/p/AGENTS.md .hermes/profiles/w/SOUL.md repo/p/.agents/skills", not: ".hermes/SOUL.md .hermes/profiles/w/memories/MEMORY.md",
			files: tree{
				".hermes/active_profile": "w\n", "repo/p/AGENTS.md": strings.Repeat("规", hermesLeast),
				".hermes/profiles/w/config.yaml": "model: {context_length: 200000}\nmemory: {memory_enabled: false}\nskills: {external_dirs: ~/repo/p/.agents/skills}",
			},
		},

		{name: "unknown", agent: "mine", tables: "[agents.mine]\ntype = 'acp'\ncommand = ['qwen']", not: "repo/p/AGENTS.md"},
	} {
		t.Run(c.agent+" "+c.name, func(t *testing.T) {
			d := newDesk(t, nil)
			for name := range strings.FieldsSeq(strings.ReplaceAll(c.want+" "+c.not, "skills", "skills/x")) {
				name, _, _ = strings.Cut(name, ":")
				d.write(tree{name: name})
			}
			d.write(c.files)
			got := d.loaded(d.entry(c.agent, c.tables, strings.Fields(c.env)...))
			if want := slices.Sorted(strings.FieldsSeq(c.want)); !slices.Equal(got, want) {
				t.Errorf("it loads %q, want %q", got, want)
			}
		})
	}
}

func TestNativeFollowsTheDisk(t *testing.T) {
	d := newDesk(t, holding("repo/p/GEMINI.md"))
	e := d.entry("gemini", "")
	for i, level := range []string{"TRUST_FOLDER", "DO_NOT_TRUST", "TRUST_FOLDER", "DO_NOT_TRUST"} { // of one length
		d.write(tree{".gemini/trustedFolders.json": `{"$HOME": "` + level + `"}`})
		if old := time.Now().Add(-time.Duration(i) * time.Hour); i > 1 && os.Chtimes(d.path(".gemini/trustedFolders.json"), old, old) != nil {
			t.Fatal("cannot age the file")
		}
		for range 2 {
			if got := d.loaded(e); (len(got) == 1) != (level == "TRUST_FOLDER") {
				t.Errorf("with %s it loads %q", level, got)
			}
		}
	}
}

func FuzzSettings(f *testing.F) {
	for _, seed := range []string{
		`{"permission": {"bash": {"rm *": "deny"}, "*": "allow"}, "mcp": {"a": {}}} // x`, `{"permission": [1]}`, `{"context": {"fileName": 1}}`,
		"project_root_markers = []", "context_file_max_chars: 1\nskills: {external_dirs: [a, [b]]}", strings.Repeat("[", 2*maxNesting),
	} {
		f.Add(seed)
	}
	d := newDesk(f, holding("repo/p/AGENTS.md"))
	var entries []*Entry
	for _, name := range []string{"claude", "codex", "qwen", "gemini", "opencode", "hermes"} {
		entries = append(entries, d.entry(name, ""))
	}
	f.Fuzz(func(t *testing.T, text string) {
		for name := range strings.FieldsSeq(".claude/settings.json .codex/config.toml .qwen/settings.json .gemini/settings.json repo/opencode.json .hermes/config.yaml") {
			desk{t, d.home}.write(tree{name: text})
		}
		for _, e := range entries {
			e.Native()
			e.Warnings(Use{ObsidianCLI: true})
		}
		if rules := entries[4].opencodePermissions(); len(fromJSON[members](rules)) < 4 {
			t.Errorf("opencode would be given %s", rules)
		}
	})
}

func BenchmarkNative(b *testing.B) {
	d := newDesk(b, holding("repo/p/AGENTS.md repo/p/CLAUDE.md"))
	old := time.Now().Add(-time.Hour)
	if err := os.Chtimes(d.path("repo/p/AGENTS.md"), old, old); err != nil {
		b.Fatal(err)
	}
	for _, name := range []string{"claude", "codex", "qwen", "gemini", "opencode", "hermes"} {
		b.Run(name, func(b *testing.B) {
			for e := d.entry(name, ""); b.Loop(); {
				e.Native()
			}
		})
	}
}
