package jobs

import (
	"encoding/json"
	"fmt"
	"runtime/debug"
	"slices"
	"strconv"
	"time"

	"wegate/internal/access"
	"wegate/internal/changes"
	"wegate/internal/config"
	"wegate/internal/jobs/cause"
	"wegate/internal/jobs/gate"
	"wegate/internal/jobs/inbox"
	"wegate/internal/store"
	"wegate/internal/turn"
	"wegate/internal/util/i18n"
)

// run is one run in progress, under one version of the rules.
type run struct {
	*Service
	rules   *access.Rules
	job     *config.Job     // nil if it has left the config
	project *config.Project // the job's

	record store.Run
	steps  []store.Checkpoint // those that have begun
	gates  []gate.Gates       // for each step of the job
	watch  *changes.Watch     // nil until something may change
	// ownsFile says that the run was handed its inbox file as it had been taken.
	ownsFile bool
}

func (s *Service) newRun(record store.Run) *run {
	r := &run{Service: s, rules: s.Rules(), record: record}
	if r.job = r.rules.Job(record.Job); r.job != nil {
		r.project = r.rules.Project(r.job.Project)
	}
	return r
}

func (r *run) key() string { return "run-" + strconv.FormatInt(r.record.ID, 10) }

func (r *run) save() error {
	return r.Store.Commit(func(tx *store.Tx) error { return tx.SetRun(r.record) })
}

// execute takes the run to its end. Its error is the store's.
func (r *run) execute() error {
	switch t := r.record.Trigger; {
	case r.record.Status == store.RunRunning:
		return r.recoverRun()
	case r.job == nil:
		return r.finish(cause.New(sayJobGone))
	case r.job.Project != r.record.Project: // it has moved since, and must take its turn there
		r.record.Project = r.job.Project
		defer r.projects.Wake(r.job.Project)
		return r.save()
	case t.Kind == store.BySchedule && r.record.Reuses == 0 && tooLate(r.job, t.At, time.Now()):
		r.record.Status = store.RunSkipped
		return r.finish(cause.New(sayTooLate, r.clock(t.At), gate.Span(r.job.LateLimit), t.Missed+1))
	case t.Kind == store.BySchedule && time.Since(t.At) > time.Minute:
		r.record.Late = true // it has waited in the queue, perhaps over a restart
	}
	return r.finish(r.attempt())
}

func (r *run) clock(t time.Time) string { return t.In(r.rules.Location).Format(i18n.TimeLayout) }

// attempt runs the steps and publishes the report. Its error is why the run fails.
func (r *run) attempt() (err error) {
	defer func() {
		if p := recover(); p != nil {
			r.Log.Error("a run panicked", "run", r.record.ID, "panic", p, "stack", string(debug.Stack()))
			err = fmt.Errorf("wegate itself failed: %v", p)
		}
	}()
	r.record.StartedAt, r.record.Dir, r.record.State = time.Now(), r.project.Dir, r.job.State
	for _, stage := range []func() error{r.validate, r.prepare, r.begin, r.reuse, r.runSteps, r.seal, r.publish} {
		if err := stage(); err != nil {
			return err
		}
	}
	return nil
}

// validate refuses a trigger that cannot lead to a good run.
func (r *run) validate() error {
	t := r.record.Trigger
	switch {
	case turn.CheckFolder(r.project) != nil:
		return cause.New(sayNoFolder, r.project.Name, r.project.Dir)
	case t.Asker != nil && !slices.Contains(r.rules.Caller(t.Asker.Conversation, t.Asker.Sender).Projects(), r.project.Name):
		return cause.New(sayOutOfReach, r.project.Name)
	case t.Opaque && !mentions(r.job, "file"):
		return cause.New(sayOpaque, t.Name, inbox.MaxText>>20)
	case t.Kind == store.ByFile && inbox.IsJSON(t.Name) && !t.Opaque && !json.Valid([]byte(t.Payload)):
		return cause.New(sayFileNotJSON, t.Name)
	}
	return nil
}

// prepare finds what it can of the faults that would otherwise show only after
// a model had been paid.
func (r *run) prepare() error {
	for _, step := range r.job.Steps {
		gates, err := gate.Prepare(step)
		if err == nil && step.Agents != nil {
			_, err = chainOf(r.rules.Config, step)
		}
		if err != nil {
			r.record.FailedStep = step.Name
			return err
		}
		r.gates = append(r.gates, gates)
	}
	if slices.ContainsFunc(r.job.Output.Names(), r.isStep) {
		return nil
	}
	return r.locateOutput()
}

// begin stores how the folder stands, and only then that the run is running.
func (r *run) begin() (err error) {
	tracked := slices.Clone(r.job.State)
	if r.record.Output != "" {
		tracked = append(tracked, r.record.Output)
	}
	if r.watch, err = r.Changes.Begin(r.ctx, r.project.Dir, tracked...); err != nil {
		return r.orStopped(err)
	}
	if slices.ContainsFunc(r.job.Steps, func(s config.Step) bool { return s.Kind == config.PromptStep }) {
		r.watch.Reserve() // an agent that need not ask writes before its call is heard of
	}
	if err := r.watch.Persist(r.key()); err != nil {
		return err
	}
	if r.record.Inbox != "" {
		file, err := inbox.Read(r.record.Inbox)
		r.ownsFile = err == nil && file.Digest == r.record.Trigger.Digest
	}
	r.record.Status = store.RunRunning
	return r.save()
}

// recoverRun ends a run that was cut off with its process. If its report had been
// sealed it is published, and otherwise it is rolled back. No step runs again.
func (r *run) recoverRun() (err error) {
	if r.steps, err = r.Store.Checkpoints(r.record.ID); err != nil {
		return err
	}
	if r.watch, err = r.Changes.Resume(r.key()); err != nil {
		r.Log.Error("a run that was cut off cannot be rolled back", "run", r.record.ID, "error", err)
	}
	r.ownsFile = true
	if r.record.Report != "" {
		return r.finish(r.publish())
	}
	if n := len(r.steps); n > 0 && r.steps[n-1].Kind != string(config.CheckStep) && r.steps[n-1].Verdict == store.StepRunning {
		r.steps[n-1].Wrote = union(r.steps[n-1].Wrote, r.record.State) // for all that is known
	}
	return r.finish(cause.New(sayCutOff))
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
