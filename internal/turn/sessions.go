package turn

import (
	"context"

	"wegate/internal/agent"
	"wegate/internal/agent/pool"
	"wegate/internal/config"
	"wegate/internal/turn/tools/toolserver"
)

// sessions holds the agents' open sessions, and their access to wegate's tools.
type sessions struct {
	briefer *Briefer
	pool    *pool.Pool
	tools   *toolserver.Server
}

// spec describes to the pool the session that req needs of b's agent. If
// wegate's tools cannot be offered, the spec goes without, and toolsErr says why.
func (s *sessions) spec(req Request, b brief) (spec pool.Spec, toolsErr error) {
	setup := agent.Setup{Resume: req.Session.ResumeStates[b.Name].Resume, Permissions: req.Level, Briefing: b.standing.Text, Attended: req.Attended}
	if b.Type != config.Capture {
		for _, name := range req.Project.MCP {
			setup.MCP = append(setup.MCP, req.Config.MCP[name])
		}
	}
	if b.usesToolServer() {
		toolsErr = s.tools.Listen()
		if toolsErr == nil {
			setup.MCP = append(setup.MCP, s.tools.Grant(req.Session.Key, b.tools).MCP())
		}
	}
	skills := s.briefer.skillsOf(req, b.Name)
	return pool.Spec{
		Agent:             b.Name + "\x00" + req.Project.Name + "\x00" + b.Variant(),
		Stamp:             b.Stamp() + b.standing.NativeStamp(),
		New:               func() (agent.Agent, error) { return b.New(skills), nil },
		ProcessPerSession: b.ProcessPerSession(),
		NoProcess:         !b.KeepsHistory(),
		Watch:             b.Watch,
		Session:           req.Session.Key,
		Setup:             setup,
	}, toolsErr
}

// serveTools answers the session's calls of wegate's tools until stop is called.
func (s *sessions) serveTools(ctx context.Context, sessionKey string, b brief) (stop func()) {
	if !b.usesToolServer() {
		return func() {}
	}
	return s.tools.Grant(sessionKey, b.tools).Use(ctx, b.tools)
}
