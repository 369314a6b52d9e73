package jobs

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"wegate/internal/changes"
	"wegate/internal/config"
	"wegate/internal/jobs/cause"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

// maxSearched is how many of a job's latest runs are searched for one with steps.
const maxSearched = 20

// rerun returns a run that repeats a job's last one from a step on.
func (s *Service) rerun(job *config.Job, from string) (store.Run, error) {
	ended, err := s.store.Runs(store.RunFilter{Job: job.Name, Ended: true, Limit: maxSearched})
	for _, last := range ended {
		checkpoints, err := s.store.Checkpoints(last.ID)
		if err == nil && len(checkpoints) == 0 {
			continue // it was skipped, or failed before its first step
		}
		if err == nil {
			_, err = reusable(job, from, last.ID, checkpoints)
		}
		r := s.queued(job, last.Trigger)
		r.From = from
		r.Reuses = last.ID
		r.Trigger.Asker = nil
		r.Trigger.Name = cmp.Or(last.MovedTo, last.Trigger.Name)
		return r, err
	}
	if _, err := reusable(job, from, 0, nil); errors.Is(err, errNoSuchStep) {
		return store.Run{}, err
	}
	return store.Run{}, cmp.Or(err, i18n.Errorf(sayNothingToReuse, job.Name))
}

var errNoSuchStep = i18n.Errorf(sayNoSuchStep)

// reusable returns how many of a run's checkpoints come before a step of the job.
func reusable(job *config.Job, from string, id int64, checkpoints []store.Checkpoint) (int, error) {
	var names []string
	for _, step := range job.Steps {
		names = append(names, step.Name)
	}
	n := slices.Index(names, from)
	if n < 0 {
		return 0, i18n.Errorf(sayStepsAre, errNoSuchStep, from, strings.Join(names, ", "))
	}
	for i, step := range job.Steps[:n] {
		if i >= len(checkpoints) || checkpoints[i].Name != step.Name || checkpoints[i].Kind != string(step.Kind) || checkpoints[i].Verdict != store.StepPassed {
			return 0, cause.New(sayNotReusable, step.Name, id)
		}
	}
	return n, nil
}

// reuse takes the steps before From from an earlier run. Their gates are applied
// again, and what they wrote is brought back if that run was rolled back.
func (r *run) reuse() error {
	if r.record.Reuses == 0 {
		return nil
	}
	earlier, err := r.store.Run(r.record.Reuses)
	if err != nil {
		return err
	}
	checkpoints, err := r.store.Checkpoints(earlier.ID)
	if err != nil {
		return err
	}
	n, err := reusable(r.job, r.record.From, earlier.ID, checkpoints)
	if err != nil {
		return err
	}
	for _, c := range checkpoints[:n] {
		c.Verdict = store.StepRunning
		c.ReusedFrom = cmp.Or(c.ReusedFrom, earlier.ID)
		s := r.nextStep(c)
		if err := r.saveStep(s); err != nil {
			return err
		}
		if err := r.redo(s, earlier, checkpoints[n:]); err != nil {
			return err
		}
		if err := r.applyGates(s); err != nil {
			return err
		}
	}
	return nil
}

// redo brings back the files of a reused step. Without them the run would
// publish a report whose STATE.md was never written. later are the earlier
// run's steps that are not reused, whose writing must not come back.
func (r *run) redo(s step, earlier store.Run, later []store.Checkpoint) error {
	var paths []string
	for _, f := range earlier.RolledBack {
		if (f.Outcome == changes.Restored || f.Outcome == changes.Removed) && holds(s.checkpoint.Wrote, f.Path) {
			paths = append(paths, f.Path)
		}
	}
	if len(paths) == 0 {
		return nil
	}
	mixed := slices.ContainsFunc(later, func(c store.Checkpoint) bool {
		return slices.ContainsFunc(paths, func(path string) bool { return holds(c.Wrote, path) })
	})
	if !mixed && earlier.Dir == r.record.Dir {
		var report changes.Report
		err := r.writing(changes.Call{Paths: paths}, func() (err error) { // this run may have to roll them back again
			report, err = r.changes.Redo(earlier.Receipt, paths...)
			return err
		})
		if err == nil && report.Complete() {
			return nil
		}
	}
	return cause.New(sayCannotRedo, nameList(paths), s.spec.Name)
}

var (
	sayNothingToReuse = i18n.Phrase{
		ZH: "%s 没有可以沿用的运行记录：请去掉 --from 再运行",
		EN: "%s has no earlier run whose steps could be reused: run it without --from",
	}
	sayNoSuchStep = i18n.Phrase{ZH: "任务里没有这个步骤", EN: "the job has no such step"}
	sayStepsAre   = i18n.Phrase{ZH: "%w（%q），现有的是：%s", EN: "%w as %q: it has %s"}
)
