// Package acp drives any agent that speaks the Agent Client Protocol. All the
// sessions of an Agent share one process, which runs in the project's folder.
package acp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"wegate/internal/agent"
	"wegate/internal/util/safefs"
)

const defaultStartTimeout = time.Minute

// Options are the quirks of one agent program. The zero value suits most.
type Options struct {
	// Modes names the agent's mode for each level. Observer.Permit is the judge,
	// so all levels but All want the mode that asks most. For a level that is
	// missing, or whose mode is not offered, a well-known mode is chosen.
	Modes map[agent.Level]string
	// NoImages keeps pictures from an agent that advertises them but drops them.
	// It still finds their paths in the header.
	NoImages bool
	// Failed recognises a failure that the agent passes off as the end of a turn.
	Failed func(Ending) error
	// GiveUp sees each piece of thinking, where some agents announce that they are
	// retrying a provider. If it returns an error, the turn ends with that error.
	GiveUp func(thought string) error
	// Stuck is for agents that retry a provider without a word. It is called every
	// second of a silence. If it returns an error, the turn ends with that error.
	Stuck func(Silence) error
	// Truncated is for an agent that ends a turn as usual when its model's limit has
	// cut the answer off. It reports whether that happened to a session's last answer.
	Truncated func(session string) bool
	// RunningUsage says that the agent counts tokens from the session's opening.
	RunningUsage bool
	// CallsInProse says that the agent gives a tool call's name and command only
	// in the text meant for people, and asks permission for it under another id.
	CallsInProse bool
	// Shell runs the agent's commands, if that is known.
	Shell agent.Shell
	// ShellReads says that the agent asks even about ls, so a command that provably
	// only reads the project is reported as a Read.
	ShellReads bool
	// RefusesUnknown says that the agent resumes any session without complaint,
	// and then answers a prompt to one that it lacks with a bare refusal.
	RefusesUnknown bool
	// PermitTimeout is how long the agent waits for permission, if not for ever.
	PermitTimeout time.Duration
	// TakesSecondPrompt says that a prompt sent during a turn joins that turn.
	TakesSecondPrompt bool
	// DropsUnknownCommands says that the agent ends the turn in silence on a command that it lacks.
	DropsUnknownCommands bool
	// StartTimeout bounds the start of the process, and again the opening of a
	// session. It is a minute if zero.
	StartTimeout time.Duration
	Log          *slog.Logger // silent if nil
}

// Ending is how a turn ended that the agent calls a success.
type Ending struct {
	Reply   string // the start of its last message
	Counted bool   // it said how many tokens the turn took
	// Midway says that it neither counted tokens nor spoke after its last tool
	// call. Stderr is then the end of what its process printed during the turn.
	Midway bool
	Stderr string
}

// Silence is a stretch of a turn in which the agent has said and done nothing.
type Silence struct {
	Session string
	Since   time.Time
	Stderr  string // the end of what its process has printed
}

// New returns the agent that l starts. Prompt.BriefingDelta is given in the prompt, since
// few agents take system text and those that do never accept a change to it.
func New(l agent.Launch, o Options) agent.Agent {
	o.StartTimeout = cmp.Or(o.StartTimeout, defaultStartTimeout)
	o.Log = cmp.Or(o.Log, slog.New(slog.DiscardHandler))
	return &driver{launch: l, options: o}
}

type driver struct {
	launch  agent.Launch
	options Options

	mu     sync.Mutex
	conn   *conn // the latest process, which may have died
	closed bool
}

func (d *driver) Open(ctx context.Context, setup agent.Setup) (agent.Session, error) {
	c, err := d.connect()
	if err != nil {
		return nil, err
	}
	if err := c.awaitReady(ctx); err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, d.options.StartTimeout)
	defer cancel()
	s, err := open(limited, c, setup)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		if !c.working() {
			c.kill(agent.ErrCutOff)
		}
		err = c.silent(sayOpenSession)
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// Sessions implements agent.SessionLister.
func (d *driver) Sessions(ctx context.Context) ([]agent.StoredSession, error) {
	c, err := d.connect()
	if err != nil {
		return nil, err
	}
	if err := c.awaitReady(ctx); err != nil {
		return nil, err
	}
	if c.can.SessionCapabilities.List == nil {
		return nil, agent.ErrUnsupported
	}
	listed, err := call[listResponse](ctx, c, sdk.AgentMethodSessionList, sdk.ListSessionsRequest{Cwd: &d.launch.Dir})
	var sessions []agent.StoredSession
	for _, s := range listed.Sessions {
		updated, _ := time.Parse(time.RFC3339, s.UpdatedAt) // it is optional
		if safefs.Same(s.Cwd, d.launch.Dir) {
			sessions = append(sessions, agent.StoredSession{ID: s.SessionID, Title: s.Title, UpdatedAt: updated})
		}
	}
	return sessions, explain(err)
}

// connect returns the running process, or starts one.
func (d *driver) connect() (*conn, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.closed {
		return nil, fmt.Errorf("%w: the agent is closed", agent.ErrCutOff)
	}
	if d.conn != nil {
		if d.conn.alive() {
			return d.conn, nil
		}
		d.conn.wait()
	}
	var err error
	d.conn, err = dial(d.launch, d.options)
	return d.conn, err
}

func (d *driver) Close() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.closed = true
	if d.conn != nil {
		d.conn.blame(agent.ErrCutOff)
		d.conn.wait()
	}
	return nil
}
