package acp

import (
	"cmp"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"wegate/internal/agent"
	"wegate/internal/agent/stdio"
)

// readProse takes a call's name and command from the text that announces it,
// such as the title "terminal: ls" with the content "$ ls". A title is cut short.
func (c *toolCall) readProse(u *update) {
	if c.kind == sdk.ToolKindEdit {
		// A patch of several files has their paths as one, with commas between.
		for _, path := range slices.Clone(c.paths) {
			c.addPaths(strings.Split(path, ", ")...)
		}
	}
	if c.status != agent.Running {
		c.result.readProse()
	}
	if u.SessionUpdate != "tool_call" {
		return
	}
	name, _, _ := strings.Cut(u.Title, ":")
	name, _, _ = strings.Cut(name, " (")
	c.name = cmp.Or(c.name, strings.ReplaceAll(name, " ", "_"))
	if command, ok := strings.CutPrefix(u.toolText(), "$ "); ok && c.kind == sdk.ToolKindExecute {
		c.command = command
		c.arguments = commandArguments(command, "") // those of its request describe Hermes's scan
	}
}

// readProse finds the marks of a cut and of an MCP server's error in a result.
// Hermes wraps a server's result in a tag, after a warning to the model.
func (r *toolResult) readProse() {
	r.cut = r.cut || strings.Contains(r.text, " chars total, truncated)")
	if !strings.HasPrefix(r.text, "<untrusted_tool_result ") {
		return
	}
	_, body, _ := strings.Cut(r.text, "\n\n")
	r.text = strings.TrimSuffix(body, "\n</untrusted_tool_result>")
	var wrapped struct{ Result, Error string }
	stdio.Decode([]byte(r.text), &wrapped)
	r.text = cmp.Or(wrapped.Error, wrapped.Result, r.text)
	r.failed = r.failed || wrapped.Error != ""
}

// matchLocked gives a permission request the id of the latest call that it fits.
// One that fits none stays a call of its own.
func (t *turn) matchLocked(u *update) {
	var request toolCall
	request.merge(u)
	latest := 0
	for id, c := range t.calls {
		fits := c.kind == request.kind && c.command == request.command && slices.Equal(c.paths, request.paths)
		if fits && !c.asked && c.place > latest {
			latest, u.ToolCallID = c.place, id
		}
	}
}
