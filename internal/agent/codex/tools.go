package codex

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"strings"

	"wegate/internal/agent"
	"wegate/internal/agent/permission"
	"wegate/internal/util/safefs"
)

// describe turns an item into a running call, if it is one.
func describe(it item, project string) (agent.ToolCall, bool) {
	var call agent.ToolCall
	switch it.Type {
	case "commandExecution":
		call = shellCall(it.Command, cmp.Or(it.Cwd, project), project)
		call.Name = "shell"
	case "fileChange":
		call.Kind, call.Name = agent.Edit, "apply_patch"
		for _, change := range it.Changes {
			call.Paths = appendPath(call.Paths, change.Path, project)
			call.Paths = appendPath(call.Paths, change.Kind.MovePath, project)
		}
	case "mcpToolCall":
		call = agent.ToolCall{Kind: agent.MCP, Server: it.Server, Name: it.Tool}
	case "imageView":
		call = agent.ToolCall{Kind: agent.Read, Name: "view_image", Paths: appendPath(nil, it.Path, project)}
	case "webSearch":
		call.Kind, call.Name = agent.Fetch, "web_search"
	case "collabAgentToolCall":
		call.Kind, call.Name = agent.Meta, it.Tool
	case "imageGeneration", "dynamicToolCall":
		call.Kind, call.Name = agent.Unknown, cmp.Or(it.Tool, it.Type)
	default:
		return call, false
	}
	call.ID, call.Status = it.ID, agent.Running
	call.SetArguments(argumentsOf(it))
	return call, true
}

// argumentsOf returns a call's arguments as JSON. Codex gives those of its own
// tools only as fields of the item.
func argumentsOf(it item) string {
	if len(it.Arguments) > 0 {
		return string(it.Arguments)
	}
	text, _ := json.Marshal(struct { // strings always encode
		Command string   `json:"command,omitempty"`
		Cwd     string   `json:"cwd,omitempty"`
		Path    string   `json:"path,omitempty"`
		Query   string   `json:"query,omitempty"`
		Changes []change `json:"changes,omitempty"`
		Reason  string   `json:"justification,omitempty"`
	}{it.Command, it.Cwd, it.Path, it.Query, it.Changes, it.Reason})
	return string(text)
}

// endCall ends a call as its completed item says.
func endCall(call *agent.ToolCall, it item) {
	status := agent.Completed
	switch {
	case it.Status == "declined":
		status = agent.Denied
	case it.Status == "failed", it.Result.IsError, it.Error.Message != "":
		status = agent.Failed
	}
	output := cmp.Or(it.Output, string(it.Result.Content), it.Error.Message)
	if structured := string(it.Result.Structured); output == "" && structured != "null" {
		output = structured
	}
	call.End(status, output)
	call.OutputUnknown = it.Type != "commandExecution" && it.Type != "mcpToolCall" && output == ""
}

func appendPath(paths []string, path, project string) []string {
	switch {
	case path == "":
		return paths
	case filepath.IsAbs(path):
		return append(paths, path)
	}
	return append(paths, safefs.Abs(project, path))
}

// utf8Prefixes are what versions of Codex put before a command for PowerShell.
var utf8Prefixes = []string{
	"[Console]::OutputEncoding=[System.Text.Encoding]::UTF8;\n",
	"try { [Console]::OutputEncoding=[System.Text.Encoding]::UTF8 } catch {}\n",
}

// shellCall takes the command out of the `/bin/bash -lc '…'` or
// `powershell.exe -Command '…'` around it. Any other wrapper stays in view.
func shellCall(wrapped, cwd, project string) agent.ToolCall {
	shell, command, ok := permission.Unwrap(wrapped, project)
	if !ok {
		return agent.ToolCall{Kind: agent.Execute, Command: wrapped}
	}
	if shell == agent.PowerShell {
		for _, prefix := range utf8Prefixes {
			command = strings.TrimPrefix(command, prefix)
		}
	}
	return permission.ShellCall(shell, command, cwd, project)
}
