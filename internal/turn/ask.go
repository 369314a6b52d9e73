package turn

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"wegate/internal/agent"
	"wegate/internal/agent/failure"
	"wegate/internal/turn/check"
)

const (
	// A temporary refusal is retried once, if the wait is no longer than this.
	longestRetryWait = 5 * time.Second
	usualRetryWait   = time.Second
	// maxRestarts bounds how often a turn resumes after wegate cut it off.
	maxRestarts = 3
)

var errSilent = errors.New("the agent ended its turn without a word or a tool call")

// objection is an answer that a check did not pass, and what to tell the agent.
type objection struct {
	answer     string
	transcript json.RawMessage // of that answer
	text       string
}

// answer gets one agent's answer, and puts it through the checks.
func (t *turn) answer(ctx context.Context, name string) error {
	b := t.briefer.brief(t.req, name)
	checks := checksFor(t.req, name, t.checks)
	t.result.Agent = name
	t.result.BrokenSettings = b.vault.Broken
	t.result.Prompt = ""
	t.calls.beginSession()

	var objected *objection
	for {
		said, err := t.askPastPictures(ctx, b, checks, objected)
		text := said.text
		if to := t.req.Tools.HandedTo(); to != nil && ctx.Err() == nil { // however the agent then ended
			t.reject(text)
			t.result.HandedTo = to.Name
			return nil
		}
		if err != nil {
			t.reject(text)
			return err
		}
		if t.ranWithoutModel(b, text) {
			t.accept(b, said)
			return nil
		}
		answer := check.Answer{Text: text, Calls: t.calls.seen(), NothingChanged: t.nothingChanged}
		judgement := checks.Judge(ctx, answer, objected != nil || t.result.Unanswered != nil) // asking again would go on without the user
		switch {
		case judgement.Objection != "":
			t.reject(text)
			objected = &objection{answer: text, transcript: t.result.Transcript, text: judgement.Objection}
		case judgement.Refusal != nil:
			t.reject(text)
			return judgement.Refusal
		case text == "" && len(t.result.Calls) == 0 && len(t.result.Refusals) == 0 && !t.acted():
			return errSilent
		default:
			t.accept(b, said)
			t.result.CheckWarnings = judgement.Warnings
			t.result.CheckRemarks = judgement.Remarks
			return nil
		}
	}
}

func checksFor(req Request, agentName string, all []check.Check) check.List {
	return check.For(check.Turn{
		Config:         req.Config,
		Project:        req.Project,
		Agent:          req.Config.Agents[agentName],
		Messages:       req.Messages,
		Prepared:       req.Prepared,
		RequireTools:   req.RequireTools,
		CheckFigures:   req.CheckFigures,
		Unattended:     req.Tools == nil || req.Tools.Job,
		DraftsAreFinal: req.DraftsAreFinal,
	}, all)
}

// accept makes what the agent said the turn's answer.
func (t *turn) accept(b brief, said answer) {
	if t.req.Compact && b.AnswersWithSummary() {
		said.abridged = ""
	}
	t.result.Command = b.ownCommand(t.req)
	t.result.Answer = said.text
	t.result.abridged = &said.abridged
}

func (t *turn) reject(text string) { t.result.Rejected = agent.Paragraphs(t.result.Rejected, text) }

