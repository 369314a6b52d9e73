// Package turn runs one turn:
//
//	prepare → brief → agent → check
//
// Chat and jobs both come through Runner.Run, by way of package scheduler. Run
// holds the only loops: falling back to the next agent, and asking again when a
// check objects.
package turn

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"wegate/context/briefing"
	"wegate/internal/agent"
	"wegate/internal/changes"
	"wegate/internal/config"
	"wegate/internal/turn/check"
	"wegate/internal/turn/confine"
	"wegate/internal/turn/prepare"
	"wegate/internal/turn/tools"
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
	// Clip has wegate save the pages that the message links to, and ask no agent.
	Clip         bool
	CheckFigures config.FigureCheck
	// DraftsAreFinal says that the channel cannot take back what it has streamed.
	DraftsAreFinal bool
	// Models has, by agent, the model that was chosen for it.
	Models map[string]string
	// Compact says that the message is the agent's command that shortens the session.
	Compact bool

	Session Session
	// Header says who is speaking and about what. Run adds the time and folder.
	Header   briefing.Header
	Messages []agent.Message
	// PriorAttempt is set when these messages have been tried before.
	PriorAttempt *Attempt
	// Prepared is what the preparers added in that attempt.
	Prepared []agent.Preparation

	// Tools gives the agent wegate's own tools. If it is nil, there are none.
	Tools *tools.Turn
	// Approve asks a person about a call that the level does not cover. If it is
	// nil, such calls are refused.
	Approve func(context.Context, agent.ToolCall) (bool, error)
	// PlanOpen says that the session's last turn ended on a plan that nobody answered.
	PlanOpen bool
	// Attended says that some turns of the session may have Consult.
	Attended bool
	// Consult, Agrees and Afterwards are as in agent.Prompt. Like Steering, they may be unset.
	Consult     agent.Put
	Agrees      bool
	Afterwards  func(text string)
	Steering    Steering
	Subscribers []Subscriber
	// Attached lists the files that were put into the project for this turn.
	Attached []string
	// Watch is for a caller that watches the folder itself. It is told of the
	// calls, and the turn has no receipt of its own.
	Watch *changes.Watch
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

// Attempt is the earlier work on some messages, which did not lead to an answer.
type Attempt struct {
	Interrupted bool // it was cut off, as opposed to failed or stopped
	Withheld    bool // a check refused its answer, which another agent gave
	Calls       []agent.ToolCall
	// CutOffTurn, if a crash or a shutdown left it without a receipt, is the turn
	// in which it began, and StartedAt is when.
	CutOffTurn int64
	StartedAt  time.Time
}

// Result is what a turn did. It is filled in as far as the turn came, also
// when Run returns an error.
type Result struct {
	Agent    string // the one that answered, else the last one tried
	Prepared []agent.Preparation
	Prompt   string
	Answer   string
	// Rejected is text that must not be shown: a check objected to it, or its
	// agent then failed.
	Rejected      string
	CheckWarnings []string // to be shown above the answer
	CheckRemarks  []check.Remark
	Calls         []agent.ToolCall // shortened for the record
	Usage         agent.Usage
	Transcript    json.RawMessage
	Receipt       changes.Receipt
	ResumeStates  map[string]agent.ResumeState // the session's, brought up to date

	// HandedTo names the project that should answer instead. Answer is then empty.
	HandedTo string
	// Unobserved says that an agent has run whose tool calls cannot be seen.
	Unobserved bool

	Failures []Failure // of the agents that did not answer
	Withheld []string  // the agents before Agent whose answers a check refused
	Refusals []Refusal
	// Exhausted says that every agent but capture failed.
	Exhausted bool
	// SessionLost says that the agent had lost its session, and began afresh.
	SessionLost bool
	// BrokenSettings lists the vault's settings that had to be passed over.
	BrokenSettings []string
	// Command is the name of the agent's own command that the message was, if it was one.
	Command string
	// Unanswered is the plan or question on which the turn ended, as nobody answered it.
	Unanswered *agent.Question
	// Truncated and Forked are as in agent.Outcome.
	Truncated, Forked bool
	// PromptCutTo is as in agent.Outcome.
	PromptCutTo int64
	// PicturesRefused says that the model did not see the pictures, and LeftPictureBehind
	// that it took a new session to get past one.
	PicturesRefused, LeftPictureBehind bool
	// ToolsError says why the agent had to go without wegate's own tools.
	ToolsError error

	abridged *string // if it differs from Answer
}

