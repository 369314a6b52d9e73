package jobs

import (
	"cmp"
	"errors"
	"time"

	"wegate/internal/config"
	"wegate/internal/jobs/alarm"
	"wegate/internal/store"
)

const (
	// A run that is noticed within this time of its schedule is not late.
	punctual = 5 * time.Second
)

// queueDue queues the runs whose scheduled time has come, and returns when the next is due.
func (s *Service) queueDue(now time.Time) (next time.Time) {
	rules := s.rules()
	var names []string
	var errs []error
	for _, job := range rules.Jobs {
		if job.Schedule != nil {
			due, err := s.serveSchedule(job, scheduleKey(rules.Config, job), now)
			next = alarm.Sooner(next, due)
			names = append(names, job.Name)
			errs = append(errs, err)
		}
	}
	s.store.WriteLater(func(tx *store.Tx) error { return tx.ForgetSchedules(names) })
	if err := errors.Join(errs...); err != nil {
		s.log.Error("scheduled runs wait, because the store has failed", "error", err)
		return now.Add(afterFault)
	}
	return next
}

// scheduleKey changes whenever a job's times do.
func scheduleKey(cfg *config.Config, job *config.Job) string {
	return job.ScheduleText + " " + cfg.Location.String()
}

func (s *Service) serveSchedule(job *config.Job, key string, now time.Time) (next time.Time, err error) {
	state, err := s.store.JobState(job.Name)
	if err != nil {
		return next, err
	}
	var runs []store.Run
	servedTo := now // a new or edited schedule does not run for earlier times
	if state.Schedule == key && state.ServedTo.Sub(now) < alarm.MaxSetback {
		var due []store.Trigger
		due, servedTo = dueTriggers(job, state.ServedTo, now)
		if len(due) == 0 {
			return job.Schedule.Next(servedTo), nil
		}
		for _, t := range due {
			r := s.queued(job, t)
			r.Late = now.Sub(t.At) > punctual
			runs = append(runs, r)
		}
	}
	_, err = s.enqueue(func(tx *store.Tx) error { return tx.ServeSchedule(job.Name, key, servedTo) }, runs...)
	return job.Schedule.Next(servedTo), err
}

// dueTriggers returns the triggers for a job's times after servedTo and up to now, and
// the last of those times. However many were missed there are at most two: one
// for those that are too late, to be reported, and one for the rest, to be run.
func dueTriggers(job *config.Job, servedTo, now time.Time) (due []store.Trigger, last time.Time) {
	last = servedTo
	for at := job.Schedule.Next(last); !at.IsZero() && !at.After(now); at = job.Schedule.Next(at) {
		if n := len(due); n > 0 && tooLate(job, last, now) == tooLate(job, at, now) {
			due[n-1].At = at
			due[n-1].Missed++
		} else {
			due = append(due, store.Trigger{Kind: store.BySchedule, At: at})
		}
		last = at
	}
	return due, last
}

func tooLate(job *config.Job, at, now time.Time) bool {
	return now.Sub(at) > cmp.Or(job.LateLimit, punctual)
}
