package claude

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"strings"

	"wegate/internal/agent"
	"wegate/internal/agent/permission"
	"wegate/internal/agent/stdio"
	"wegate/internal/util/safefs"
)

// describe turns a use of one of Claude's tools, in cwd, into a running call.
func describe(id, name string, input json.RawMessage, cwd, project string) agent.ToolCall {
	var in struct {
		Command   string `json:"command"`
		File      string `json:"file_path"`
		Notebook  string `json:"notebook_path"`
		Path      string `json:"path"`
		Pattern   string `json:"pattern"`
		Isolation string `json:"isolation"`
	}
	stdio.Decode(input, &in)
	path := cmp.Or(in.File, in.Notebook, in.Path)

	call := agent.ToolCall{Kind: agent.Unknown}
	switch name {
	case "Bash":
		call = permission.ShellCall(agent.POSIX, in.Command, cwd, project)
	case "PowerShell":
		call = permission.ShellCall(agent.PowerShell, in.Command, cwd, project)
	case "Monitor":
		call.Kind, call.Command = agent.Execute, in.Command
	case "Glob":
		call.Kind, call.Paths = agent.Read, globRoot(in.Pattern, absolute(path, cwd)[0])
	case "Read", "Grep", "LS":
		call.Kind, call.Paths = agent.Read, absolute(path, cwd)
	case "Edit", "MultiEdit", "Write", "NotebookEdit":
		call.Kind, call.Paths = agent.Edit, absolute(path, cwd)
	case "WebFetch", "WebSearch":
		call.Kind = agent.Fetch
	case "Skill", "ToolSearch", "TodoWrite", "TaskCreate", "TaskUpdate", "TaskList", "TaskGet",
		"ListAgents", askTool, enterPlanTool, exitPlanTool:
		call.Kind = agent.Meta
	case "Agent", "Task":
		// A subagent's own calls are checked one by one, but isolating it makes a worktree.
		if in.Isolation == "" {
			call.Kind = agent.Meta
		}
	}
	call.ID = id
	call.Name = name
	call.Status = agent.Running
	call.SetArguments(string(input))
	if rest, ok := strings.CutPrefix(name, "mcp__"); ok {
		// Both names may hold "__". Cutting at the last one keeps a server called
		// wegate__x from passing for wegate's own.
		if i := strings.LastIndex(rest, "__"); i >= 0 {
			call.Kind = agent.MCP
			call.Server, call.Name = rest[:i], rest[i+2:]
		}
	}
	return call
}

// globRoot returns the folder in which a pattern searches, which need not be dir.
func globRoot(pattern, dir string) []string {
	if !safefs.IsRelative(pattern) || strings.HasPrefix(pattern, "~") || strings.Contains(pattern, "..") {
		return absolute(filepath.Dir(pattern), dir)
	}
	return []string{dir}
}

// absolute returns the file that Claude takes path to mean. Claude expands ~
// before it asks; one that is left is kept, so that it does not pass for a file
// in the project.
func absolute(path, cwd string) []string {
	path = strings.TrimSpace(path)
	if path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/") {
		path = "/" + path
	}
	return []string{safefs.Abs(cwd, path)}
}
