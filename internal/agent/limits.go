package agent

import (
	"path"
	"slices"

	"wegate/internal/util/sandbox"
)

// Limits are what one turn may do, besides its level. The zero value has none.
type Limits struct {
	Tools ToolAccess
	// GrantsPower, if set, names the files whose every change must go to Permit.
	GrantsPower func(path string) bool

	// The rest is for an agent that runs inside wegate. A program has it in its Launch.

	// Reach, unless it is nil, is what the file tools may touch.
	Reach *sandbox.Policy
	// Sandbox, unless it is nil, confines commands. Env is added to their environment.
	Sandbox *sandbox.Policy
	Env     []string
}

// ToolAccess is who calls MCP tools in one turn, and which they may call.
type ToolAccess struct {
	Sender   string // empty if no person set the turn off
	Guest    bool
	ReadOnly bool
	// GuestTools has the patterns of the only tools that guests get. If it is nil,
	// they get all.
	GuestTools []string
	// Refused, if set, is told of each call that is refused.
	Refused func(ToolCall)
}

// Offers reports whether the turn gets a server's tool at all.
func (a ToolAccess) Offers(server, tool string) bool {
	return !a.Guest || a.GuestTools == nil || slices.ContainsFunc(a.GuestTools, func(pattern string) bool {
		return slices.ContainsFunc(toolNames(server, tool), func(name string) bool {
			matched, _ := path.Match(pattern, name) // the config has checked it
			return matched
		})
	})
}

// Allows reports whether the turn may call a tool, which may be marked destructive.
func (a ToolAccess) Allows(server, tool string, destructive bool) bool {
	return a.Names(server, tool) || a.Offers(server, tool) && (!destructive || !a.ReadOnly)
}

// Names reports whether GuestTools has a tool by its exact name.
func (a ToolAccess) Names(server, tool string) bool {
	return slices.ContainsFunc(toolNames(server, tool), func(name string) bool { return slices.Contains(a.GuestTools, name) })
}

// toolNames are the ways to write a tool in the config.
func toolNames(server, tool string) []string {
	return []string{tool, server + "." + tool, server + "/" + tool, "mcp__" + server + "__" + tool}
}
