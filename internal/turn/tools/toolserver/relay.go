package toolserver

import (
	"context"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wegate/internal/agent"
	"wegate/internal/agent/mcpclient"
)

// Relayed is the MCP servers that wegate runs for a session's agent. They and
// their keys stay outside its sandbox, and every call passes through wegate.
type Relayed struct {
	Servers []agent.MCPServer
	Dir     string   // where their commands run
	Env     []string // and with what
	Access  agent.ToolAccess
}

// Relay sets what the grant relays, and returns the servers to give to the agent
// in place of r.Servers.
func (g *Grant) Relay(r Relayed) []agent.MCPServer {
	g.mu.Lock()
	g.relayed = r
	g.mu.Unlock()
	standIns := make([]agent.MCPServer, len(r.Servers))
	for i, server := range r.Servers {
		standIns[i] = g.MCP()
		standIns[i].Name = server.Name
		standIns[i].Env[serverVariable] = server.Name
	}
	return standIns
}

// SetAccess changes on whose behalf relayed calls are made.
func (g *Grant) SetAccess(access agent.ToolAccess) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.relayed.Access = access
}

func (g *Grant) relayedNow() Relayed {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.relayed
}

// relay starts one server for one connection, and serves until either has ended.
func (g *Grant) relay(name string, transport mcp.Transport) error {
	r := g.relayedNow()
	i := slices.IndexFunc(r.Servers, func(server agent.MCPServer) bool { return server.Name == name })
	if i < 0 {
		return nil
	}
	client, err := mcpclient.Connect(g.ctx, r.Servers[i], r.Dir, r.Env)
	if err != nil {
		return err
	}
	ctx, hangUp := context.WithCancel(g.ctx)
	var watching sync.WaitGroup
	watching.Go(func() {
		client.Wait()
		hangUp()
	})
	defer watching.Wait()
	defer client.Close()
	defer context.AfterFunc(ctx, func() { _ = client.Close() })() // which ends its calls too
	standIn := client.Relay(func() agent.ToolAccess { return g.relayedNow().Access })
	_ = standIn.Run(ctx, transport) // however the agent left, there is nobody to tell
	return nil
}
