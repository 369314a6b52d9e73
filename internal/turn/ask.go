package turn

import (
	"context"
	"errors"
	"slices"
	"time"

	"wegate/internal/agent"
	"wegate/internal/agent/failure"
	"wegate/internal/agent/pool"
	"wegate/internal/config"
)

const (
	// A temporary refusal is retried once, if the wait is no longer than this.
	longestRetryWait = 5 * time.Second
	usualRetryWait   = time.Second
	// maxRestarts bounds how often a turn resumes after wegate cut it off.
	maxRestarts = 3
)

var errSilent = errors.New("the agent ended its turn without a word or a tool call")

// answer gets one agent's answer, and holds it to require_tools.
func (t *turn) answer(ctx context.Context, name string) error {
	b := t.brief(t.req, name)
	t.result.Agent, t.result.Prompt, t.fetched = name, "", false
	said, err := t.persist(ctx, b, nil)
	if err == nil && !said.grounded && !t.handedOver() {
		t.reject(said.text)
		first := agent.Exchange{At: time.Now().In(t.req.Config.Location), Text: agent.Prompt{Messages: t.req.Messages}.Words(), Answer: said.text}
		if said, err = t.persist(ctx, b, &first); err == nil && !said.grounded {
			err = ErrNoData
		}
	}
	if t.handedOver() && ctx.Err() == nil { // however the agent then ended
		t.reject(said.text)
		t.result.HandedTo = t.handedTo.Load().Name
		return nil
	}
	if err == nil && said.text == "" && len(t.result.Calls) == 0 && len(t.result.Refusals) == 0 && !t.acted(ctx) {
		err = errSilent
	}
	if err != nil {
		t.reject(said.text)
		return err
	}
	t.result.Answer = said.text
	return nil
}

func (t *turn) reject(text string) { t.result.Rejected = agent.Paragraphs(t.result.Rejected, text) }

// persist asks, and asks again where that is safe: after wegate itself cut the
// turn off, and once after a temporary refusal if no tool has acted. ungrounded
// is the exchange to object to, if this is the second demand for a tool call.
func (t *turn) persist(ctx context.Context, b brief, ungrounded *agent.Exchange) (speech, error) {
	earlier, retried := t.req.PriorAttempt, false
	for restarts := 0; ; {
		said, err := t.ask(ctx, b, earlier, ungrounded)
		wait, temporary := retryWait(err)
		switch {
		case err == nil || ctx.Err() != nil || t.handedOver():
			return said, err
		case (errors.Is(err, agent.ErrCutOff) || errors.Is(err, agent.ErrSessionLost)) && restarts < maxRestarts:
			restarts++
			if errors.Is(err, agent.ErrCutOff) {
				earlier = &Attempt{Interrupted: true, Calls: t.result.Calls}
			}
		case temporary && !retried && !t.acted(ctx):
			retried = true
			select {
			case <-time.After(wait):
			case <-ctx.Done():
				return said, ctx.Err()
			}
		default:
			return said, err
		}
	}
}

func retryWait(err error) (wait time.Duration, worthIt bool) {
	e, ok := errors.AsType[*failure.Error](err)
	if !ok {
		return 0, false
	}
	return max(e.RetryAfter, usualRetryWait), e.Class.Temporary() && e.RetryAfter <= longestRetryWait
}

// ask is one prompt to one agent.
func (t *turn) ask(ctx context.Context, b brief, earlier *Attempt, ungrounded *agent.Exchange) (speech, error) {
	req := t.req
	req.Session.ResumeStates, req.PriorAttempt = t.result.ResumeStates, earlier
	lease, err := t.pool.Acquire(ctx, t.spec(req, b))
	if err != nil {
		return speech{}, err
	}
	prompt, err := b.prompt(req, lease.Fresh)
	if err != nil {
		lease.Release(nil)
		return speech{}, err
	}
	if ungrounded != nil {
		b.demandTools(&prompt, req, *ungrounded)
	}
	mark := t.result.ResumeStates[b.Name]
	t.result.SessionLost = t.result.SessionLost || lease.Lost && mark.Turn != 0
	t.result.Unobserved = t.result.Unobserved || !b.ReportsTools()
	t.fetched = t.fetched && !lease.Fresh

	o := t.observe(b, prompt.Text())
	done := func() {}
	if b.TakesMCP() && len(req.Offered) > 0 {
		done = t.tools.Grant(req.Session.Key, req.Offered).Use(ctx, req.Tools)
	}
	outcome, err := lease.Session.Ask(ctx, prompt, o)
	done()

	// An agent that failed may not have kept the prompt, so it is briefed again.
	if lease.Fresh {
		mark = agent.ResumeState{}
	}
	if mark.Resume = lease.Session.ID(); err == nil && mark.Resume != "" {
		mark.Digest, mark.Turn = b.standing.Digest(), req.Session.Turn
	}
	lease.Release(err)
	t.result.ResumeStates[b.Name] = mark
	t.record(outcome, o)
	said := o.speech()
	t.fetched = said.grounded
	return said, err
}

func (t *turn) record(outcome agent.Outcome, o *observer) {
	r := &t.result
	if outcome.Sent == "" {
		outcome.Sent = o.prompt
	}
	r.Prompt = agent.Paragraphs(r.Prompt, outcome.Sent)
	r.Transcript = outcome.Transcript
	r.Calls, r.Refusals = o.allCalls(), append(r.Refusals, o.refusals...)
	r.Usage.InputTokens += outcome.Usage.InputTokens
	r.Usage.OutputTokens += outcome.Usage.OutputTokens
	r.Usage.CostUSD += outcome.Usage.CostUSD
}

// spec describes to the pool the session that req needs of b's agent.
func (r *Runner) spec(req Request, b brief) pool.Spec {
	setup := agent.Setup{Resume: req.Session.ResumeStates[b.Name].Resume, Permissions: req.Level, Briefing: b.standing.Text}
	if b.Type != config.Capture {
		for _, name := range req.Project.MCP {
			setup.MCP = append(setup.MCP, req.Config.MCP[name])
		}
	}
	if b.TakesMCP() && len(req.Offered) > 0 {
		setup.MCP = append(slices.Clip(setup.MCP), r.tools.Grant(req.Session.Key, req.Offered).MCP())
	}
	return pool.Spec{
		Agent:             b.Name + "\x00" + req.Project.Name,
		Stamp:             b.Stamp() + b.standing.NativeStamp(),
		New:               func() (agent.Agent, error) { return b.New(r.skillsOf(req, b.Name)), nil },
		ProcessPerSession: b.ProcessPerSession(),
		NoProcess:         !b.KeepsHistory(),
		Session:           req.Session.Key,
		Setup:             setup,
	}
}
