package codex

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"wegate/internal/agent"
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
		if t == nil || !t.Go(func(ctx context.Context) { send(t.askQuestions(ctx, m.Params.Questions)) }) {
			send(noAnswers)
		}
	default:
		s.conn.Send(message{ID: m.ID, Error: &rpcError{methodNotFound, "not supported"}})
	}
}

// asksAbout returns the call that a request for approval is about.
func (t *turn) asksAbout(m incoming) agent.ToolCall {
	p := m.Params
	id := cmp.Or(p.ItemID, "request-"+string(m.ID))
	if p.Command != "" {
		call, _ := describe(item{Type: "commandExecution", ID: id, Command: p.Command, Cwd: p.Cwd, Reason: p.Reason}, t.thread.server.dir)
		return call
	}
	if call, known := t.Call(id); known && call.Status == agent.Running {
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
