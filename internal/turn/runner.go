package turn

import (
	"cmp"
	"log/slog"
	"path/filepath"

	"wegate/internal/agent/pool"
	"wegate/internal/changes"
	"wegate/internal/config"
	"wegate/internal/turn/check"
	"wegate/internal/turn/confine"
	"wegate/internal/turn/prepare"
	"wegate/internal/turn/tools/toolserver"
	"wegate/internal/util/redact"
)

// Runner runs turns. Its methods may be called concurrently.
type Runner struct {
	briefer   *Briefer
	sessions  *sessions
	backoff   backoff
	preparers []prepare.Preparer
	checks    []check.Check
	changes   *changes.Service
	secrets   *redact.Filter
}

// Options are the parts that a Runner works with.
type Options struct {
	Changes *changes.Service
	Secrets *redact.Filter
	Bridge  []string // the command by which an agent reaches wegate's tools
	// ControlSocket is closed to confined agents. The socket for wegate's tools lies beside it.
	ControlSocket string
	Log           *slog.Logger
}

// New returns a Runner, which starts agents only when they are needed.
func New(o Options) *Runner {
	tools := toolserver.New(o.Bridge, filepath.Join(filepath.Dir(o.ControlSocket), "tools.sock"))
	tools.Log = cmp.Or(o.Log, tools.Log)
	briefer := &Briefer{controlSocket: o.ControlSocket, toolPaths: tools.Paths}
	return &Runner{
		briefer:   briefer,
		sessions:  &sessions{briefer: briefer, pool: pool.New(pool.Options{Log: o.Log}), tools: tools},
		preparers: prepare.All,
		checks:    check.All,
		changes:   o.Changes,
		secrets:   o.Secrets,
	}
}

// Briefer returns the briefer that the turns use.
func (r *Runner) Briefer() *Briefer { return r.briefer }

// Configure applies the limits of a config.
func (r *Runner) Configure(cfg *config.Config) {
	r.sessions.pool.SetLimits(cfg.AgentIdle, cfg.MaxAgents)
	r.sessions.pool.UnpinWarm()
}

// Close ends every agent, and waits for them.
func (r *Runner) Close() error {
	r.sessions.pool.Close()
	return r.sessions.tools.Close()
}

// Warm gets the first agent of req's session ready in the background.
func (r *Runner) Warm(req Request) {
	if r.CheckFolder(req.Project) != nil {
		return
	}
	r.changes.Prepare(req.Project.Dir)
	b := r.briefer.brief(req, req.Agents[0])
	if confine.Check(req.Project) != nil || b.confinement.Prepare() != nil {
		return // the turn reports these errors, and that of the spec
	}
	spec, _ := r.sessions.spec(req, b)
	r.sessions.pool.Warm(spec)
}

// End frees what a session holds, once it will get no more turns.
func (r *Runner) End(sessionKey string) {
	r.sessions.pool.Forget(sessionKey)
	r.sessions.tools.Revoke(sessionKey)
}

// ResetBackoff gives agents that failed lately their place in the chain back.
func (r *Runner) ResetBackoff() { r.backoff.reset() }
