package acp_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"wegate/internal/agent"
	"wegate/internal/agent/acp"
)

func shown(text string) string {
	quoted, _ := json.Marshal(text)
	return `"content":[{"type":"content","content":{"type":"text","text":` + string(quoted) + `}}]`
}

// The updates have the shapes that the programs were seen to send.
func TestResults(t *testing.T) {
	t.Parallel()
	const done = `"status":"completed",`
	hermesMCP := func(body string) string {
		return shown("<untrusted_tool_result source=\"mcp__crm__sum\">\nA warning.\n\n" + body + "\n</untrusted_tool_result>")
	}
	for name, c := range map[string]struct {
		kind, last string
		want       agent.ToolCall
	}{
		"qwen repeats the command": {"execute", done + shown("Command: echo 7\nOutput: 7") + `,"rawOutput":{"output":"7","truncated":true}`,
			agent.ToolCall{Status: agent.Completed, Output: "7", OutputCut: true}},
		"opencode gives an exit code": {"execute", done + `"rawOutput":{"output":"no","metadata":{"exit":2}}`,
			agent.ToolCall{Status: agent.Failed, Output: "no"}},
		"gemini ran a quiet command": {"execute", done + `"content":[]`, agent.ToolCall{Status: agent.Completed}},
		"gemini hides what it read":  {"read", done + `"content":[]`, agent.ToolCall{Status: agent.Completed, OutputUnknown: true}},
		"hermes wraps a result":      {"other", done + hermesMCP(`{"result": "12"}`), agent.ToolCall{Status: agent.Completed, Output: "12"}},
		"hermes wraps an error":      {"other", done + hermesMCP(`{"error": "down"}`), agent.ToolCall{Status: agent.Failed, Output: "down"}},
		"hermes cuts a result": {"execute", done + shown("1\n... (900 chars total, truncated)"),
			agent.ToolCall{Status: agent.Completed, Output: "1\n... (900 chars total, truncated)", OutputCut: true}},
		"an MCP result as it came": {"other", done + `"rawOutput":{"content":[{"type":"text","text":"down"}],"isError":true}`,
			agent.ToolCall{Status: agent.Failed, Output: "down"}},
		"no end is reported": {"read", `"status":"in_progress"`, agent.ToolCall{Status: agent.Running, OutputUnknown: true}},
		"a line of 9 MiB": {"read", done + shown(strings.Repeat("字", 3<<20)),
			agent.ToolCall{Status: agent.Completed, Output: strings.Repeat("字", agent.MaxOutput/3), OutputCut: true}},
	} {
		t.Run(name, func(t *testing.T) {
			r, err := play(t, acp.Options{CallsInProse: strings.HasPrefix(name, "hermes")},
				update("tool_call", `"toolCallId":"1","kind":"`+c.kind+`",`+shown("About to run.")),
				update("tool_call_update", `"toolCallId":"1",`+c.last),
				stop("end_turn"))
			must(t, err)
			call := r.Calls()[0]
			got := agent.ToolCall{Status: call.Status, Output: call.Output, OutputCut: call.OutputCut, OutputUnknown: call.OutputUnknown}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("(-want +got):\n%.1000s", diff)
			}
		})
	}
}
