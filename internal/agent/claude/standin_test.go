package claude

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"wegate/internal/agent"
	"wegate/internal/agent/agenttest"
)

type object = map[string]any

// standIn is a scripted agent that speaks as Claude Code does.
type standIn struct {
	id, file string // file has one byte for each turn of the session
	servers  []agent.MCPServer
	cancel   context.CancelFunc
	answers  chan json.RawMessage
	cost     float64

	mu sync.Mutex // guards standard output
}

func (s *standIn) print(v object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	v["session_id"] = s.id
	_ = json.NewEncoder(os.Stdout).Encode(v)
}

func serveStandIn() {
	id := os.Args[len(os.Args)-1]
	s := &standIn{id: id, file: filepath.Join(os.Getenv("HOME"), id), cancel: func() {}, answers: make(chan json.RawMessage, 8)}
	if _, err := os.Stat(s.file); err != nil && slices.Contains(os.Args, "--resume") {
		s.print(object{"type": "result", "subtype": "error_during_execution", "is_error": true,
			"errors": []string{"No conversation found with session ID: " + id}})
		os.Exit(1)
	}
	for in := json.NewDecoder(os.Stdin); ; {
		var m struct {
			Type      string
			RequestID string `json:"request_id"`
			Request   control
			Response  response[json.RawMessage]
			Message   struct{ Content []inputBlock }
		}
		if in.Decode(&m) != nil {
			os.Exit(0)
		}
		switch m.Type {
		case "control_request":
			s.control(m.RequestID, m.Request)
		case "control_response":
			s.answers <- m.Response.Response
		case "user":
			ctx, cancel := context.WithCancel(context.Background())
			s.cancel = cancel
			go func() {
				defer cancel()
				s.turn(ctx, m.Message.Content[len(m.Message.Content)-1].Text)
			}()
		}
	}
}

func (s *standIn) control(id string, c control) {
	for name, server := range c.Servers {
		s.servers = append(s.servers, agent.MCPServer{Name: name, URL: server.URL, Headers: server.Headers})
	}
	if c.Subtype == "interrupt" {
		s.cancel()
	}
	s.print(object{"type": "control_response", "response": object{"subtype": "success", "request_id": id, "response": object{}}})
}

func (s *standIn) block(role string, b object) {
	s.print(object{"type": role, "message": object{"content": []object{b}}})
}

func (s *standIn) turn(ctx context.Context, prompt string) {
	history, _ := os.ReadFile(s.file)
	_ = os.WriteFile(s.file, append(history, '.'), 0o600)
	dir, _ := os.Getwd()
	var text []byte
	flush := func() {
		s.block("assistant", object{"type": "text", "text": string(text)})
		text = nil
	}
	err := agenttest.Stage{
		Dir: dir, Turns: len(history), MCP: s.servers,
		Say:   func(more string) { text = append(text, more...) },
		Think: func(thought string) { s.block("assistant", object{"type": "thinking", "thinking": thought}) },
		Tool: func(c agent.ToolCall, _ bool, run agenttest.Action) bool {
			flush()
			return s.tool(c, run)
		},
	}.Play(ctx, prompt)

	s.cost += 0.25
	result := object{"type": "result", "subtype": "success", "result": string(text), "is_error": err != nil,
		"total_cost_usd": s.cost, "usage": object{"input_tokens": 10, "cache_read_input_tokens": 90, "output_tokens": 20}}
	if refusal, ok := errors.AsType[*agenttest.Refusal](err); ok {
		words := fmt.Sprintf("API Error: %d %v", refusal.Status, refusal)
		s.print(object{"type": "assistant", "error": "unknown", "message": object{"content": []object{{"type": "text", "text": words}}}})
		result["result"], result["api_error_status"] = words, refusal.Status
	} else if err != nil {
		result["subtype"], result["result"] = "error_during_execution", ""
	} else {
		flush()
	}
	s.print(result)
}

// tool asks twice, as Claude does when the user has an "ask" rule for the tool.
func (s *standIn) tool(c agent.ToolCall, run agenttest.Action) bool {
	name, input := "Bash", any(object{"command": c.Command})
	switch c.Kind {
	case agent.Edit:
		name, input = "Write", object{"file_path": c.Paths[0]}
	case agent.MCP:
		name, input = "mcp__"+c.Server+"__"+c.Name, json.RawMessage(c.Arguments)
	}
	s.block("assistant", object{"type": "tool_use", "id": c.ID, "name": name, "input": input})
	var hook hookOutput
	var verdict toolAnswer
	s.ask(object{"subtype": "hook_callback", "input": object{"tool_use_id": c.ID, "tool_name": name, "tool_input": input}}, &hook)
	if hook.Output == nil || hook.Output.Decision == "allow" {
		s.ask(object{"subtype": "can_use_tool", "tool_use_id": c.ID, "tool_name": name, "input": input}, &verdict)
	}
	allowed := verdict.Behavior == "allow"
	output, failed := "Denied.", true
	if allowed {
		output, failed = run()
	}
	s.block("user", object{"type": "tool_result", "tool_use_id": c.ID, "content": output, "is_error": failed})
	return allowed
}

func (s *standIn) ask(request object, answer any) {
	s.print(object{"type": "control_request", "request_id": "r", "request": request})
	_ = json.Unmarshal(<-s.answers, answer)
}
