package acp

import (
	"context"
	"fmt"
	"maps"
	"slices"

	sdk "github.com/coder/acp-go-sdk"

	"wegate/internal/agent"
)

// open starts or resumes a session, and puts it in the right mode.
func open(ctx context.Context, c *conn, setup agent.Setup) (*session, error) {
	r, err := c.requestSession(ctx, setup)
	if err != nil {
		return nil, err
	}
	s := &session{conn: c, id: r.SessionID, unproven: setup.Resume != "", models: modelsOf(r)}
	s.offered, s.modeOption = modesOf(r)
	c.mu.Lock()
	c.sessions[s.id] = s
	c.mu.Unlock()
	if err := s.setLevel(ctx, setup.Permissions); err != nil {
		_ = s.Close()
		return nil, err
	}
	return s, nil
}

func (c *conn) requestSession(ctx context.Context, setup agent.Setup) (r openResponse, err error) {
	id, dir, servers := sdk.SessionId(setup.Resume), c.launch.Dir, c.mcpServers(setup.MCP)
	switch {
	case id == "":
		r, err = call[openResponse](ctx, c, sdk.AgentMethodSessionNew, sdk.NewSessionRequest{Cwd: dir, McpServers: servers})
		if err == nil && r.SessionID == "" {
			err = fmt.Errorf("%w: it opened a session without an id", agent.ErrCrashed)
		}
		return r, explain(err)
	case c.can.SessionCapabilities.Resume != nil: // spares the replay of the whole history
		r, err = call[openResponse](ctx, c, sdk.AgentMethodSessionResume, sdk.ResumeSessionRequest{SessionId: id, Cwd: dir, McpServers: servers})
		if !hasCode(err, codeMethodNotFound) || !c.can.LoadSession {
			break
		}
		fallthrough
	case c.can.LoadSession:
		r, err = call[openResponse](ctx, c, sdk.AgentMethodSessionLoad, sdk.LoadSessionRequest{SessionId: id, Cwd: dir, McpServers: servers})
	default:
		err = fmt.Errorf("%w: it cannot resume sessions", agent.ErrSessionLost)
	}
	r.SessionID = setup.Resume
	return r, explainResume(err)
}

// mcpServers describes the servers that the agent can reach. No list may be null.
func (c *conn) mcpServers(servers []agent.MCPServer) []sdk.McpServer {
	all := []sdk.McpServer{}
	for _, m := range servers {
		switch {
		case m.URL != "" && c.can.McpCapabilities.Http:
			web := &sdk.McpServerHttpInline{Type: "http", Name: m.Name, Url: m.URL, Headers: []sdk.HttpHeader{}}
			for _, name := range slices.Sorted(maps.Keys(m.Headers)) {
				web.Headers = append(web.Headers, sdk.HttpHeader{Name: name, Value: m.Headers[name]})
			}
			all = append(all, sdk.McpServer{Http: web})
		case len(m.Command) > 0:
			local := &sdk.McpServerStdio{Name: m.Name, Command: m.Command[0], Args: m.Command[1:], Env: []sdk.EnvVariable{}}
			for _, name := range slices.Sorted(maps.Keys(m.Env)) {
				local.Env = append(local.Env, sdk.EnvVariable{Name: name, Value: m.Env[name]})
			}
			all = append(all, sdk.McpServer{Stdio: local})
		default:
			c.options.Log.Warn("the agent takes no MCP server by URL, so it lacks these tools", "server", m.Name)
		}
	}
	return all
}
