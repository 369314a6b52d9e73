package jobs

import (
	"cmp"
	"slices"
	"strings"

	"wegate/internal/agent"
	"wegate/internal/agent/failure"
	"wegate/internal/changes"
	"wegate/internal/config"
	"wegate/internal/jobs/cause"
	"wegate/internal/jobs/notify"
	"wegate/internal/store"
)

// addressedReport returns a report of the run that has its recipients and no text yet.
func (r *run) addressedReport() notify.Report {
	report := notify.Report{Run: r.record.ID, Project: r.record.Project, Targets: []config.Target{{Kind: config.ToOwner}}}
	if r.job != nil {
		report.Targets = r.job.Notify
		report.Fallback = r.job.NotifyFallback
	}
	if asker := r.record.Trigger.Asker; asker != nil && asker.MessageID != "" {
		report.Asker = asker
	}
	return report
}

// describeSuccess fills in the report, and returns the job's new state under notify_every.
func (r *run) describeSuccess(report *notify.Report, state store.JobState) store.JobState {
	report.Text = r.record.Report
	report.Answer = r.record.Report
	report.Rank = store.GoodNews
	if since := r.record.EndedAt.Sub(state.NotifiedAt); r.job != nil && since >= 0 && since < r.job.NotifyEvery {
		report.Throttled = true
		state.Unreported++
		return state
	}
	if state.Unreported > 0 {
		report.Text = agent.Paragraphs(r.rules.Language.Say(sayUnreported, r.record.Job, state.Unreported), report.Text)
	}
	if !r.record.Trigger.Guest { // an owner who asked gets this answer in place of the notice
		report.Answer = report.Text
	}
	state.NotifiedAt = r.record.EndedAt
	state.Unreported = 0
	return state
}

// describeFailure names the job, the step and the cause, and what became of the files.
func (r *run) describeFailure(report *notify.Report, why error) {
	headline := r.failureHeadline(why)
	report.Text = agent.Paragraphs(headline, r.failureDetails())
	report.Rank = store.BadNews
	report.Failure = string(cmp.Or(r.record.ErrorClass, failure.Other))
	report.Answer = report.Text
	if r.record.Trigger.Guest {
		report.Answer = headline // the names of the owner's files are not for a guest
	}
	if r.record.Trigger.Guest && r.record.ErrorClass != "" { // nor is the remedy for an agent's failure
		report.Answer = r.rules.Language.Say(sayFailed, r.record.Job, r.rules.Language.Say(failure.Unavailable))
	}
}

func (r *run) failureHeadline(why error) string {
	lang := r.rules.Language
	reason := r.redact(cause.Say(lang, why))
	switch {
	case r.record.Status == store.RunSkipped:
		return lang.Say(saySkipped, r.record.Job, reason)
	case r.record.FailedStep != "":
		return lang.Say(sayFailedAt, r.record.Job, r.record.FailedStep, reason)
	}
	return lang.Say(sayFailed, r.record.Job, reason)
}

func (r *run) failureDetails() string {
	lang := r.rules.Language
	var lines []string
	if len(r.record.RolledBack) > 0 {
		lines = append(lines, changes.Report{Files: r.record.RolledBack}.Text(lang))
	}
	if len(failedRollbacks(r.record)) > 0 {
		lines = append(lines, lang.Say(sayWillRetry))
	}
	if len(r.record.Unclean) > 0 {
		lines = append(lines, lang.Say(sayUnclean, nameList(r.record.Unclean)))
	}
	if left := slices.DeleteFunc(slices.Clone(r.record.Left), r.inInbox); len(left) > 0 {
		lines = append(lines, lang.Say(sayLeft, nameList(left)))
	}
	if r.record.Inbox != "" {
		lines = append(lines, lang.Say(sayFileFailed, r.record.Trigger.Name))
	}
	detail := sayDetail
	if len(r.record.Replaced) > 0 {
		detail = sayDetailReplaced
	}
	lines = append(lines, lang.Say(detail, r.record.ID))
	return strings.Join(lines, "\n")
}