// Abridged returns the answer for a chat: without lead-ins, and without what has
// already been shown with a plan or question.
func (r Result) Abridged() string { return *cmp.Or(r.abridged, &r.Answer) }

// turn is one Run in progress.
type turn struct {
	briefer  *Briefer
	sessions *sessions
	backoff  *backoff
	checks   []check.Check
	secrets  *redact.Filter

	req      Request
	result   Result
	calls    callLog
	watch    *changes.Watch
	evidence *evidence
}

// Run runs one turn. The error is ctx's, ErrNoFolder, a Failure, a
// *check.Refusal or a preparer's.
func (r *Runner) Run(ctx context.Context, req Request) (Result, error) {
	t := &turn{briefer: r.briefer, sessions: r.sessions, backoff: &r.backoff, checks: r.checks, secrets: r.secrets, req: req}
	t.result.ResumeStates = map[string]agent.ResumeState{}
	maps.Copy(t.result.ResumeStates, req.Session.ResumeStates)
	if err := r.CheckFolder(req.Project); err != nil {
		return t.result, err
	}
	if err := confine.Check(req.Project); err != nil {
		return t.result, err
	}
	t.watch = req.Watch
	if t.watch == nil {
		watch, err := r.changes.Begin(ctx, req.Project.Dir)
		if err != nil {
			return t.result, fmt.Errorf("look at the project's folder: %w", err)
		}
		defer endWatch(ctx, watch)
		watch.WatchPower(req.power())
		t.watch = watch
	}
	ctx = changes.WithWatch(ctx, t.watch)
	t.evidence = &evidence{
		ctx: context.WithoutCancel(ctx), watch: t.watch, reserved: req.Watch != nil,
		readOnly: req.Level == agent.ReadOnly, allowsCommands: len(req.Project.AllowCommands) > 0,
	}
	t.watch.Attached(ctx, req.Attached...)
	if req.Tools != nil {
		req.Tools.Sender = req.Header.Sender
		req.Tools.Changed = t.changed
	}
	err := t.work(ctx, r.preparers)
	t.result.Receipt = t.receipt(context.WithoutCancel(ctx)) // a stopped turn has one too
	t.redact()
	return t.result, err
}

// work gets the turn's answer.
func (t *turn) work(ctx context.Context, preparers []prepare.Preparer) error {
	if t.req.Clip {
		return t.clip(ctx)
	}
	if err := t.prepare(ctx, preparers); err != nil {
		return err
	}
	return t.tryChain(ctx)
}

// prepare runs the preparers, and adds their output to the request.
func (t *turn) prepare(ctx context.Context, preparers []prepare.Preparer) error {
	req := &t.req
	input := prepare.Turn{
		Config: req.Config, Project: req.Project, Agent: req.Config.Agents[req.Agents[0]], Messages: req.Messages,
		Sender: req.Header.Sender, Guest: req.Header.Guest,
	}
	prepared, err := prepare.Run(ctx, preparers, input, req.Prepared)
	for i := range prepared {
		prepared[i].Text = t.secrets.Clean(prepared[i].Text)
		prepared[i].Remark = t.secrets.Clean(prepared[i].Remark)
	}
	req.Prepared = prepared
	t.result.Prepared = prepared
	if len(prepared) == 0 {
		return err
	}
	req.publish(Prepared{Preparations: prepared})
	req.Messages = slices.Clone(req.Messages)
	last := &req.Messages[len(req.Messages)-1]
	for _, p := range prepared {
		last.Files = slices.Concat(last.Files, p.Files)
		req.Header.Attachments = slices.Concat(req.Header.Attachments, p.Files)
	}
	return err
}

// redact removes wegate's secrets from all that will be shown or stored.
func (t *turn) redact() {
	r := &t.result
	for _, text := range []*string{&r.Prompt, &r.Answer, &r.Rejected} {
		*text = t.secrets.Clean(*text)
	}
	if r.abridged != nil {
		*r.abridged = t.secrets.Clean(*r.abridged)
	}
	if len(r.Transcript) > 0 {
		r.Transcript = json.RawMessage(t.secrets.Clean(string(r.Transcript)))
	}
}
