package jobs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"wegate/internal/changes"
	"wegate/internal/config"
	"wegate/internal/jobs/cause"
	"wegate/internal/store"
)

// searched is how many of a job's latest runs are searched for one with steps.
const searched = 20

// rerun returns a run that repeats a job's last one from a step on.
func (s *Service) rerun(job *config.Job, from string) (store.Run, error) {
	ended, err := s.Store.Runs(store.RunFilter{Job: job.Name, Ended: true, Limit: searched})
	for _, last := range ended {
		points, err := s.Store.Checkpoints(last.ID)
		if err == nil && len(points) == 0 {
			continue // it was skipped, or failed before its first step
		}
		if err == nil {
			_, err = reusable(job, from, last.ID, points)
		}
		r := s.queued(job, last.Trigger)
		r.From, r.Reuses, r.Trigger.Asker = from, last.ID, nil
		return r, err
	}
	if _, err := reusable(job, from, 0, nil); errors.Is(err, errNoSuchStep) {
		return store.Run{}, err
	}
	return store.Run{}, cmp.Or(err, fmt.Errorf("%s has no earlier run whose steps could be reused: run it without --from", job.Name))
}

var errNoSuchStep = errors.New("the job has no such step")

// reusable returns how many of a run's checkpoints come before a step of the job.
func reusable(job *config.Job, from string, id int64, points []store.Checkpoint) (int, error) {
	var names []string
	for _, step := range job.Steps {
		names = append(names, step.Name)
	}
	n := slices.Index(names, from)
	if n < 0 {
		return 0, fmt.Errorf("%w as %q: it has %s", errNoSuchStep, from, strings.Join(names, ", "))
	}
	for i, step := range job.Steps[:n] {
		if i >= len(points) || points[i].Name != step.Name || points[i].Kind != string(step.Kind) || points[i].Verdict != store.StepPassed {
			return 0, cause.New(sayNotReusable, step.Name, id)
		}
	}
	return n, nil
}

// reuse takes the steps before From from an earlier run. Their gates are judged
// again, and what they wrote is brought back if that run was rolled back.
func (r *run) reuse() error {
	if r.record.Reuses == 0 {
		return nil
	}
	earlier, err := r.Store.Run(r.record.Reuses)
	if err != nil {
		return err
	}
	points, err := r.Store.Checkpoints(earlier.ID)
	if err != nil {
		return err
	}
	n, err := reusable(r.job, r.record.From, earlier.ID, points)
	if err != nil {
		return err
	}
	for _, c := range points[:n] {
		c.Verdict, c.ReusedFrom = store.StepRunning, cmp.Or(c.ReusedFrom, earlier.ID)
		if err := r.nextStep(c).judge(); err != nil {
			return err
		}
	}
	return r.redo(earlier, points[n:])
}

// redo brings back the files of the reused steps. Without them the run would
// publish a report whose STATE.md was never written.
func (r *run) redo(earlier store.Run, later []store.Checkpoint) error {
	var paths []string
	for _, c := range r.steps {
		for _, undone := range earlier.RolledBack {
			if undone.Outcome != changes.Restored && undone.Outcome != changes.Removed || !slices.Contains(c.Wrote, undone.Path) {
				continue
			}
			if slices.ContainsFunc(later, func(l store.Checkpoint) bool { return slices.Contains(l.Wrote, undone.Path) }) {
				return cause.New(sayCannotRedo, undone.Path, c.Name)
			}
			paths = union(paths, []string{undone.Path})
		}
	}
	if len(paths) == 0 {
		return nil
	}
	if earlier.Dir == r.record.Dir {
		if report, err := r.Changes.Redo(earlier.Receipt, paths...); err == nil && report.Complete() {
			return nil
		}
	}
	first := slices.IndexFunc(r.steps, func(c store.Checkpoint) bool { return len(c.Wrote) > 0 })
	return cause.New(sayCannotRedo, nameList(paths), r.steps[first].Name)
}
