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

// describeSuccess fills in the report, and returns the job's new state.
func (r *run) describeSuccess(report *notify.Report, state store.JobState) store.JobState {
	state.Retrying = false
	report.Text = r.record.Report
	report.Answer = r.record.Report
	report.Rank = store.GoodNews
	switch {
	case r.hasNothingToReport():
		report.Targets = nil
		report.Answer = agent.Paragraphs(r.rules.Language.Say(sayNothingToReport, r.record.Job), r.sources())
	case inWindow(r.job, state, r.record.EndedAt) || state.Unreported > 0: // it joins those that wait for a digest
		report.Throttled = true
		state.Unreported++
		if state.NotifiedAt.After(r.record.EndedAt) { // the clock was set back
			state.NotifiedAt = r.record.EndedAt
		}
	default:
		state.NotifiedAt = r.record.EndedAt
	}
	return state
}

// hasNothingToReport reports whether the report step gave a blank, or only the word [SILENT].
func (r *run) hasNothingToReport() bool {
	return r.hasDraft() && (strings.TrimSpace(r.draft()) == "" || isSilentMark(r.draft()))
}

func isSilentMark(draft string) bool {
	mark := strings.Trim(draft, " \t\r\n*`.。")
	return strings.EqualFold(mark, "[SILENT]") || strings.EqualFold(mark, "【SILENT】")
}

// describeFailure names the job, the step and the cause, and what became of the
// files. It returns the job's new state.
func (r *run) describeFailure(report *notify.Report, state store.JobState, why error) store.JobState {
	headline := agent.Paragraphs(r.failureHeadline(why), r.retryLine())
	report.Text = agent.Paragraphs(headline, r.failureDetails())
	report.Rank = store.BadNews
	report.Failure = string(cmp.Or(r.record.ErrorClass, failure.Other))
	if r.job != nil {
		report.Targets = r.job.NotifyFailures
	}
	switch {
	case report.Asker != nil && !r.mayReadFailures(report.Asker), r.record.Trigger.Guest && r.failedOnSetUp():
		report.Answer = agent.Paragraphs(r.rules.Language.Say(sayFailedBriefly, r.record.Job, r.record.ID), r.retryLine())
	case r.record.Trigger.Guest:
		report.Answer = headline // the names of the owner's files are not for a guest
	default:
		report.Answer = report.Text
	}
	if r.record.RetryAt.IsZero() {
		return state
	}
	if state.Retrying && len(failedRollbacks(r.record)) == 0 { // one notice tells of a whole outage
		report.Targets = nil
	}
	if r.record.Retry > 0 && !r.record.RetriedByHand { // the asker has been told of the retries
		report.Asker = nil
	}
	state.Retrying = true
	return state
}

// failedOnSetUp reports whether the cause is one that only the owner can mend: an
// agent's failure, or anything outside the steps, such as a missing folder.
func (r *run) failedOnSetUp() bool {
	return r.record.ErrorClass != "" || r.record.FailedStep == "" && r.record.Status != store.RunSkipped
}

// mayReadFailures reports whether an asker is told the cause of a failure. With
// notify_failures, only its targets and the owner's direct chats are.
func (r *run) mayReadFailures(asker *store.Asker) bool {
	if r.job == nil || !r.job.FailuresApart || r.rules.Caller(asker.Conversation, asker.Sender).Private {
		return true
	}
	return slices.ContainsFunc(r.job.NotifyFailures, func(target config.Target) bool {
		to, err := r.rules.Address(target)
		return err == nil && to == asker.Conversation
	})
}

// retryLine says that the run will be repeated, or that it has been in vain.
func (r *run) retryLine() string {
	switch {
	case !r.record.RetryAt.IsZero():
		return r.rules.Language.Say(sayWillRepeat, r.job.Retries-r.record.Retry, r.clock(r.record.RetryAt))
	case r.record.Retry > 0:
		return r.rules.Language.Say(sayRetriesUsed, r.record.Retry, r.record.ID)
	}
	return ""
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
