package jobs

import (
	"context"
	"time"

	"wegate/internal/jobs/inbox"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

// finish stores how a run ended together with its notices and the runs that
// come after it or repeat it. why is the reason for which it did not pass, if it did not.
func (s *Service) finish(r *run, why error) error {
	if why == nil {
		r.pass()
	} else {
		r.fail(why)
	}
	r.updateFileDigest()
	r.record.EndedAt = time.Now()
	followers := append(s.followers(r), r.planRetry(why)...)
	if err := s.retryCommit(r.record.ID, func() error { return s.commit(r, why, followers) }); err != nil {
		return err // it is still running in the store, so the next start recovers it
	}
	if len(failedRollbacks(r.record)) > 0 {
		r.watch.Release()
	} else {
		r.watch.Discard()
	}
	s.moveOutOfInbox(r.record)
	for _, next := range followers {
		s.projects.Wake(next.Project)
	}
	s.onEnd(r.record)
	if !s.sendDueDigests(time.Now()).IsZero() { // without a gateway, nothing else sends one
		s.digests.Kick()
	}
	s.announceEnd()
	s.log.Info("run", "id", r.record.ID, "job", r.record.Job, "status", string(r.record.Status), "step", r.record.FailedStep, "error", r.record.Error)
	return nil
}

func (r *run) pass() {
	r.record.Status = store.RunPassed
	if r.watch != nil {
		r.record.Receipt, _ = r.watch.Receipt(context.Background()) // it is only for the record
	}
}

func (r *run) fail(why error) {
	r.record.Error = r.redact(why.Error())
	r.record.ErrorZH = r.redact(i18n.Chinese.Explain(why))
	r.record.Report = ""
	r.record.Rejected = r.draft()
	if step := r.unfinishedStep(); step != nil {
		step.Verdict = store.StepFailed
		step.Error = r.record.Error
		step.ErrorZH = r.record.ErrorZH
		r.record.FailedStep = step.Name
	}
	if r.record.Status == store.RunRunning {
		r.rollBack()
	}
	r.record.Output = ""
	if r.record.Status != store.RunSkipped {
		r.record.Status = store.RunFailed
	}
}

// updateFileDigest keeps an inbox file that the run itself has edited from being
// taken for a new one, and run again without end.
func (r *run) updateFileDigest() {
	if !r.fileUnchanged || r.record.Inbox == "" || r.job == nil {
		return
	}
	if !mentions(r.job, "file") && !r.owns(r.relative(r.record.Inbox)) {
		return
	}
	if file, err := inbox.Read(r.record.Inbox); err == nil {
		r.record.Trigger.Digest = file.Digest
	}
}

// followers returns a run of each job that comes after this one's success.
func (s *Service) followers(r *run) (runs []store.Run) {
	if r.record.Status != store.RunPassed {
		return nil
	}
	t := r.record.Trigger
	for _, job := range r.rules.Jobs {
		if job.After == r.record.Job {
			runs = append(runs, s.queued(job, store.Trigger{Kind: store.ByJob, Name: job.After, At: t.At, Payload: r.draft(), Guest: t.Guest}))
		}
	}
	return runs
}

// retryCommit repeats a commit until the store takes it, as when a full disk has been cleared.
func (s *Service) retryCommit(run int64, commit func() error) error {
	for {
		err := commit()
		if err == nil || s.projects.Stopping() {
			return err
		}
		s.log.Error("the end of a run cannot be stored yet", "run", run, "error", err)
		time.Sleep(afterFault)
	}
}

func (s *Service) commit(r *run, why error, followers []store.Run) error {
	s.noticeState.Lock()
	defer s.noticeState.Unlock()
	state, err := s.store.JobState(r.record.Job)
	if err != nil {
		return err
	}
	report := r.addressedReport()
	if why == nil {
		state = r.describeSuccess(&report, state)
	} else {
		state = r.describeFailure(&report, state, why)
	}
	return s.notices.Send(report, func(tx *store.Tx) error {
		if err := tx.SetRun(r.record); err != nil {
			return err
		}
		if err := tx.SetNoticeState(r.record.Job, state); err != nil {
			return err
		}
		if last := len(r.steps) - 1; last >= 0 {
			if err := tx.SetCheckpoint(r.record.ID, last, r.steps[last]); err != nil {
				return err
			}
		}
		for _, next := range followers {
			if _, err := tx.NewRun(next); err != nil {
				return err
			}
		}
		return nil
	})
}
