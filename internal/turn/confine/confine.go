// Package confine decides what a turn's agent may reach on disk, and sets the
// agent up to run within that.
package confine

import (
	"os"
	"path/filepath"
	"sync"
	"time"

	"wegate/internal/agent"
	"wegate/internal/agent/presets"
	"wegate/internal/config"
	"wegate/internal/util/sandbox"
)

// available is replaced by tests, which cannot take Landlock from the kernel.
var available = sandbox.Available

// Turn is who works where, as far as confinement depends on it.
type Turn struct {
	Config  *config.Config
	Project *config.Project
	Level   agent.Level
	// Shared says that a guest speaks in the session, or may do so.
	Shared               bool
	Conversation, Sender string
	// Entry, if set, returns the owner's entry of an agent from a cache.
	Entry func(name string) *presets.Entry
}

func (t Turn) entry(name string) *presets.Entry {
	if t.Entry != nil {
		return t.Entry(name)
	}
	return presets.Lookup(t.Config, name, t.Project.Dir)
}

// limited reports whether the turn is kept to its project, by the system or, for
// want of that, by wegate's judgement alone.
func (t Turn) limited() bool { return t.Shared || t.Project.Sandbox == config.SandboxAll }

// confines reports whether the config asks the system to confine an agent.
func (t Turn) confines(a *config.Agent) bool {
	switch {
	case a.Type == config.Capture:
		return false
	case t.Project.Sandbox == config.SandboxAll:
		return true
	}
	return t.Project.Sandbox == config.SandboxGuests && t.Shared && isKnown(a)
}

// isKnown reports whether wegate knows what an agent needs in order to run.
func isKnown(a *config.Agent) bool { return a.Preset != "" || a.Type == config.Model }

// keepsDisk reports whether the turn may use what is not expressly closed.
func (t Turn) keepsDisk() bool {
	return t.Project.Sandbox != config.SandboxAll && t.guestsRunCommands()
}

func (t Turn) guestsRunCommands() bool {
	return len(t.Project.AllowCommands) > 0 || t.Project.GuestPermissions == agent.All
}

// Check returns an error that wraps sandbox.ErrUnavailable if a project demands
// a confinement that this system cannot give.
func Check(p *config.Project) error {
	if p.Sandbox != config.SandboxAll {
		return nil
	}
	return available()
}

// Agent returns the agent as it runs for the turn, before it is confined. Guests
// get a history of their own.
func (t Turn) Agent(name string) *presets.Entry {
	e := t.entry(name)
	if !t.Shared {
		return e
	}
	return e.ForGuests(filepath.Join(t.folder(name), "home"))
}

// Confinement is the limits of one agent in one turn.
type Confinement struct {
	// Agent is the agent to start.
	Agent *presets.Entry
	// OwnProcess says that Agent can serve no other session.
	OwnProcess bool
	// Reach returns what the turn's calls may touch, or nil if they have no limit.
	Reach func() *sandbox.Policy

	turn   Turn
	policy *sandbox.Policy // nil unless the system confines the agent
	env    []string
}

// Confine returns the limits of an agent from Turn.Agent.
func (t Turn) Confine(e *presets.Entry, needs Needs) Confinement {
	c := Confinement{Agent: e, turn: t, Reach: sync.OnceValue(func() *sandbox.Policy { return t.reach(e, needs) })}
	if t.confines(e.Agent) && available() == nil {
		c.policy = t.processPolicy(e, needs)
		c.env = t.sandboxEnv(e.Name, c.policy)
	}
	switch {
	case e.Type == config.Model: // it takes its limits with each prompt
		c.env = append(c.env, agent.SenderEnv(t.Sender)...)
		return c
	case e.Type == config.Command:
		c.OwnProcess = true
	case e.KeepsHistory():
		c.OwnProcess = t.Shared && (isKnown(e.Agent) || c.Enforced() || t.Project.GuestTools != nil)
	}
	c.Agent = e.WithEnv(c.env...)
	if t.tellsSender(e, c.OwnProcess) {
		c.Agent = c.Agent.ForSender(t.Sender)
	}
	if c.Enforced() {
		c.Agent = c.Agent.Confined(c.policy)
	}
	return c
}

// tellsSender reports whether a program gets the sender in its environment. Where
// that costs a restart or one more process, only a project's commands are worth it.
func (t Turn) tellsSender(e *presets.Entry, ownProcess bool) bool {
	switch {
	case !e.KeepsHistory():
		return ownProcess
	case t.Shared:
		return ownProcess && (t.Sender == t.Conversation || t.guestsRunCommands())
	}
	return e.ProcessPerSession() || isKnown(e.Agent) && len(t.Project.AllowCommands) > 0
}

func (t Turn) sandboxEnv(agentName string, policy *sandbox.Policy) []string {
	env := []string{"TMPDIR=" + t.temp(agentName), "CLAUDE_CODE_TMPDIR=" + t.temp(agentName)}
	if policy.Access(filepath.Join(t.userHome(), ".gitconfig")) == sandbox.Closed {
		env = append(env, "GIT_CONFIG_GLOBAL="+os.DevNull) // git stops at a config that it cannot read
	}
	return env
}

// Enforced reports whether the operating system holds the agent to its limits.
func (c Confinement) Enforced() bool { return c.policy != nil }

// Policy returns what the system lets the agent reach, or nil if it is not confined.
func (c Confinement) Policy() *sandbox.Policy { return c.policy }

// KeepsDisk reports whether a confined agent reaches all that is not expressly closed.
func (c Confinement) KeepsDisk() bool { return c.Enforced() && c.turn.keepsDisk() }

// Limits returns what an agent inside wegate is given with its prompt.
func (c Confinement) Limits() agent.Limits {
	if c.Agent.Type != config.Model {
		return agent.Limits{}
	}
	return agent.Limits{Reach: c.Reach(), Sandbox: c.policy, Env: c.env}
}

// Prepare makes what the agent needs on disk. Call it before each prompt.
func (c Confinement) Prepare() error {
	if !c.turn.limited() {
		return nil
	}
	if c.Enforced() {
		if err := os.MkdirAll(c.turn.temp(c.Agent.Name), 0o700); err != nil {
			return err
		}
	}
	_ = os.Chtimes(c.turn.folder(c.Agent.Name), time.Time{}, time.Now()) // for Prune; there may be none
	if !c.turn.Shared {
		return c.Agent.CreateOwnFolders()
	}
	return c.Agent.ShareLogin()
}

// Finish gives the owner a login that a guest's agent has refreshed. Call it
// after each prompt.
func (c Confinement) Finish() {
	_ = c.Agent.ShareLogin() // the next Prepare tries again, and reports the error
}
