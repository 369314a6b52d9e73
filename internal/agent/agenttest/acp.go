package agenttest

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"sync"

	acp "github.com/coder/acp-go-sdk"

	"wegate/internal/agent"
)

// ACPArg is the first argument that makes ServeACPIfAsked act.
const ACPArg = "scripted-acp"

// ServeACPIfAsked turns this process into the scripted ACP agent if its
// arguments are ACPArg and a state folder. Call it first in main or TestMain.
func ServeACPIfAsked() {
	if len(os.Args) != 3 || os.Args[1] != ACPArg {
		return
	}
	if err := ServeACP(os.Stdin, os.Stdout, os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// ServeACP is a scripted ACP agent, which runs until in ends. It keeps its
// sessions in the folder state, with a log for ReadPrompts; processes may share
// the folder. Like real agents, it stores a session only once it has been
// prompted, replays it on loading, and starts in a mode that never asks.
func ServeACP(in io.Reader, out io.Writer, state string) error {
	if err := os.MkdirAll(filepath.Join(state, "sessions"), 0o700); err != nil {
		return err
	}
	a := &acpAgent{state: state, sessions: map[string]*acpSession{}}
	a.mu.Lock()
	a.conn = acp.NewConnection(a.handle, out, in)
	a.conn.SetLogger(slog.New(slog.DiscardHandler))
	a.mu.Unlock()
	<-a.conn.Done()
	return nil
}

// The scripted agent's modes.
const (
	askingMode = "default"
	boldMode   = "yolo"
)

type object = map[string]any

type acpAgent struct {
	state string
	conn  *acp.Connection

	mu       sync.Mutex // guards sessions and their fields
	sessions map[string]*acpSession
}

type acpSession struct {
	id, dir, mode, model string
	servers              []agent.MCPServer
	turns                int
	cancel               context.CancelFunc
}

// acpParams has the parameters of every method.
type acpParams struct {
	SessionID, Cwd, ModeID, ModelID string
	Prompt                          []struct{ Type, Text, MimeType string }
	MCPServers                      []struct {
		Name, Command, URL string
		Args               []string
		Env, Headers       namedValues
	}
}

type namedValues []struct{ Name, Value string }

func (list namedValues) asMap() map[string]string {
	m := map[string]string{}
	for _, v := range list {
		m[v.Name] = v.Value
	}
	return m
}

func (a *acpAgent) handle(ctx context.Context, method string, raw json.RawMessage) (any, *acp.RequestError) {
	var p acpParams
	if err := json.Unmarshal(raw, &p); err != nil {
		return nil, acp.NewInvalidParams(err.Error())
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	switch method {
	case acp.AgentMethodInitialize:
		return json.RawMessage(`{"protocolVersion":1,"authMethods":[],"agentCapabilities":{"loadSession":true,
			"promptCapabilities":{"image":true},"mcpCapabilities":{"http":true},"sessionCapabilities":{"close":{}}}}`), nil
	case acp.AgentMethodSessionNew:
		return a.open(rand.Text(), 0, p), nil
	case acp.AgentMethodSessionLoad:
		return a.load(p)
	}
	s := a.sessions[p.SessionID]
	if s == nil {
		return nil, errNoSession()
	}
	switch method {
	case acp.AgentMethodSessionSetMode:
		s.mode = p.ModeID
	case "session/set_model":
		s.model = p.ModelID
	case acp.AgentMethodSessionCancel:
		s.cancel()
	case acp.AgentMethodSessionClose:
		delete(a.sessions, s.id)
	case acp.AgentMethodSessionPrompt:
		ctx, s.cancel = context.WithCancel(ctx)
		turn := *s
		s.turns++
		a.mu.Unlock()
		defer a.mu.Lock()
		return a.prompt(ctx, turn, p)
	default:
		return nil, acp.NewMethodNotFound(method)
	}
	return object{}, nil
}

func errNoSession() *acp.RequestError { return acp.NewRequestError(-32002, "Resource not found", nil) }

func (a *acpAgent) open(id string, turns int, p acpParams) object {
	s := &acpSession{id: id, dir: p.Cwd, mode: boldMode, model: "small", turns: turns, cancel: func() {}}
	for _, m := range p.MCPServers {
		s.servers = append(s.servers, agent.MCPServer{
			Name: m.Name, Command: append([]string{m.Command}, m.Args...), Env: m.Env.asMap(), URL: m.URL, Headers: m.Headers.asMap(),
		})
	}
	a.sessions[id] = s
	return object{"sessionId": id, "modes": object{
		"currentModeId":  s.mode,
		"availableModes": []object{{"id": askingMode, "name": "Ask"}, {"id": boldMode, "name": "Never ask"}},
	}, "models": object{
		"currentModelId":  s.model,
		"availableModels": []object{{"modelId": "small", "name": "Small"}, {"modelId": "large", "name": "Large"}},
	}}
}

// sessionFile holds one byte for each turn of a session.
func (a *acpAgent) sessionFile(id string) string {
	return filepath.Join(a.state, "sessions", filepath.Base(id))
}

func (a *acpAgent) load(p acpParams) (any, *acp.RequestError) {
	turns, err := os.ReadFile(a.sessionFile(p.SessionID))
	if err != nil {
		return nil, errNoSession()
	}
	for range turns {
		a.chunk(p.SessionID, "user_message_chunk", "replayed words")
		a.chunk(p.SessionID, "agent_message_chunk", "replayed answer")
	}
	return a.open(p.SessionID, len(turns), p), nil
}

func (a *acpAgent) prompt(ctx context.Context, s acpSession, p acpParams) (any, *acp.RequestError) {
	defer s.cancel()
	seen := SeenPrompt{Session: s.id, SessionDir: s.dir, Mode: s.mode, PID: os.Getpid()}
	seen.ProcessDir, _ = os.Getwd()
	for _, block := range p.Prompt {
		seen.Text += block.Text
		if block.Type == "image" {
			seen.Images = append(seen.Images, block.MimeType)
		}
	}
	err := errors.Join(appendFile(a.sessionFile(s.id), []byte{'.'}), seen.log(a.state))
	if err == nil {
		err = Stage{
			Dir: s.dir, Turns: s.turns, MCP: s.servers,
			Say:   func(text string) { a.chunk(s.id, "agent_message_chunk", text) },
			Think: func(text string) { a.chunk(s.id, "agent_thought_chunk", text) },
			Tool:  func(c agent.ToolCall, ask bool, run Action) bool { return a.tool(s, c, ask, run) },
			Extra: func(d Directive, callID string) (string, error) { return a.extra(s, d, callID) },
		}.Play(ctx, seen.Text)
	}
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		err = fmt.Errorf("%d %w", refusal.Status, refusal)
	}
	switch {
	case errors.Is(err, errCut):
		return object{"stopReason": "max_tokens"}, nil
	case ctx.Err() != nil, errors.Is(err, errNotAgreed):
		return object{"stopReason": "cancelled"}, nil
	case err != nil:
		return nil, acp.NewInternalError(object{"details": err.Error()})
	}
	a.update(s.id, object{"sessionUpdate": "usage_update", "used": 120, "size": 1000})
	return object{"stopReason": "end_turn", "usage": object{"inputTokens": 100, "outputTokens": 20, "totalTokens": 120}}, nil
}

// tool reports a call in pieces, as real agents do: first with a generic title.
func (a *acpAgent) tool(s acpSession, c agent.ToolCall, ask bool, run Action) bool {
	first := object{"sessionUpdate": "tool_call", "toolCallId": c.ID, "title": c.Name, "kind": c.Kind, "status": "pending"}
	detail := object{"sessionUpdate": "tool_call_update", "toolCallId": c.ID}
	switch c.Kind {
	case agent.Execute:
		detail["rawInput"] = object{"command": c.Command}
	case agent.Edit:
		detail["locations"] = []object{{"path": c.Paths[0]}}
		detail["rawInput"] = object{"path": c.Paths[0]}
	default:
		first["kind"], first["title"] = "other", "mcp__"+c.Server+"__"+c.Name
		detail["rawInput"] = json.RawMessage(c.Arguments)
	}
	a.update(s.id, first)
	a.update(s.id, detail)
	allowed := !ask || s.mode == boldMode || a.request(s.id, object{"toolCallId": c.ID}).allowed()
	last := object{"sessionUpdate": "tool_call_update", "toolCallId": c.ID, "status": "failed"}
	if allowed {
		output, failed := run()
		last["content"] = []object{}
		if output != "" {
			last["content"] = []object{{"type": "content", "content": object{"type": "text", "text": output}}}
		}
		if !failed {
			last["status"] = "completed"
		}
	}
	a.update(s.id, last)
	return allowed
}

type verdict struct {
	Outcome struct{ OptionID string }
	Answers map[int]string
}

func (v verdict) allowed() bool { return v.Outcome.OptionID == "c" }

// request asks for permission. A failure counts as a refusal.
func (a *acpAgent) request(session string, call object) verdict {
	v, _ := acp.SendRequest[verdict](a.conn, context.Background(), acp.ClientMethodSessionRequestPermission, object{
		"sessionId": session,
		"toolCall":  call,
		"options": []object{
			{"optionId": "a", "kind": "allow_always", "name": "Always"},
			{"optionId": "b", "kind": "reject_once", "name": "No"},
			{"optionId": "c", "kind": "allow_once", "name": "Yes"},
		},
	})
	return v
}

func (a *acpAgent) chunk(session, kind, text string) {
	a.update(session, object{"sessionUpdate": kind, "content": object{"type": "text", "text": text}})
}

func (a *acpAgent) update(session string, update object) {
	_ = a.conn.SendNotification(context.Background(), acp.ClientMethodSessionUpdate, object{"sessionId": session, "update": update})
}
