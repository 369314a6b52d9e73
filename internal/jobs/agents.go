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

func (s step) prompt(ctx context.Context) error {
	text, err := s.Text.Expand(s.value)
	if err != nil {
		return err
	}
	req := s.request(text)
	if !slices.ContainsFunc(s.job.Steps[:s.position], fetches) { // otherwise it has been given its data
		req.RequireTools = s.project.RequireTools
	}
	saved := !s.job.Output.IsZero() && s.position == reportStep(s.job)
	if saved {
		req.Header.Notes = append(req.Header.Notes, "Your answer is the whole report. wegate saves it once every step has passed, so do not save it yourself.")
	}
	if err := s.ask(ctx, req); err != nil {
		return err
	}
	if s.gates.WantJSON() {
		s.point.Output = gate.Unfence(s.point.Output)
	}
	if saved && s.point.Output == "" {
		return cause.New(sayNoAnswer, s.point.Source)
	}
	return nil
}

func fetches(s config.Step) bool { return s.Kind == config.RunStep || s.Kind == config.MCPStep }

// request is a turn in a fresh session. It is never Trusted, since the text
// holds data, and it has nobody to approve what its level does not cover.
func (s step) request(text string) turn.Request {
	t := s.record.Trigger
	req := turn.Request{
		Config: s.rules.Config, Project: s.project, Level: s.project.Permissions, Private: s.private(),
		Session:  turn.Session{Key: s.key() + "-" + s.Name, Turn: 1},
		Messages: []agent.Message{{Text: text, SentAt: time.Now().In(s.rules.Location)}},
		Header: briefing.Header{Guest: t.Guest, Notes: []string{
			fmt.Sprintf("Job: %s, step %s, run %d. Nobody is there to answer questions. If data is missing, say so; never make it up.", s.job.Name, s.Name, s.record.ID),
		}},
	}
	req.Agents, _ = chainOf(s.rules.Config, s.Step) // prepare has seen to it
	// Only a receipt shows that a command has acted, so that its work is not done again.
	req.NoReceipt = !slices.ContainsFunc(req.Agents, func(name string) bool { return s.rules.Agents[name].Type == config.Command })
	if t.Guest {
		req.Level = s.project.GuestPermissions
	}
	if t.Asker != nil {
		req.Header.Conversation, req.Header.Sender = t.Asker.Conversation.String(), t.Asker.Sender.String()
		req.Header.Group = t.Asker.Conversation != t.Asker.Sender
	}
	if s.record.Late {
		req.Header.Notes = append(req.Header.Notes, "This run is late: it was scheduled for "+s.clock(t.At)+".")
	}
	return req
}

// private reports whether only the owner sets the run off and hears of it.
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
func (s step) ask(ctx context.Context, req turn.Request) error {
	req.Progress = s.progress()
	result, err := s.Runner.Run(ctx, req)
	s.Runner.End(req.Session.Key)

	c := s.point
	c.Source, c.Input, c.Output = result.Agent, result.Prompt, cmp.Or(result.Answer, result.Rejected)
	c.Tools, c.Usage, c.Wrote = result.Calls, result.Usage, s.written(result.Calls)
	for _, f := range result.Failures {
		c.StoodIn = append(c.StoodIn, s.redact(fmt.Sprintf("%s (%s)", f.Error(), failure.ClassOf(f.Err))))
	}
	for _, refusal := range result.Refusals {
		if s.Kind == config.PromptStep {
			s.Advise(s.project.Name, s.rules.Language.Say(sayTheJob, s.job.Name), refusal)
		}
	}
	s.bill(billing.OutcomeOf(result, err == nil))
	if err == nil {
		c.Output = result.Answer
		return nil
	}
	return s.explain(err)
}

// progress returns the request's Progress. It stores each file that the agent
// begins to write, since after a crash nothing else says what to roll back. It
// holds the call up only to copy a file that the watch has left out.
func (s step) progress() func(string, []agent.ToolCall) {
	c := *s.point
	return func(prompt string, calls []agent.ToolCall) {
		if wrote := s.written(calls); !slices.Equal(wrote, c.Wrote) {
			for _, path := range wrote {
				if !slices.Contains(c.Wrote, path) {
					s.watch.Track(path)
				}
			}
			c.Input, c.Tools, c.Wrote = prompt, calls, wrote
			now := c
			s.Store.WriteLater(func(tx *store.Tx) error { return tx.SetCheckpoint(s.record.ID, s.position, now) })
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
	ledger, err := billing.Open(r.rules.Config, r.Store)
	if err == nil {
		ledger.Note(outcome, time.Now())
		err = r.Store.Write(ledger.Save)
	}
	if err != nil {
		r.Log.Warn("the record of unpaid providers could not be kept", "error", err)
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

// redact makes an error's text fit to be stored and shown.
func (s *Service) redact(text string) string {
	return i18n.Clip(failure.Redact(s.Secrets.Clean(text)), 1500)
}
