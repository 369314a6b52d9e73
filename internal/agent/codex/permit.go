package codex

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"wegate/internal/agent"
	"wegate/internal/agent/stdio"
	"wegate/internal/util/safefs"
)

// askAlways is the policy under which Codex asks before every command and patch,
// except for commands that the user's own .rules files allow.
const askAlways = "untrusted"

// setLevel leaves every decision to Permit, and none to Codex's sandbox. In the
// sandbox an approved command cannot write or reach a socket, and Codex runs it
// a second time outside only if its failure looks like the sandbox's doing.
func (p *turnParams) setLevel(level agent.Level) {
	p.ApprovalPolicy, p.Reviewer, p.Sandbox = askAlways, "user", sandbox{"dangerFullAccess"}
	if level == agent.All {
		p.ApprovalPolicy = "never"
	}
}

// answer answers a request from Codex. With no turn, no tool may run.
func (s *server) answer(t *turn, m incoming) {
	send := func(result string) { s.conn.Send(message{ID: m.ID, Result: json.RawMessage(result)}) }
	decide := func(yes, no string) {
		verdict := func(allowed bool) {
			if allowed {
				send(yes)
			} else {
				send(no)
			}
		}
		if t == nil || t.level == agent.All {
			verdict(t != nil)
		} else {
			t.Permit(t.asksAbout(m), verdict)
		}
	}
	switch m.Method {
	case "item/commandExecution/requestApproval", "item/fileChange/requestApproval":
		decide(`{"decision":"accept"}`, `{"decision":"decline"}`)
	case "mcpServer/elicitation/request":
		if m.Params.Meta.Kind == "mcp_tool_call" {
			decide(`{"action":"accept","content":{}}`, `{"action":"decline"}`)
		} else {
			send(`{"action":"decline"}`) // a server's own form, which nobody can fill in
		}
	case "item/permissions/requestApproval":
		send(`{"permissions":{},"scope":"turn"}`) // a grant would let later calls past Permit
	case "item/tool/requestUserInput":
		send(`{"answers":{}}`)
	default:
		s.conn.Send(message{ID: m.ID, Error: &rpcError{methodNotFound, "not supported"}})
	}
}

// asksAbout returns the call that a request for approval is about.
func (t *turn) asksAbout(m incoming) agent.ToolCall {
	p := m.Params
	id := cmp.Or(p.ItemID, "request-"+string(m.ID))
	if p.Command != "" {
		call, _ := describe(item{Type: "commandExecution", ID: id, Command: p.Command, Cwd: p.Cwd}, t.thread.server.dir)
		return call
	}
	if call, known := t.Call(id); known {
		return call
	}
	if p.Server == "" {
		return agent.ToolCall{ID: id, Kind: agent.Unknown, Name: m.Method, Status: agent.Running}
	}
	// The request for an MCP call does not name its item.
	for i, id := range t.mcpCalls {
		call, _ := t.Call(id)
		if call.Status == agent.Running && call.Server == p.Server && call.Name == cmp.Or(p.Meta.Tool, call.Name) {
			t.mcpCalls = slices.Delete(t.mcpCalls, i, i+1)
			return call
		}
	}
	return agent.ToolCall{ID: id, Kind: agent.MCP, Server: p.Server, Name: cmp.Or(p.Meta.Tool, "tool"), Status: agent.Running}
}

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
			call.Paths = appendPath(appendPath(call.Paths, change.Path, project), change.Kind.MovePath, project)
		}
	case "mcpToolCall":
		call.Kind, call.Server, call.Name = agent.MCP, it.Server, it.Tool
	case "imageView":
		call.Kind, call.Name, call.Paths = agent.Read, "view_image", appendPath(nil, it.Path, project)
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
	return call, true
}

func appendPath(paths []string, path, project string) []string {
	switch {
	case path == "":
		return paths
	case filepath.IsAbs(path):
		return append(paths, path)
	}
	return append(paths, filepath.Join(project, path))
}

// shellCall takes the command out of the `/bin/bash -lc '…'` around it. The
// model can name the shell, so one from inside the project stays in view.
func shellCall(wrapped, cwd, project string) agent.ToolCall {
	args := stdio.Words(wrapped)
	if len(args) < 3 || !filepath.IsAbs(args[0]) || safefs.Within(project, args[0]) {
		return agent.ToolCall{Kind: agent.Execute, Command: wrapped}
	}
	options, command := strings.Join(args[1:len(args)-1], " "), args[len(args)-1]
	switch strings.TrimSuffix(strings.ToLower(filepath.Base(args[0])), ".exe") {
	case "bash", "zsh", "sh", "dash":
		if options == "-lc" || options == "-c" {
			return stdio.ShellCall(command, cwd, project)
		}
	case "pwsh", "powershell":
		if strings.TrimPrefix(options, "-NoProfile ") == "-Command" && cwd == project {
			return agent.ToolCall{Kind: agent.Execute, Command: command}
		}
	}
	return agent.ToolCall{Kind: agent.Execute, Command: wrapped}
}
