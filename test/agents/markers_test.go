//go:build real

package agents

import (
	"path"
	"slices"
	"strings"
	"testing"

	"wegate/context/briefing"
	"wegate/internal/testkit/rig"
	"wegate/internal/turn"
)

// marker is a word that stands in one file only.
type marker struct {
	file string
	by   string // the agents that load the file by themselves; in brackets if they list only a skill's name
}

// markers are the table in docs/agents.md. wegate must bring each to every agent.
var markers = []marker{
	{vault + "AGENTS.md", "codex qwen opencode hermes"},
	{vault + "CLAUDE.md", "claude"},
	{vault + "GEMINI.md", "gemini"},
	{vault + "QWEN.md", "qwen"},
	{repo + "AGENTS.md", "codex qwen opencode"},
	{vault + ".claude/rules/style.md", "claude"},
	{vault + ".agents/skills/shared/SKILL.md", "(codex) qwen gemini opencode"},
	{vault + ".agents/skills/category/nested/SKILL.md", "(codex) opencode"},
	{vault + ".claude/skills/for-claude/SKILL.md", "claude opencode"},
	{vault + ".codex/skills/for-codex/SKILL.md", "(codex)"},
	{vault + ".qwen/skills/for-qwen/SKILL.md", "qwen"},
	{vault + ".gemini/skills/for-gemini/SKILL.md", "gemini"},
	{vault + ".opencode/skills/for-opencode/SKILL.md", "opencode"},
	{vault + ".hermes/skills/for-hermes/SKILL.md", ""},
	{repo + ".agents/skills/at-root/SKILL.md", "(codex) opencode"},
	{repo + ".claude/skills/claude-at-root/SKILL.md", "claude opencode"},
	{vault + "MEMORY.md", ""},
	{".wegate/SOUL.md", ""},
	{".wegate/USER.md", ""},
	{".wegate/MEMORY.md", ""},
	{".wegate/skills/everywhere/SKILL.md", ""},
}

// personal are the agents' own files. Each must reach its agent, and no other.
var personal = []marker{
	{".claude/CLAUDE.md", "claude opencode"},
	{".claude/skills/my-claude/SKILL.md", "claude opencode"},
	{".agents/skills/my-shared/SKILL.md", "(codex) qwen gemini opencode"},
	{".codex/AGENTS.md", "codex"},
	{".qwen/QWEN.md", "qwen"},
	{".gemini/GEMINI.md", "gemini"},
	{".hermes/SOUL.md", "hermes"},
	{".hermes/memories/MEMORY.md", "hermes"},
	{".hermes/memories/USER.md", "hermes"},
	{".hermes/skills/mine/my-hermes/SKILL.md", "hermes"},
}

func (m marker) word() string {
	name := strings.NewReplacer(vault, "vault-", repo, "root-", "/SKILL.md", "", "skills/", "", "/", "-", ".", "").Replace(m.file)
	return "MARK-" + name + "-END"
}

func (m marker) loadedBy(agent string) bool { return slices.Contains(strings.Fields(m.by), agent) }

func skill(file, description string) string {
	return "---\nname: " + path.Base(path.Dir(file)) + "\ndescription: " + description + "\n---\nDo as the description says.\n"
}

func (d *desk) plant(all ...marker) {
	for _, m := range all {
		if text := m.word() + "\n"; path.Base(m.file) == "SKILL.md" {
			d.Write(m.file, skill(m.file, m.word()))
		} else {
			d.Write(m.file, text)
		}
	}
}

// loaders returns who loads each file, as explain says.
func (d *desk) loaders() (by map[string]briefing.LoadedBy, warnings []string) {
	var e turn.Explanation
	d.JSON(&e, "explain", "hello")
	by = map[string]briefing.LoadedBy{}
	for _, s := range e.Sources {
		by[s.Path] = s.LoadedBy
	}
	for _, s := range e.Skills {
		by[s.Path] = s.LoadedBy
	}
	return by, e.Warnings
}

// wantNative checks that the terminal's request and explain agree with the markers.
func (d *desk) wantNative(t *testing.T, terminal string, all ...marker) {
	t.Helper()
	by, _ := d.loaders()
	for _, m := range all {
		want := m.loadedBy(d.agent)
		if got := strings.Contains(terminal, m.word()); got != want {
			t.Errorf("in a terminal %s is loaded: %v, want %v", m.file, got, want)
		}
		if m.loadedBy("(" + d.agent + ")") {
			rig.Contains(t, terminal, path.Base(path.Dir(m.file))+"/SKILL.md")
			want = slices.Contains(personal, m) // of the others, wegate adds the description
		}
		if got := by[d.Path(m.file)]; (got == briefing.ByAgent) != want {
			t.Errorf("explain says that %s is loaded by %q", m.file, got)
		}
	}
}

func (d *desk) wantCount(t *testing.T, want int, words ...string) {
	t.Helper()
	for _, word := range words {
		if got := strings.Count(d.sent(), word); got != want {
			t.Errorf("the model got %s %d times, want %d", word, got, want)
		}
	}
}

func (d *desk) wantMarkersOnce(t *testing.T) {
	t.Helper()
	for _, m := range markers {
		d.wantCount(t, 1, m.word())
	}
	for _, m := range personal {
		if m.loadedBy(d.agent) {
			d.wantCount(t, 1, m.word())
		} else {
			d.wantCount(t, 0, m.word())
		}
	}
}
