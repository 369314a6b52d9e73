// Package turn runs one turn: it briefs an agent, lets it work, and checks what
// came of it. Chat and jobs both come through Runner.Run, which holds the only
// loops: falling back to the next agent, and asking again for a tool call.
package turn

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"sync/atomic"
	"time"

	"wegate/context/briefing"
	"wegate/internal/agent"
	"wegate/internal/agent/pool"
	"wegate/internal/changes"
	"wegate/internal/config"
	"wegate/internal/turn/tools/toolserver"
	"wegate/internal/util/redact"
)

// Request is all that a turn depends on.
type Request struct {
	Config  *config.Config
	Project *config.Project
	Agents  []string // the fallback chain
	Level   agent.Level
	// Private lets the agent see the owner's profile and global memory.
	Private bool
	// Trusted says that the words are the owner's own.
	Trusted      bool
	RequireTools config.RequireTools

	Session Session
	// Header says who is speaking and about what. Run adds the time and folder.
	Header   briefing.Header
	Messages []agent.Message
	// PriorAttempt is set when these messages have been tried before.
	PriorAttempt *Attempt

	// Offered lists wegate's own tools as the session sees them, the same in
	// every turn. Tools are those of them that work in this turn.
	Offered, Tools []agent.Tool
	// HandOverTargets lists the projects to which the agent may hand the message over.
	HandOverTargets []*config.Project
	// Approve asks a person about a call that the level does not cover. If it is
	// nil, such calls are refused.
	Approve func(context.Context, agent.ToolCall) (bool, error)

	// Draft, if set, gets the answer so far, whenever it may be shown.
	Draft func(text string)
	// Progress, if set, gets the tool calls so far. Neither may block.
	Progress func(prompt string, calls []agent.ToolCall)
	// NoReceipt is for a caller that watches the folder itself.
	NoReceipt bool
}

// Session is the history in which a turn takes place.
type Session struct {
	Key          string // unique among the sessions that are open
	Turn         int64  // this turn's number; later turns have higher ones
	Answered     int64  // the last turn that was answered, or 0
	ResumeStates map[string]agent.ResumeState
	// History, if set, returns the latest answered turns, oldest first.
	History func() ([]Past, error)
}

// Past is an earlier turn of the session.
type Past struct {
	Turn int64
	agent.Exchange
}

// Attempt is a try that did not lead to an answer.
type Attempt struct {
	Interrupted bool // it was cut off, as opposed to failed or stopped
	Calls       []agent.ToolCall
}

// Result is what a turn did. It is filled in as far as the turn came, also
// when Run returns an error.
type Result struct {
	Agent  string // the one that answered, else the last one tried
	Prompt string
	Answer string
	// Rejected is text that must not be shown: it was made without the tool call
	// that the project requires, or its agent then failed.
	Rejected     string
	Calls        []agent.ToolCall
	Usage        agent.Usage
	Transcript   json.RawMessage
	Receipt      changes.Receipt
	ResumeStates map[string]agent.ResumeState // the session's, brought up to date

	// HandedTo names the project that should answer instead. Answer is then empty.
	HandedTo string
	// Unobserved says that an agent has run whose tool calls cannot be seen.
	Unobserved bool

	Failures []Failure // of the agents that did not answer
	Refusals []Refusal
	// Exhausted says that every agent but capture failed.
	Exhausted bool
	// SessionLost says that the agent had lost its session, and began afresh.
	SessionLost bool
	// FalseSaveClaim says that the answer claims a save, though no file changed.
	FalseSaveClaim bool
}

// Why a turn can end without an answer, besides a Failure and its context.
var (
	ErrNoFolder = errors.New("the project's folder is missing")
	ErrNoData   = errors.New("the agent answered without a successful tool call, twice")
)

// Runner runs turns. Its methods may be called concurrently.
type Runner struct {
	Briefer
	changes *changes.Service
	secrets *redact.Filter
	pool    *pool.Pool
	tools   *toolserver.Server
	health  health
}

// Options are the parts that a Runner works with.
type Options struct {
	Changes *changes.Service
	Secrets *redact.Filter
	Bridge  []string // the command by which an agent reaches wegate's tools
	Log     *slog.Logger
}

// New returns a Runner, which starts agents only when they are needed.
func New(o Options) *Runner {
	return &Runner{changes: o.Changes, secrets: o.Secrets, pool: pool.New(pool.Options{Log: o.Log}), tools: toolserver.New(o.Bridge)}
}

// Configure applies the limits of a config.
func (r *Runner) Configure(cfg *config.Config) {
	r.pool.SetLimits(cfg.AgentIdle, cfg.MaxAgents)
	r.pool.UnpinWarm()
}

// Close ends every agent, and waits for them.
func (r *Runner) Close() error {
	r.pool.Close()
	return r.tools.Close()
}

// Warm gets the first agent of req's session ready in the background.
func (r *Runner) Warm(req Request) {
	if CheckFolder(req.Project) == nil {
		r.changes.Prepare(req.Project.Dir)
		r.pool.Warm(r.spec(req, r.brief(req, req.Agents[0])))
	}
}

// End frees what a session holds, once it will get no more turns.
func (r *Runner) End(sessionKey string) {
	r.pool.Forget(sessionKey)
	r.tools.Revoke(sessionKey)
}

// ResetBackoff gives agents that failed lately their place in the chain back.
func (r *Runner) ResetBackoff() { r.health.reset() }

// Run runs one turn. The error is ctx's, ErrNoFolder, ErrNoData or a Failure.
func (r *Runner) Run(ctx context.Context, req Request) (Result, error) {
	t := &turn{Runner: r, req: req, began: time.Now()}
	t.result.ResumeStates = map[string]agent.ResumeState{}
	maps.Copy(t.result.ResumeStates, req.Session.ResumeStates)
	if err := CheckFolder(req.Project); err != nil {
		return t.result, err
	}
	if !req.NoReceipt {
		var err error
		if t.watch, err = r.changes.Begin(ctx, req.Project.Dir); err != nil {
			return t.result, fmt.Errorf("look at the project's folder: %w", err)
		}
		defer t.watch.Discard()
	}
	t.bindHandOver()
	err := t.chain(ctx)
	if t.watch != nil {
		t.check(context.WithoutCancel(ctx)) // a stopped turn has a receipt too
	}
	t.redact()
	return t.result, err
}

// CheckFolder returns ErrNoFolder unless the project's folder is there.
func CheckFolder(p *config.Project) error {
	if info, err := os.Stat(p.Dir); err != nil || !info.IsDir() {
		return fmt.Errorf("%w: %s", ErrNoFolder, p.Dir)
	}
	return nil
}

// turn is one Run in progress.
type turn struct {
	*Runner
	req    Request
	result Result
	began  time.Time
	watch  *changes.Watch // nil with NoReceipt
	// fetched says that the current agent's session holds data that it fetched in this turn.
	fetched  bool
	handedTo atomic.Pointer[config.Project]
}

// redact removes wegate's secrets from all that will be shown or stored.
func (t *turn) redact() {
	r := &t.result
	for _, text := range []*string{&r.Prompt, &r.Answer, &r.Rejected} {
		*text = t.secrets.Clean(*text)
	}
	if len(r.Transcript) > 0 {
		r.Transcript = json.RawMessage(t.secrets.Clean(string(r.Transcript)))
	}
}
