//go:build real

package agents

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"wegate/internal/store"
	"wegate/internal/testkit/modeltest"
	"wegate/internal/testkit/rig"
)

// Someone with two vaults writes from WeChat, and a real ACP agent answers from the right one.
func TestRealTwoVaults(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "qwen")
	lesson := []marker{{file: vault + "AGENTS.md"}, {file: vault + "CLAUDE.md"}, {file: vault + "MEMORY.md"}, {file: vault + ".claude/skills/grammar/SKILL.md"}}
	notes := []marker{{file: "notes/AGENTS.md"}, {file: "notes/MEMORY.md"}}
	d.plant(append(lesson, notes...)...)
	d.Write("notes/.obsidian/", "")
	d.Configure(fmt.Sprintf(`language = "en"
default_project = "notes"
[projects.notes]
dir = "~/notes"
agent = "qwen"
[projects.japanese]
dir = %q
agent = "qwen"
keywords = ["日语学习"]
allow_commands = ["pwd"]
`, d.Path(vault)))
	knows := func(times int, all []marker) {
		t.Helper()
		for _, m := range all {
			d.wantCount(t, times, m.word())
		}
	}
	rig.Contains(t, d.Run("explain", "日语学习 駅はどこですか"), d.Path(vault+"AGENTS.md"), lesson[2].word())
	d.serve()

	answer := d.play(modeltest.Shell("pwd"))
	rig.Contains(t, d.next(t, d.owner, "日语学习 駅はどこですか"), answer, "japanese")
	rig.Contains(t, strings.Join(d.model.Last().Results, "\n"), d.Path(vault))
	knows(1, lesson)
	knows(0, notes)
	var turn store.TurnView
	d.JSON(&turn, "turns", "show", strconv.FormatInt(d.lastTurn().ID, 10))
	rig.Contains(t, turn.Prompt, "駅はどこですか", turn.StartedAt.Format("2006-01"))
	rig.Contains(t, d.model.Last().Text, turn.Prompt)

	answer = d.play()
	rig.Contains(t, d.next(t, d.owner, "第二句呢"), answer, "japanese")
	d.wantCount(t, 1, "駅はどこですか")
	knows(1, lesson)

	d.ask(t, d.owner, "#notes 买牛奶")
	d.wantCount(t, 0, "駅はどこですか")
	knows(0, lesson)
	knows(1, notes)
}
