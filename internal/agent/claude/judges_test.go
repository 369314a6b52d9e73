package claude

import (
	"encoding/json"
	"testing"

	"wegate/internal/agent"
	"wegate/internal/testkit/portable"
)

func TestWhichCallsAreJudgedWhateverClaudeAllows(t *testing.T) {
	power := func(path string) bool { return path == portable.Abs("/p/.mcp.json") }
	owner := &turn{guard: asInTerminal, limits: agent.Limits{GrantsPower: power}}
	guest := &turn{guard: everyAction, limits: agent.Limits{Tools: agent.ToolAccess{Guest: true}}}
	for _, c := range []struct {
		turn       *turn
		tool, file string
		want       bool
	}{
		{owner, "Write", ".mcp.json", true}, {owner, "Write", "note.md", false}, {owner, "Read", ".mcp.json", false},
		{guest, "Read", "note.md", true}, {&turn{guard: everyAction}, "Read", "note.md", false},
	} {
		call := describe("1", c.tool, json.RawMessage(`{"file_path":"`+c.file+`"}`), portable.Abs("/p"), portable.Abs("/p"))
		if got := c.turn.judges(call); got != c.want {
			t.Errorf("%s %s is judged: %v, want %v", c.tool, c.file, got, c.want)
		}
	}
}
