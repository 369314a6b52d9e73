package acp

import (
	"encoding/json"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"wegate/internal/agent/stdio"
)

// toolResult is what an agent has revealed of a call's result.
type toolResult struct {
	text   string
	known  bool // if text is empty, the tool returned nothing
	cut    bool // the agent has left a part out
	failed bool // whatever the call's status says
}

// rawOutput has the fields that matter, under each agent's names for them.
type rawOutput struct {
	Output    *string  // Qwen, opencode: what a command printed
	Truncated bool     // Qwen
	Metadata  struct { // opencode
		Exit      int
		Truncated bool
	}
	// An MCP server's result, passed on as it came.
	Content stdio.Content
	IsError bool
}

// merge takes the result in u, which replaces any earlier one.
func (r *toolResult) merge(u *update, kind sdk.ToolKind) {
	var raw rawOutput
	stdio.Decode(u.RawOutput, &raw)
	r.cut = r.cut || raw.Truncated || raw.Metadata.Truncated
	r.failed = r.failed || raw.IsError || raw.Metadata.Exit != 0

	var plain string
	stdio.Decode(u.RawOutput, &plain)
	shown := u.toolText()
	switch {
	case kind == sdk.ToolKindExecute && raw.Output != nil: // what Qwen shows repeats the command
		r.text = *raw.Output
	case shown != "":
		r.text = shown
	case raw.Content != "":
		r.text = string(raw.Content)
	case plain != "":
		r.text = plain
	case kind != sdk.ToolKindEdit && isObject(u.RawOutput):
		r.text = string(u.RawOutput)
	case kind == sdk.ToolKindExecute && string(u.Content) == "[]":
		// Gemini shows what commands print, so this one printed nothing.
	default:
		return
	}
	r.known = true
}

// isObject reports whether raw is a JSON object with at least one field.
func isObject(raw json.RawMessage) bool { return len(raw) > len("{}") && raw[0] == '{' }

// toolText returns the text that an update shows of a tool call.
func (u *update) toolText() string {
	var items []struct{ Content struct{ Text string } }
	stdio.Decode(u.Content, &items)
	var texts []string
	for _, item := range items {
		if item.Content.Text != "" {
			texts = append(texts, item.Content.Text)
		}
	}
	return strings.Join(texts, "\n")
}
