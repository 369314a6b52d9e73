package turn

import (
	"sync"

	"wegate/internal/agent"
	"wegate/internal/agent/pool"
	"wegate/internal/turn/tools/toolserver"
)

// sessions holds the agents' open sessions, and their access to wegate's tools.
type sessions struct {
	briefer     *Briefer
	pool        *pool.Pool
	tools       *toolserver.Server
	loginWanted sync.Map // whether the MCP server at a URL does
}

// spec describes to the pool the session that req needs of b's agent. If
// wegate's tools cannot be offered, the spec goes without, and toolsErr says why.
func (s *sessions) spec(req Request, b brief) (spec pool.Spec, toolsErr error) {
	setup := agent.Setup{Resume: req.Session.ResumeStates[b.Name].Resume, Permissions: req.Level, Briefing: b.standing.Text, Attended: req.Attended}
	setup.MCP, toolsErr = s.servers(req, b)
	skills := s.briefer.skillsOf(req, b.Name)
	return pool.Spec{
		Agent:             poolKey(req, b),
		Stamp:             b.Stamp() + b.standing.NativeStamp() + speakerStamp(req, b),
		New:               func() (agent.Agent, error) { return b.New(skills), nil },
		ProcessPerSession: b.ProcessPerSession() || b.confinement.OwnProcess,
		NoProcess:         !b.KeepsHistory(),
		Watch:             b.Watch,
		Session:           req.Session.Key,
		Setup:             setup,
	}, toolsErr
}
