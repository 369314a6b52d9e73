package turn

import (
	"context"
	"time"

	"wegate/internal/agent"
	"wegate/internal/agent/mcpclient"
	"wegate/internal/config"
	"wegate/internal/turn/tools/toolserver"
)

// loginProbeTime bounds the one question to a server whether it wants a login.
const loginProbeTime = 3 * time.Second

// servers returns the MCP servers to give to b's agent. A program reaches the
// project's through wegate. If that cannot be, the error says why.
func (s *sessions) servers(req Request, b brief) ([]agent.MCPServer, error) {
	var all []agent.MCPServer
	for _, name := range req.Project.MCP {
		all = append(all, req.Config.MCP[name])
	}
	switch {
	case b.Type == config.Capture:
		return nil, nil
	case !b.TakesMCP() || len(all)+len(b.tools) == 0:
		return all, nil
	}
	mayGoDirect := !req.sharedWithGuests() && req.Level != agent.ReadOnly
	if err := s.tools.Listen(); err != nil && mayGoDirect {
		return all, err
	} else if err != nil {
		return nil, err
	}

	var servers []agent.MCPServer
	relayed := toolserver.Relayed{Dir: req.Project.Dir, Env: req.Config.ChildEnv(b.Env), Access: req.toolAccess()}
	for _, server := range all {
		if mayGoDirect && s.wantsLogin(server) {
			servers = append(servers, server)
		} else {
			relayed.Servers = append(relayed.Servers, server)
		}
	}
	grant := s.tools.Grant(req.Session.Key, nil)
	grant.Offer(b.tools)
	servers = append(servers, grant.Relay(relayed)...)
	if len(b.tools) > 0 {
		servers = append(servers, grant.MCP())
	}
	return servers, nil
}

// wantsLogin reports whether only the agent can reach a server, with a login of its own.
func (s *sessions) wantsLogin(server agent.MCPServer) bool {
	if server.URL == "" || len(server.Headers) > 0 {
		return false
	}
	if known, ok := s.loginWanted.Load(server.URL); ok {
		return known == true
	}
	ctx, cancel := context.WithTimeout(context.Background(), loginProbeTime)
	defer cancel()
	wanted := mcpclient.WantsLogin(ctx, server.URL)
	s.loginWanted.Store(server.URL, wanted)
	return wanted
}

// serveTools answers the session's calls through wegate's socket until stop is called.
func (s *sessions) serveTools(ctx context.Context, sessionKey string, b brief, access agent.ToolAccess) (stop func()) {
	if !b.TakesMCP() {
		return func() {}
	}
	grant := s.tools.Grant(sessionKey, b.tools)
	grant.SetAccess(access)
	return grant.Use(ctx, b.tools)
}
