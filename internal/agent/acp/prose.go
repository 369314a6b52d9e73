package acp

import (
	"cmp"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"wegate/internal/agent"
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
	if u.SessionUpdate != "tool_call" {
		return
	}
	name, _, _ := strings.Cut(u.Title, ":")
	name, _, _ = strings.Cut(name, " (")
	c.name = cmp.Or(c.name, strings.ReplaceAll(name, " ", "_"))
	var content []struct{ Content struct{ Text string } }
	if decode(u.Content, &content); c.kind == sdk.ToolKindExecute && len(content) > 0 {
		if command, ok := strings.CutPrefix(content[0].Content.Text, "$ "); ok {
			c.command = command
		}
	}
}

// matchLocked gives a permission request the id of the latest call that it fits.
// One that fits none stays a call of its own.
func (t *turn) matchLocked(u *update) {
	var request toolCall
	request.merge(u)
	latest := 0
	for id, c := range t.calls {
		fits := c.kind == request.kind && c.command == request.command && slices.Equal(c.paths, request.paths)
		if fits && !c.asked && c.status == agent.Running && c.place > latest {
			latest, u.ToolCallID = c.place, id
		}
	}
}