// askWithRetries asks, and asks again where that is safe: after wegate itself
// cut the turn off, and once after a temporary refusal if no tool has acted.
func (t *turn) askWithRetries(ctx context.Context, b brief, checks check.List, objected *objection) (answer, error) {
	req := t.req
	restarts := 0
	retried := false
	for {
		said, err := t.ask(ctx, req, b, checks, objected)
		wait, temporary := retryWait(err)
		switch {
		case err == nil || ctx.Err() != nil || req.Tools.HandedTo() != nil:
			return said, err
		case errors.Is(err, agent.ErrCutOff) && restarts < maxRestarts:
			restarts++
			req.PriorAttempt = t.interruptedAttempt()
		case errors.Is(err, agent.ErrSessionLost) && restarts < maxRestarts:
			restarts++
		case temporary && !retried && !t.acted():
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

// interruptedAttempt returns all the work on the messages so far, in this turn and before.
func (t *turn) interruptedAttempt() *Attempt {
	before := cmp.Or(t.req.PriorAttempt, &Attempt{})
	return &Attempt{Interrupted: true, Calls: slices.Concat(before.Calls, t.result.Calls)}
}

func retryWait(err error) (wait time.Duration, worthIt bool) {
	e, ok := errors.AsType[*failure.Error](err)
	if !ok {
		return 0, false
	}
	return max(e.RetryAfter, usualRetryWait), e.Class.Temporary() && e.RetryAfter <= longestRetryWait
}

// ask gives one prompt to one agent, and returns what it said.
func (t *turn) ask(ctx context.Context, req Request, b brief, checks check.List, objected *objection) (answer, error) {
	r := &t.result
	req.Level = req.levelUntilAgreed()
	req.Session.ResumeStates = r.ResumeStates
	if err := b.confinement.Prepare(); err != nil {
		return answer{}, err
	}
	defer b.confinement.Finish()
	spec, toolsErr := t.sessions.spec(req, b)
	r.ToolsError = toolsErr
	lease, err := t.sessions.pool.Acquire(ctx, spec)
	if err != nil {
		return answer{}, err
	}
	prompt, err := b.prompt(req, checks, lease.Fresh)
	if err != nil {
		lease.Release(nil)
		return answer{}, err
	}
	switch {
	case objected != nil:
		b.addObjection(&prompt, req, *objected)
	case b.ownCommand(req) != "":
		prompt.Header, prompt.BriefingDelta = "", ""
	}
	stored := r.ResumeStates[b.Name]
	r.SessionLost = r.SessionLost || lease.Lost && (stored.Turn != 0 || stored.Adopted)
	r.Unobserved = r.Unobserved || !b.ReportsTools()
	// An agent without a history of its own is shown the results of its rejected try.
	if lease.Fresh && (objected == nil || b.KeepsHistory()) {
		t.calls.beginSession()
	}

	t.calls.beginPrompt()
	o := &observer{
		req:      req,
		secrets:  t.secrets,
		evidence: t.evidence,
		noDrafts: checks.HoldsDrafts(),
		calls:    &t.calls,
		hold:     checks.Hold(t.calls.seen()),
	}
	o.judge = newJudge(o.showingWaits(req), b, t.secrets)
	if objected != nil { // if it fetches the data again, what it says before that is dropped too
		o.hold = checks.Hold(nil)
	}
	o.attend(&prompt, checks)
	prompt.Limits = o.judge.limits()
	promptText := prompt.Text()
	req.publish(Prompted{Agent: b.Name, Prompt: t.secrets.Clean(promptText)})
	stopTools := t.sessions.serveTools(ctx, req.Session.Key, b, prompt.Limits.Tools)
	t.evidence.beginPrompt(b)
	outcome, err := lease.Session.Ask(ctx, prompt, o)
	stopTools()
	t.evidence.endPrompt()

	state := b.stateOf(req, lease.Fresh)
	state.Resume = lease.Session.ID()
	state.Context = cmp.Or(outcome.Context, state.Context)
	switch {
	case err != nil || state.Resume == "": // an agent that failed may not have kept the prompt, so it is briefed again
	case prompt.Verbatim():
		state = b.stateAfterCommand(state, req.Session)
	default:
		state.Digest = b.standing.Digest()
		state.Turn = req.Session.Turn
	}
	lease.Release(err)

	r.ResumeStates[b.Name] = state
	r.Prompt = agent.Paragraphs(r.Prompt, cmp.Or(outcome.Sent, promptText))
	r.Unanswered = o.unanswered
	r.Calls = t.calls.recorded
	r.Refusals = append(r.Refusals, o.judge.refused()...)
	r.addOutcome(outcome)
	if objected != nil { // the objection quotes the rejected answer, which later turns must not see
		r.Transcript = nil
	}
	r.PicturesRefused = r.PicturesRefused || prompt.NoPictures && hasPictures(req)
	stopped := errors.Is(ctx.Err(), context.Canceled) // a /stop is meant for the added words too
	if req.Steering != nil && !stopped && (err != nil || req.Tools.HandedTo() != nil) {
		req.Steering.GiveBack()
	}
	return o.answer(), err
}

func (r *Result) addOutcome(outcome agent.Outcome) {
	r.Transcript = outcome.Transcript
	r.Usage.Add(outcome.Usage)
	r.Truncated = outcome.Truncated
	r.PromptCutTo = outcome.PromptCutTo
	r.Forked = r.Forked || outcome.Forked
	r.PicturesRefused = r.PicturesRefused || outcome.PicturesRefused
}
