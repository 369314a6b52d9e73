package jobs

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"strconv"
	"time"

	"wegate/internal/access"
	"wegate/internal/agent/permission"
	"wegate/internal/changes"
	"wegate/internal/config"
	"wegate/internal/jobs/cause"
	"wegate/internal/jobs/gate"
	"wegate/internal/jobs/inbox"
	"wegate/internal/store"
	"wegate/internal/turn"
	"wegate/internal/util/i18n"
	"wegate/internal/util/redact"
)

// run is one run in progress, under one version of the rules.
type run struct {
	store   *store.Store
	changes *changes.Service
	secrets *redact.Filter
	log     *slog.Logger
	agents  agents

	rules   *access.Rules
	job     *config.Job     // nil if it has left the config
	project *config.Project // the job's

	record    store.Run
	steps     []store.Checkpoint // those that have begun
	gates     []gate.Gates       // for each step of the job
	watch     *changes.Watch     // nil until something may change
	resumeErr error              // why a run that was cut off has no watch
	// stateAtStart has the text of each state file before the first step, if figures are checked.
	stateAtStart     []string
	providerResetsAt time.Time // when the provider that refused a step said to come back
	// fileUnchanged says that the inbox file was the same at the start of the run
	// as when it was queued.
	fileUnchanged bool
}

func (r *run) key() string { return "run-" + strconv.FormatInt(r.record.ID, 10) }

func (r *run) save() error {
	return r.store.Commit(func(tx *store.Tx) error { return tx.SetRun(r.record) })
}

func (r *run) clock(t time.Time) string { return t.In(r.rules.Location).Format(i18n.TimeLayout) }

// redact makes an error's text fit to be stored and shown.
func (r *run) redact(text string) string {
	return i18n.Clip(r.secrets.CleanError(text), 1500)
}

// attempt runs the steps and publishes the report. Its error is why the run fails.
func (r *run) attempt(ctx context.Context) (err error) {
	defer func() {
		if p := recover(); p != nil {
			r.log.Error("a run panicked", "run", r.record.ID, "panic", p, "stack", string(debug.Stack()))
			err = fmt.Errorf("wegate itself failed: %v", p)
		}
	}()
	r.record.StartedAt = time.Now()
	r.record.Dir = r.project.Dir
	r.record.State = r.job.State
	if err := r.validate(); err != nil {
		return err
	}
	if err := r.noteUnclean(); err != nil {
		return err
	}
	if err := r.prepare(); err != nil {
		return err
	}
	if err := r.begin(ctx); err != nil {
		return err
	}
	if err := r.reuse(); err != nil {
		return err
	}
	if err := r.runSteps(ctx); err != nil {
		return err
	}
	if err := r.storeReport(); err != nil {
		return err
	}
	return r.publish()
}

// validate refuses a trigger that cannot lead to a good run.
func (r *run) validate() error {
	t := r.record.Trigger
	folderErr := r.changes.Check(r.project.Dir)
	fault, absent := turn.FolderFault(folderErr)
	switch {
	case absent:
		return cause.New(fault, r.project.Name, r.project.Dir)
	case folderErr != nil:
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

// prepare reads the gates and checks the agents and the output path, so that a
// fault in the config shows before any model is paid.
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

// begin stores a snapshot of the folder, and only then that the run is running.
func (r *run) begin(ctx context.Context) (err error) {
	tracked := slices.Clone(r.job.State)
	if r.record.Output != "" {
		tracked = append(tracked, r.record.Output)
	}
	r.watch, err = r.changes.Begin(ctx, r.project.Dir, tracked...)
	if err != nil {
		return orShutdown(ctx, err)
	}
	r.watchPower(time.Time{})
	if slices.ContainsFunc(r.job.Steps, func(s config.Step) bool { return s.Kind == config.PromptStep }) {
		r.watch.Reserve(ctx) // an agent that needs no approval may write before it reports the call
	}
	if err := r.watch.Persist(r.key()); err != nil {
		return err
	}
	if r.record.Inbox != "" {
		file, err := inbox.Read(r.record.Inbox)
		r.fileUnchanged = err == nil && file.Digest == r.record.Trigger.Digest
	}
	if checksFigures(r.job) {
		r.stateAtStart = r.stateTexts()
	}
	r.record.Status = store.RunRunning
	return r.save()
}

// restore reads back the steps and the watch of a run that was cut off.
func (r *run) restore() (err error) {
	r.steps, err = r.store.Checkpoints(r.record.ID)
	if err != nil {
		return err
	}
	r.watch, err = r.changes.Resume(context.Background(), r.key())
	if err != nil {
		r.log.Error("a run that was cut off cannot be rolled back", "run", r.record.ID, "error", err)
		r.resumeErr = err
	}
	if r.watch != nil && r.project != nil {
		r.watchPower(r.record.StartedAt)
	}
	r.fileUnchanged = true
	return nil
}

func (r *run) watchPower(cutOff time.Time) {
	files := func() permission.PowerFiles { return r.rules.PowerFiles(r.project) }
	r.watch.WatchPower(changes.Power{Files: files, Key: r.key(), CutOff: cutOff})
}

// unfinishedStep returns the step that has begun and not passed, or nil.
func (r *run) unfinishedStep() *store.Checkpoint {
	if n := len(r.steps); n > 0 && r.steps[n-1].Verdict == store.StepRunning {
		return &r.steps[n-1]
	}
	return nil
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
