package toolserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wegate/internal/agent"
)

var errNoTurn = errors.New("no message is being answered now, and this tool works only while one is")

// Grant is one session's access to wegate's tools.
type Grant struct {
	server *Server
	token  string
	ctx    context.Context // ends when the grant is revoked
	revoke context.CancelFunc

	mu      sync.Mutex
	offered []agent.Tool
	relayed Relayed
	turn    *turn // nil between turns
}

// A turn is the handlers bound by Use, and the calls running in them.
type turn struct {
	ctx   context.Context
	tools []agent.Tool
	calls sync.WaitGroup
}

func newGrant(s *Server, token string) *Grant {
	g := &Grant{server: s, token: token}
	g.ctx, g.revoke = context.WithCancel(s.ctx)
	return g
}

// Offer sets the tools that later connections see.
func (g *Grant) Offer(tools []agent.Tool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.offered = slices.Clone(tools)
	for i := range g.offered {
		g.offered[i].Call = nil // it would keep a turn in memory
	}
}

// MCP returns the server to give to the session's agent, the same every time.
// If the socket cannot be opened, the bridge fails and the agent goes without.
func (g *Grant) MCP() agent.MCPServer {
	socket, _ := g.server.Socket() // Server.Listen reports the error
	return agent.MCPServer{
		Name:    agent.OwnServer,
		Command: g.server.bridge,
		Env:     map[string]string{socketVariable: socket, tokenVariable: g.token},
	}
}

// Use sends the agent's calls to tools, under ctx, until done is called. done
// cancels calls that are still running and waits for them, so a tool must not call it.
func (g *Grant) Use(ctx context.Context, tools []agent.Tool) (done func()) {
	ctx, cancel := context.WithCancel(ctx)
	t := &turn{ctx: ctx, tools: tools}
	g.mu.Lock()
	g.turn = t
	g.mu.Unlock()
	return func() {
		g.mu.Lock()
		if g.turn == t {
			g.turn = nil
		}
		g.mu.Unlock()
		cancel()
		t.calls.Wait()
	}
}

func (g *Grant) newMCPServer() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: agent.OwnServer, Version: "1"}, nil)
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, tool := range g.offered {
		schema := tool.Schema
		if len(schema) == 0 {
			schema = json.RawMessage(`{"type":"object"}`)
		}
		server.AddTool(&mcp.Tool{Name: tool.Name, Description: tool.Description, InputSchema: schema}, g.handle)
	}
	return server
}

// handle gives errors as results, since only those are shown to the model.
func (g *Grant) handle(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	text, err := g.call(ctx, req.Params.Name, req.Params.Arguments)
	if err != nil {
		text = err.Error()
	}
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: err != nil}, nil
}

func (g *Grant) call(request context.Context, name string, args json.RawMessage) (text string, err error) {
	t := g.join()
	if t == nil {
		return "", errNoTurn
	}
	defer t.calls.Done()
	i := slices.IndexFunc(t.tools, func(tool agent.Tool) bool { return tool.Name == name })
	if i < 0 {
		return "", fmt.Errorf("%s is not available for this message; go on without it", name)
	}
	ctx, cancel := context.WithCancel(t.ctx)
	defer cancel()
	defer context.AfterFunc(request, cancel)()
	defer context.AfterFunc(g.ctx, cancel)()
	defer func() { // this goroutine is outside the turn's own recovery
		if p := recover(); p != nil {
			err = fmt.Errorf("%s failed: %v", name, p)
		}
	}()
	if len(args) == 0 || string(args) == "null" {
		args = json.RawMessage("{}")
	}
	return t.tools[i].Call(ctx, args)
}

// join counts a call into the running turn, if there is one.
func (g *Grant) join() *turn {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.turn == nil || g.turn.ctx.Err() != nil || g.ctx.Err() != nil {
		return nil
	}
	g.turn.calls.Add(1)
	return g.turn
}
