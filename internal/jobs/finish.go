package jobs

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"wegate/internal/agent"
	"wegate/internal/agent/failure"
	"wegate/internal/changes"
	"wegate/internal/config"
	"wegate/internal/jobs/cause"
	"wegate/internal/jobs/inbox"
	"wegate/internal/jobs/notify"
	"wegate/internal/store"
)

// finish stores how the run ended together with its notices and the runs that
// come after it. why is the reason for which it did not pass, if it did not.
func (r *run) finish(why error) error {
	if why == nil {
		r.pass()
	} else {
		r.fail(why)
	}
	r.claimFile()
	r.record.EndedAt = time.Now()
	followers := r.followers()
	if err := r.insist(func() error { return r.commit(why, followers) }); err != nil {
		return err // it is still running in the store, so the next start salvages it
	}
	r.watch.Discard()
	r.putAway(r.record)
	for _, next := range followers {
		r.projects.Wake(next.Project)
	}
	r.announceEnd()
	r.Log.Info("run", "id", r.record.ID, "job", r.record.Job, "status", string(r.record.Status), "step", r.record.FailedStep, "error", r.record.Error)
	return nil
}

func (r *run) pass() {
	r.record.Status = store.RunPassed
	if r.watch != nil {
		r.record.Receipt, _ = r.watch.Receipt(context.Background()) // it is only for the record
	}
}

func (r *run) fail(why error) {
	rec := &r.record
	rec.Error, rec.Report, rec.Rejected = r.redact(why.Error()), "", r.draft()
	if n := len(r.steps); n > 0 && r.steps[n-1].Verdict == store.StepRunning {
		c := &r.steps[n-1]
		c.Verdict, c.Error, rec.FailedStep = store.StepFailed, rec.Error, c.Name
	}
	if rec.Status == store.RunRunning {
		r.rollBack()
	}
	if rec.Output = ""; rec.Status != store.RunSkipped {
		rec.Status = store.RunFailed
	}
}

// claimFile keeps an inbox file that the run itself has edited from being taken
// for a new one, and run again without end.
func (r *run) claimFile() {
	if !r.ownsFile || r.record.Inbox == "" || r.job == nil || !mentions(r.job, "file") && !r.owns(r.relative(r.record.Inbox)) {
		return
	}
	if file, err := inbox.Read(r.record.Inbox); err == nil {
		r.record.Trigger.Digest = file.Digest
	}
}

// followers returns a run of each job that comes after this one's success.
func (r *run) followers() (runs []store.Run) {
	for _, job := range r.rules.Jobs {
		if t := r.record.Trigger; job.After == r.record.Job && r.record.Status == store.RunPassed {
			runs = append(runs, r.queued(job, store.Trigger{Kind: store.ByJob, Name: job.After, At: t.At, Payload: r.draft(), Guest: t.Guest}))
		}
	}
	return runs
}

// insist retries a commit until the store takes it, as when a full disk has been cleared.
func (r *run) insist(commit func() error) error {
	for {
		err := commit()
		if err == nil || r.projects.Stopping() {
			return err
		}
		r.Log.Error("the end of a run cannot be stored yet", "run", r.record.ID, "error", err)
		time.Sleep(afterFault)
	}
}

func (r *run) commit(why error, followers []store.Run) error {
	state, err := r.Store.JobState(r.record.Job)
	if err != nil {
		return err
	}
	news := notify.Report{Run: r.record.ID, Project: r.record.Project, Targets: []config.Target{{Kind: config.ToOwner}}}
	if r.job != nil {
		news.Targets, news.Fallback = r.job.Notify, r.job.NotifyFallback
	}
	if asker := r.record.Trigger.Asker; asker != nil && asker.MessageID != "" {
		news.Asker = asker
	}
	if why == nil {
		state = r.goodNews(&news, state)
	} else {
		r.badNews(&news, why)
	}
	return r.notices.Send(news, func(tx *store.Tx) error {
		if err := tx.SetRun(r.record); err != nil {
			return err
		}
		if err := tx.SetThrottle(r.record.Job, state); err != nil {
			return err
		}
		if n := len(r.steps); n > 0 {
			if err := tx.SetCheckpoint(r.record.ID, n-1, r.steps[n-1]); err != nil {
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

// goodNews fills in the report, and returns the throttle as it then stands.
func (r *run) goodNews(news *notify.Report, state store.JobState) store.JobState {
	news.Text, news.Answer, news.Rank = r.record.Report, r.record.Report, store.GoodNews
	if since := r.record.EndedAt.Sub(state.NotifiedAt); r.job != nil && since >= 0 && since < r.job.NotifyEvery {
		news.Throttled = true
		state.Unreported++
		return state
	}
	if state.Unreported > 0 {
		news.Text = agent.Paragraphs(r.rules.Language.Say(sayUnreported, r.record.Job, state.Unreported), news.Text)
	}
	if !r.record.Trigger.Guest { // an owner who asked gets no notice besides
		news.Answer = news.Text
	}
	state.NotifiedAt, state.Unreported = r.record.EndedAt, 0
	return state
}

// badNews names the job, the step and the cause, and what became of the files.
func (r *run) badNews(news *notify.Report, why error) {
	lang, rec := r.rules.Language, r.record
	reason := r.redact(cause.Say(lang, why))
	headline := lang.Say(sayFailed, rec.Job, reason)
	if rec.Status == store.RunSkipped {
		headline = lang.Say(saySkipped, rec.Job, reason)
	} else if rec.FailedStep != "" {
		headline = lang.Say(sayFailedAt, rec.Job, rec.FailedStep, reason)
	}
	var lines []string
	if len(rec.RolledBack) > 0 {
		lines = append(lines, changes.Report{Files: rec.RolledBack}.Text(lang))
	}
	if left := slices.DeleteFunc(slices.Clone(rec.Left), r.inInbox); len(left) > 0 {
		lines = append(lines, lang.Say(sayLeft, nameList(left)))
	}
	if rec.Inbox != "" {
		lines = append(lines, lang.Say(sayFileFailed, rec.Trigger.Name))
	}
	detail := sayDetail
	if len(rec.Replaced) > 0 {
		detail = sayDetailReplaced
	}
	lines = append(lines, lang.Say(detail, rec.ID))
	news.Text, news.Rank = agent.Paragraphs(headline, strings.Join(lines, "\n")), store.BadNews
	if news.Answer, news.Failure = news.Text, string(cmp.Or(rec.ErrorClass, failure.Other)); rec.Trigger.Guest {
		news.Answer = headline // the names of the owner's files are not for a guest
	}
}
