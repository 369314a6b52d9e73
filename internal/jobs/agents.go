package jobs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"wegate/context/briefing"
	"wegate/internal/agent"
	"wegate/internal/agent/failure"
	"wegate/internal/config"
	"wegate/internal/jobs/cause"
	"wegate/internal/jobs/gate"
	"wegate/internal/store"
	"wegate/internal/turn"
	"wegate/internal/turn/billing"
	"wegate/internal/util/i18n"
)

// agents runs the turns of prompt and check steps.
type agents struct {
	runner  *turn.Runner
	acquire func(context.Context) (release func(), err error)
	advise  func(project, who string, refusal turn.Refusal)
}

func (r *run) prompt(ctx context.Context, s step) error {
	text, err := s.spec.Text.Expand(r.value)
	if err != nil {
		return err
	}
	req := r.request(s, text)
	if !slices.ContainsFunc(r.job.Steps[:s.position], fetches) { // otherwise it has been given its data
		req.RequireTools = r.project.RequireTools
	}
	saved := !r.job.Output.IsZero() && s.position == reportStep(r.job)
	if saved {
		req.Header.Notes = append(req.Header.Notes, "Your answer is the whole report. wegate saves it once every step has passed, so do not save it yourself.")
	}
	if err := r.ask(ctx, s, req); err != nil {
		return err
	}
	if s.gates.WantJSON() {
		s.checkpoint.Output = gate.Unfence(s.checkpoint.Output)
	}
	if saved && s.checkpoint.Output == "" {
		return cause.New(sayNoAnswer, s.checkpoint.Source)
	}
	return nil
}

func fetches(s config.Step) bool { return s.Kind == config.RunStep || s.Kind == config.MCPStep }

// request is a turn in a fresh session. It is never Trusted, since the text
// holds data, and it has nobody to approve what its level does not cover.
func (r *run) request(s step, text string) turn.Request {
	t := r.record.Trigger
	req := turn.Request{
		Config: r.rules.Config, Project: r.project, Level: r.project.Permissions, Private: r.private(),
		Session:  turn.Session{Key: r.key() + "-" + s.spec.Name, Turn: 1},
		Messages: []agent.Message{{Text: text, SentAt: time.Now().In(r.rules.Location)}},
		Header: briefing.Header{Guest: t.Guest, Notes: []string{
			fmt.Sprintf("Job: %s, step %s, run %d. Nobody is there to answer questions. If data is missing, say so; never make it up.", r.job.Name, s.spec.Name, r.record.ID),
		}},
	}
	req.Agents, _ = chainOf(r.rules.Config, s.spec) // prepare has checked it
	// Only a receipt shows that a command has acted, so that its work is not done again.
	req.NoReceipt = !slices.ContainsFunc(req.Agents, func(name string) bool { return r.rules.Agents[name].Type == config.Command })
	if t.Guest {
		req.Level = r.project.GuestPermissions
	}
	if t.Asker != nil {
		req.Header.Conversation = t.Asker.Conversation.String()
		req.Header.Sender = t.Asker.Sender.String()
		req.Header.Group = t.Asker.Conversation != t.Asker.Sender
	}
	if r.record.Late {
		req.Header.Notes = append(req.Header.Notes, "This run is late: it was scheduled for "+r.clock(t.At)+".")
	}
	return req
}

// private reports whether only the owner starts the run and gets its notices.
func (r *run) private() bool {
	t := r.record.Trigger
	if t.Guest || t.Asker != nil && !r.rules.Caller(t.Asker.Conversation, t.Asker.Sender).Private {
		return false
	}
	return !slices.ContainsFunc(append(slices.Clip(r.job.Notify), r.job.NotifyFallback), func(target config.Target) bool {
		if target.Kind == "" || target.Kind == config.ToOwner {
			return false
		}
		to, err := r.rules.Address(target)
		return err != nil || !r.rules.IsOwner(to)
	})
}

// ask runs the turn, and notes it in the checkpoint.
func (r *run) ask(ctx context.Context, s step, req turn.Request) error {
	req.Progress = r.progress(s)
	result, err := r.agents.runner.Run(ctx, req)
	r.agents.runner.End(req.Session.Key)

	c := s.checkpoint
	c.Source = result.Agent
	c.Input = result.Prompt
	c.Output = cmp.Or(result.Answer, result.Rejected)
	c.Tools = result.Calls
	c.Usage = result.Usage
	c.Wrote = r.written(result.Calls)
	for _, f := range result.Failures {
		c.StoodIn = append(c.StoodIn, r.redact(fmt.Sprintf("%s (%s)", f.Error(), failure.ClassOf(f.Err))))
	}
	for _, refusal := range result.Refusals {
		if s.spec.Kind == config.PromptStep {
			r.agents.advise(r.project.Name, r.rules.Language.Say(sayTheJob, r.job.Name), refusal)
		}
	}
	r.bill(billing.OutcomeOf(result, err == nil))
	if err == nil {
		c.Output = result.Answer
		return nil
	}
	return r.explain(err)
}

// progress returns the request's Progress. It stores each file that the agent
// begins to write, since after a crash nothing else says what to roll back. It
// delays the call only to copy a file that the watch has left out.
func (r *run) progress(s step) func(string, []agent.ToolCall) {
	c := *s.checkpoint
	return func(prompt string, calls []agent.ToolCall) {
		if wrote := r.written(calls); !slices.Equal(wrote, c.Wrote) {
			for _, path := range wrote {
				if !slices.Contains(c.Wrote, path) {
					r.watch.Track(path)
				}
			}
			c.Input = prompt
			c.Tools = calls
			c.Wrote = wrote
			now := c
			r.store.WriteLater(func(tx *store.Tx) error { return tx.SetCheckpoint(r.record.ID, s.position, now) })
		}
	}
}

// written lists the files that calls wrote, or were writing.
func (r *run) written(calls []agent.ToolCall) (paths []string) {
	for _, c := range calls {
		if c.Kind == agent.Edit && c.Status != agent.Denied && c.Status != agent.Failed {
			for _, path := range c.Paths {
				paths = append(paths, r.relative(path))
			}
		}
	}
	return union(paths, nil)
}

func (r *run) bill(outcome billing.Outcome) {
	ledger, err := billing.Open(r.rules.Config, r.store)
	if err == nil {
		ledger.Note(outcome, time.Now())
		err = r.store.Write(ledger.Save)
	}
	if err != nil {
		r.log.Warn("the record of unpaid providers could not be kept", "error", err)
	}
}

// explain turns a turn's error into the run's.
func (r *run) explain(err error) error {
	if errors.Is(err, turn.ErrNoData) {
		return cause.New(sayNoData)
	}
	f, ok := errors.AsType[turn.Failure](err)
	if !ok {
		return err
	}
	r.record.ErrorClass = failure.ClassOf(err)
	said := func(lang i18n.Language) string { return failure.Explain(lang, f.Agent, f.Err, r.rules.Location) }
	return cause.New(sayEither, said(i18n.Chinese), said(i18n.English))
}
