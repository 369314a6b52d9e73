package codex

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"wegate/internal/agent"
	"wegate/internal/agent/agenttest"
	"wegate/internal/testkit/portable"
)

type object = map[string]any

// standIn is a scripted agent that speaks as `codex app-server` does.
type standIn struct {
	threads map[string]*scriptedThread
	closing map[string]bool // threads whose next resume is refused, as the real program may do
	answers sync.Map        // the id of each request, and a channel for its result
	mu      sync.Mutex      // guards standard output
}

type scriptedThread struct {
	*standIn
	id, dir string
	servers []agent.MCPServer
	cancel  context.CancelFunc
}

func (s *standIn) print(v object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_ = json.NewEncoder(os.Stdout).Encode(v)
}

// historyFile has one byte for each turn of a thread.
func historyFile(id string) string { return filepath.Join(os.Getenv("HOME"), id) }

type request struct {
	ID     any
	Method string
	Result json.RawMessage
	Params struct {
		ThreadID, Cwd, ApprovalPolicy string
		Input                         []input
		Config                        overrides
	}
}

func serveStandIn() {
	s := &standIn{threads: map[string]*scriptedThread{}, closing: map[string]bool{}}
	for in := json.NewDecoder(os.Stdin); ; {
		var m request
		if in.Decode(&m) != nil {
			os.Exit(0)
		}
		if waiting, ok := s.answers.Load(m.ID); ok && m.Method == "" {
			waiting.(chan json.RawMessage) <- m.Result
		} else if m.ID != nil {
			s.serve(m)
		}
	}
}

func (s *standIn) serve(m request) {
	id := m.Params.ThreadID
	switch m.Method {
	case "thread/start", "thread/resume":
		if s.closing[id] {
			delete(s.closing, id)
			s.print(object{"id": m.ID, "error": rpcError{-32600, "thread " + id + " is closing; retry thread/resume after the thread is closed"}})
			return
		}
		if id == "" {
			id = rand.Text()
		} else if _, err := os.Stat(historyFile(id)); err != nil {
			s.print(object{"id": m.ID, "error": rpcError{-32600, "no rollout found for thread id " + id}})
			return
		}
		th := &scriptedThread{standIn: s, id: id, dir: m.Params.Cwd}
		for name, server := range m.Params.Config.Servers {
			th.servers = append(th.servers, agent.MCPServer{Name: name, URL: server.URL, Headers: server.Headers})
		}
		s.threads[id] = th
	case "turn/start":
		th := s.threads[id]
		ctx, cancel := context.WithCancel(context.Background())
		th.cancel = cancel
		go func() {
			defer cancel()
			th.turn(ctx, m.Params.Input[0].Text, m.Params.ApprovalPolicy != "never")
		}()
	case "thread/unsubscribe":
		delete(s.threads, id)
		s.closing[id] = true
		s.print(object{"method": "thread/closed", "params": object{"threadId": id}})
	case "turn/interrupt":
		s.threads[id].cancel()
	}
	s.print(object{"id": m.ID, "result": object{"thread": object{"id": id}}})
}

func (th *scriptedThread) notify(method string, p object) {
	p["threadId"] = th.id
	th.print(object{"method": method, "params": p})
}

func (th *scriptedThread) turn(ctx context.Context, prompt string, asks bool) {
	history, _ := os.ReadFile(historyFile(th.id))
	_ = os.WriteFile(historyFile(th.id), append(history, '.'), 0o600)
	turn := object{"id": rand.Text(), "status": "completed"}
	th.notify("turn/started", object{"turn": turn})
	var text []byte
	flush := func() {
		th.notify("item/completed", object{"item": object{"type": "agentMessage", "text": string(text)}})
		text = nil
	}
	err := agenttest.Stage{
		Dir: th.dir, Turns: len(history), MCP: th.servers,
		Say: func(more string) { text = append(text, more...) },
		Think: func(thought string) {
			th.notify("item/completed", object{"item": object{"type": "reasoning", "text": thought}})
		},
		Tool: func(c agent.ToolCall, ask bool, run agenttest.Action) bool {
			flush()
			return th.tool(c, ask && asks, run)
		},
	}.Play(ctx, prompt)
	flush()
	for range 2 {
		n := int64(len(history) + 1)
		th.notify("thread/tokenUsage/updated", object{"turnId": turn["id"], "tokenUsage": object{"total": tokens{100 * n, 20 * n}, "last": tokens{100, 20}}})
	}
	if refusal, ok := errors.AsType[*agenttest.Refusal](err); ok {
		// Codex would retry for as long as it is left to.
		th.notify("error", object{"willRetry": true, "error": object{
			"message": "Reconnecting... 1/5", "additionalDetails": fmt.Sprintf("unexpected status %d: %v", refusal.Status, refusal),
		}})
		<-ctx.Done()
	}
	if err != nil {
		turn["status"] = "interrupted"
	}
	th.notify("turn/completed", object{"turn": turn})
}

func (th *scriptedThread) tool(c agent.ToolCall, ask bool, run agenttest.Action) bool {
	wrapped := filepath.ToSlash(portable.Abs("/bin/bash")) + " -lc '" + strings.ReplaceAll(c.Command, "'", `'"'"'`) + "'"
	it := object{"type": "commandExecution", "command": wrapped, "cwd": th.dir}
	method, p := "item/commandExecution/requestApproval", object{"itemId": c.ID, "command": wrapped, "cwd": th.dir}
	switch c.Kind {
	case agent.Edit:
		it = object{"type": "fileChange", "changes": []object{{"path": c.Paths[0]}}}
		method, p = "item/fileChange/requestApproval", object{"itemId": c.ID}
	case agent.MCP:
		it = object{"type": "mcpToolCall", "server": c.Server, "tool": c.Name, "arguments": json.RawMessage(c.Arguments)}
		method, p = "mcpServer/elicitation/request", object{"serverName": c.Server, "_meta": object{"codex_approval_kind": "mcp_tool_call"}}
	}
	it["id"], it["status"] = c.ID, "inProgress"
	th.notify("item/started", object{"item": it})
	allowed := !ask || th.approved(method, p)
	it["status"] = "failed"
	if allowed {
		output, failed := run()
		if c.Kind == agent.MCP {
			it["result"] = object{"content": []object{{"type": "text", "text": output}}}
		} else {
			it["aggregatedOutput"] = output
		}
		if !failed {
			it["status"] = "completed"
		}
	}
	th.notify("item/completed", object{"item": it})
	return allowed
}

func (th *scriptedThread) approved(method string, p object) bool {
	id, answered := rand.Text(), make(chan json.RawMessage, 1)
	th.answers.Store(id, answered)
	p["threadId"] = th.id
	th.print(object{"id": id, "method": method, "params": p})
	var answer struct{ Decision, Action string }
	_ = json.Unmarshal(<-answered, &answer)
	return answer.Decision+answer.Action == "accept"
}
