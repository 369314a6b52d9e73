package jobs

import (
	"time"

	"wegate/internal/config"
	"wegate/internal/jobs/alarm"
	"wegate/internal/jobs/cause"
	"wegate/internal/jobs/gate"
	"wegate/internal/store"
)

// work runs a project's runs one after another. It returns how long to wait
// before it is called again, or 0 if there is nothing to wait for.
func (s *Service) work(project string) time.Duration {
	for !s.projects.Stopping() {
		wait, idle, err := s.workOnce(project)
		if err == nil && idle {
			return wait
		}
		if err != nil {
			s.log.Error("runs wait, because the store has failed", "project", project, "error", err)
			return afterFault
		}
	}
	return 0
}

// workOnce runs a project's next run, after any rollback that is still owed.
func (s *Service) workOnce(project string) (wait time.Duration, idle bool, err error) {
	pending, err := s.retryRollbacks(project)
	if err != nil {
		return 0, false, err
	}
	record, retryAt, err := s.next(project)
	switch {
	case err != nil:
		return 0, false, err
	case record.ID != 0:
		return 0, false, s.execute(s.newRun(record))
	case pending:
		retryAt = alarm.Sooner(retryAt, time.Now().Add(rollbackRetry))
	case retryAt.IsZero():
		return 0, true, nil
	}
	return max(time.Until(retryAt), time.Millisecond), true, nil
}

// next returns a project's next run. One that was cut off comes first, so that
// no other builds on what it left. If none is to start now, the run is zero, and
// retryAt is when a retry is due, if one waits.
func (s *Service) next(project string) (r store.Run, retryAt time.Time, err error) {
	open, err := s.store.OpenRuns()
	if err != nil {
		return store.Run{}, time.Time{}, err
	}
	var queued []store.OpenRun
	for _, o := range open {
		switch {
		case o.Project != project:
		case o.Status == store.RunRunning:
			r, err = s.store.Run(o.ID)
			if err != nil || !s.awaitsFolder(r) {
				return r, time.Time{}, err
			}
		case o.ID > s.lastInherited.Load() || o.ID == s.lastRetried.Load():
			queued = append(queued, o)
		}
	}
	id, retryAt := nextQueued(queued, time.Now())
	if id == 0 {
		return store.Run{}, retryAt, nil
	}
	r, err = s.store.Run(id)
	return r, time.Time{}, err
}

// awaitsFolder reports whether a run cannot be rolled back until its folder is
// back, as on a drive that is not mounted. No other run can work there either.
func (s *Service) awaitsFolder(r store.Run) bool {
	p := s.rules().Project(r.Project)
	return p != nil && p.Dir == r.Dir && s.changes.Check(p.Dir) != nil
}

func (s *Service) newRun(record store.Run) *run {
	r := &run{store: s.store, changes: s.changes, secrets: s.secrets, log: s.log, agents: s.agents, rules: s.rules(), record: record}
	r.job = r.rules.Job(record.Job)
	if r.job != nil {
		r.project = r.rules.Project(r.job.Project)
	}
	return r
}

// execute takes a run to its end. It fails only if the store does.
func (s *Service) execute(r *run) error {
	switch t := r.record.Trigger; {
	case r.record.Status == store.RunRunning:
		return s.recoverRun(r)
	case r.job == nil:
		return s.finish(r, cause.New(sayJobGone))
	case r.job.Project != r.record.Project: // the job has moved, so the run queues in its new project
		r.record.Project = r.job.Project
		defer s.projects.Wake(r.job.Project)
		return r.save()
	case t.Kind == store.BySchedule && r.record.Reuses == 0 && r.record.RetryOf == 0 && tooLate(r.job, t.At, time.Now()):
		r.record.Status = store.RunSkipped
		return s.finish(r, cause.New(sayTooLate, r.clock(t.At), gate.Span(r.job.LateLimit), t.Missed+1))
	case t.Kind == store.BySchedule && time.Since(t.At) > time.Minute:
		r.record.Late = true // it has waited in the queue, perhaps over a restart
	}
	return s.finish(r, r.attempt(s.ctx))
}

// recoverRun ends a run that was cut off with its process. If its report had been
// stored it is published, and otherwise it is rolled back. No step runs again.
func (s *Service) recoverRun(r *run) error {
	if err := r.restore(); err != nil {
		return err
	}
	if r.record.Report != "" {
		return s.finish(r, r.publish())
	}
	if last := r.unfinishedStep(); last != nil && last.Kind != string(config.CheckStep) {
		last.Wrote = union(last.Wrote, r.record.State) // it may have written any of them
	}
	return s.finish(r, cause.Temporary(cause.New(sayCutOff)))
}
