package jobs

import (
	"cmp"
	"errors"
	"net"
	"slices"
	"time"

	"wegate/internal/agent/failure"
	"wegate/internal/chat"
	"wegate/internal/jobs/alarm"
	"wegate/internal/jobs/cause"
	"wegate/internal/store"
	"wegate/internal/turn"
	"wegate/internal/util/i18n"
)

// retryWaits is how long each retry waits. Later ones wait as long as the last.
var retryWaits = []time.Duration{10 * time.Second, time.Minute, 5 * time.Minute, 30 * time.Minute, time.Hour}

var sayRetryPassed = i18n.Phrase{
	ZH: "运行 %d 已经重试过，并且通过了（运行 %d）：要再运行一次这个任务，请用 `wegate jobs run %s`",
	EN: "run %d was repeated as run %d, which has passed: to run its job again, use `wegate jobs run %s`",
}

// exitTempFail is the status by which a program asks to be run again later, as in sysexits.h.
const exitTempFail = 75

// mayPass reports whether a fault may be gone by itself when the run is repeated.
func mayPass(why error) bool {
	_, network := errors.AsType[*net.OpError](why)
	return network || cause.IsTemporary(why)
}

// providerMayRecover reports whether an agent failed for a reason that passes.
func providerMayRecover(f turn.Failure) bool {
	e, ok := errors.AsType[*failure.Error](f.Err)
	return ok && (e.Class.Temporary() || e.Class == failure.UsageWindow || e.Cause == failure.Unreachable || e.Cause == failure.Garbled)
}

// repeatOf returns a queued run with the trigger of one that has ended.
func repeatOf(ended store.Run) store.Run {
	return store.Run{
		Job:     ended.Job,
		Project: ended.Project,
		Status:  store.RunQueued,
		Trigger: ended.Trigger,
		RetryOf: cmp.Or(ended.RetryOf, ended.ID),
	}
}

// planRetry returns the run that is to repeat this one, if it failed on a fault
// that may pass and the job has retries left. The inbox file goes to that run.
func (r *run) planRetry(why error) []store.Run {
	if r.record.Status != store.RunFailed || r.job == nil || r.record.Retry >= r.job.Retries || !mayPass(why) {
		return nil
	}
	r.record.RetryAt = r.record.EndedAt.Add(retryWaits[min(r.record.Retry, len(retryWaits)-1)])
	if r.providerResetsAt.After(r.record.RetryAt) {
		r.record.RetryAt = r.providerResetsAt
	}
	retry := repeatOf(r.record)
	retry.Retry = r.record.Retry + 1
	retry.NotBefore = r.record.RetryAt
	retry.Inbox = r.record.Inbox
	r.record.Inbox = ""
	return []store.Run{retry}
}

// Retry queues a run that repeats a failed or skipped one, and returns its id. If
// a repeat is waiting already, that one starts now instead.
func (s *Service) Retry(id int64) (int64, error) {
	var retry store.Run
	err := s.store.Commit(func(tx *store.Tx) (err error) {
		retry, err = s.queueRetry(tx, id, nil)
		return err
	})
	if err != nil {
		return 0, err
	}
	s.lastRetried.Store(retry.ID)
	s.projects.Wake(retry.Project)
	return retry.ID, nil
}

// RetryForMessage is Retry for the runs that an owner's /retry means. Their
// results will answer the message. They commit together with also.
func (s *Service) RetryForMessage(ids []int64, m chat.Message, also func(*store.Tx) error) error {
	var projects []string
	err := s.store.Commit(func(tx *store.Tx) error {
		for _, id := range ids {
			retry, err := s.queueRetry(tx, id, &store.Asker{Conversation: m.Conversation, Sender: m.Sender, MessageID: m.ID})
			if err != nil {
				return err
			}
			projects = append(projects, retry.Project)
		}
		return also(tx)
	})
	for _, project := range projects {
		s.projects.Wake(project)
	}
	return err
}

// queueRetry stores the repeat of a run. The asker, if there is one and they
// reach its project, gets the result as an answer.
func (s *Service) queueRetry(tx *store.Tx, id int64, asker *store.Asker) (store.Run, error) {
	failed, err := tx.Run(id)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return failed, i18n.Errorf(sayUnknownRun, id)
	case err != nil:
		return failed, err
	case !failed.Ended():
		return failed, i18n.Errorf(sayRunNotEnded, id, failed.Status)
	case failed.Status == store.RunPassed:
		return failed, i18n.Errorf(sayRunHasPassed, id, failed.Job)
	}
	switch passed, err := tx.PassedRetry(failed); {
	case err == nil:
		return failed, i18n.Errorf(sayRetryPassed, id, passed.ID, failed.Job)
	case !errors.Is(err, store.ErrNotFound):
		return failed, err
	}

	retry := repeatOf(failed)
	retry.Trigger.Asker = nil
	retry.Trigger.Name = cmp.Or(failed.MovedTo, failed.Trigger.Name)
	switch open, err := tx.OpenRetry(retry.RetryOf); {
	case errors.Is(err, store.ErrNotFound):
	case err != nil || open.Status == store.RunRunning:
		return open, err
	default: // it takes the place of the one that waits, so that the work is done once
		retry = open
		retry.NotBefore = time.Time{}
	}
	retry.RetriedByHand = true
	if asker != nil && slices.Contains(s.rules().Caller(asker.Conversation, asker.Sender).Projects(), retry.Project) {
		retry.Trigger.Asker = asker
	}
	if retry.ID != 0 {
		return retry, tx.SetRun(retry)
	}
	retry.ID, err = tx.NewRun(retry)
	return retry, err
}

// nextQueued returns the queued run that is to start now, or 0. A retry whose
// time has come is first. While one waits, so do the runs of its job that nobody
// asked for, which would only fail too. retryAt is when the first of them is due.
func nextQueued(queued []store.OpenRun, now time.Time) (id int64, retryAt time.Time) {
	waiting := map[string]bool{}
	for _, r := range queued {
		switch {
		case r.NotBefore.IsZero():
		case !r.NotBefore.After(now):
			return r.ID, time.Time{}
		default:
			waiting[r.Job] = true
			retryAt = alarm.Sooner(retryAt, r.NotBefore)
		}
	}
	for _, r := range queued {
		if r.NotBefore.IsZero() && (r.Asked || !waiting[r.Job]) {
			return r.ID, retryAt
		}
	}
	return 0, retryAt
}

var (
	sayUnknownRun = i18n.Phrase{
		ZH: "没有编号为 %d 的运行：用 `wegate jobs history` 查看编号",
		EN: "there is no run %d: `wegate jobs history` lists their ids",
	}
	sayRunNotEnded  = i18n.Phrase{ZH: "运行 %d 还没结束（%s）：请等它结束", EN: "run %d is still %s: wait for its end"}
	sayRunHasPassed = i18n.Phrase{
		ZH: "运行 %d 已经通过了：要再运行这个任务，请用 `wegate jobs run %s`",
		EN: "run %d has passed: to run its job again, use `wegate jobs run %s`",
	}
)
