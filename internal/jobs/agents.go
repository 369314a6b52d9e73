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
	"wegate/internal/turn/check"
	"wegate/internal/turn/scheduler"
	"wegate/internal/turn/tools"
	"wegate/internal/util/i18n"
)

// agents runs the turns of prompt and check steps.
type agents struct {
	scheduler *scheduler.Scheduler
	advise    func(project, who string, refusal turn.Refusal)
}

func (r *run) prompt(ctx context.Context, s step) error {
	text, err := s.spec.Text.Expand(r.valueForAgent)
	if err != nil {
		return err
	}
	req := r.request(s, text)
	if !slices.ContainsFunc(r.job.Steps[:s.position], fetches) { // otherwise it has been given its data
		req.RequireTools = r.project.RequireTools
		req.CheckFigures = r.project.FigureCheck(false)
	}
	hasData := len(dataSteps(r.job, s.position)) > 0
	if hasData {
		req.CheckFigures = config.IgnoreFigures // checkFigures does that
		req.Header.Notes = append(req.Header.Notes, check.FiguresInstruction)
	}
	if req.CheckFigures.IsOn() || hasData {
		req.Tools = &tools.Turn{Config: r.rules.Config, Project: r.project, Level: req.Level, Job: true}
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
		Session:  turn.Session{Key: r.key() + "-" + s.spec.Name},
		Messages: []agent.Message{{Text: text, SentAt: time.Now().In(r.rules.Location)}},
		Header: briefing.Header{Guest: t.Guest, Notes: []string{
			fmt.Sprintf("Job: %s, step %s, run %d. Nobody is there to answer questions. If data is missing, say so; never make it up.", r.job.Name, s.spec.Name, r.record.ID),
		}},
	}
	req.Agents, _ = chainOf(r.rules.Config, s.spec) // prepare has checked it
	req.Watch = r.watch
	if len(r.record.Unclean) > 0 {
		req.Header.Notes = append(req.Header.Notes, i18n.English.Say(sayUnclean, nameList(r.record.Unclean))+". Do not take them for correct.")
	}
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
	return !slices.ContainsFunc(r.job.Targets(), func(target config.Target) bool {
		if target.Kind == config.ToOwner {
			return false
		}
		to, err := r.rules.Address(target)
		return err != nil || !r.rules.IsOwner(to)
	})
}

// ask runs the turn, and notes it in the checkpoint.
func (r *run) ask(ctx context.Context, s step, req turn.Request) error {
	record := store.Turn{
		Job:     r.job.Name,
		Run:     r.record.ID,
		Step:    s.spec.Name,
		Project: r.project.Name,
		Dir:     r.project.Dir,
		Text:    r.secrets.Clean(req.Messages[0].Text),
	}
	if t := r.record.Trigger; t.Guest && t.Asker != nil {
		record.Sender = t.Asker.Sender // it counts against their caps
	}
	req.Subscribers = append(req.Subscribers, r.trackWrites(s))
	result, err := r.agents.scheduler.RunForJob(ctx, record, req, s.spec.Timeout)

	c := s.checkpoint
	c.Source = result.Agent
	c.Input = result.Prompt
	c.Output = cmp.Or(result.Answer, result.Rejected)
	c.Tools = result.Calls
	c.Usage = result.Usage
	c.Remarks = result.CheckWarnings
	c.Wrote = r.written(result.Calls)
	for _, f := range result.Failures {
		c.StoodIn = append(c.StoodIn, r.redact(fmt.Sprintf("%s (%s)", f.Error(), failure.ClassOf(f.Err))))
	}
	for _, refusal := range result.Refusals {
		if s.spec.Kind == config.PromptStep {
			r.agents.advise(r.project.Name, r.rules.Language.Say(sayTheJob, r.job.Name), refusal)
		}
	}
	if err == nil {
		c.Output = result.Answer
		return nil
	}
	if slices.ContainsFunc(result.Failures, providerMayRecover) {
		return cause.Temporary(r.explain(err))
	}
	return r.explain(err)
}

// trackWrites stores each file that the agent begins to write, since after a
// crash nothing else says what to roll back.
func (r *run) trackWrites(s step) turn.Subscriber {
	c := *s.checkpoint
	return func(event turn.Event) {
		changed, ok := event.(turn.CallChanged)
		if !ok {
			return
		}
		fresh := slices.DeleteFunc(r.written([]agent.ToolCall{changed.Call}), func(path string) bool { return slices.Contains(c.Wrote, path) })
		if len(fresh) == 0 {
			return
		}
		c.Wrote = union(c.Wrote, fresh)
		snapshot := c
		r.store.WriteLater(func(tx *store.Tx) error { return tx.SetCheckpoint(r.record.ID, s.position, snapshot) })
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

// explain turns a turn's error into the run's.
func (r *run) explain(err error) error {
	if errors.Is(err, check.ErrNoData) {
		return cause.New(sayNoData)
	}
	if errors.Is(err, check.ErrUnsupportedFigures) {
		return cause.New(sayFiguresRefused)
	}
	f, ok := errors.AsType[turn.Failure](err)
	if !ok {
		return err
	}
	r.record.ErrorClass = failure.ClassOf(err)
	if refusal, ok := errors.AsType[*failure.Error](err); ok {
		r.providerResetsAt = cmp.Or(refusal.ResetsAt, time.Now().Add(refusal.RetryAfter))
	}
	return cause.New(sayAsIs, i18n.Render(func(lang i18n.Language) string { return failure.Explain(lang, f.Agent, f.Err, r.rules.Location) }))
}
