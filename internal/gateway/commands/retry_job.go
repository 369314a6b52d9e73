package commands

import (
	"errors"
	"slices"
	"strings"

	"wegate/internal/chat"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

// recentFailures is how many of a conversation's failure notices /retry knows.
const recentFailures = 200

// failedRunsMeant returns the failure notices that an owner's /retry refers to:
// those in the message that it quotes or, without a quote, in the latest message.
func (r *Request) failedRunsMeant() ([]store.FailureNotice, error) {
	if !r.Caller.Owner || r.RequestReply {
		return nil, nil
	}
	notices, err := r.Services.Store.FailureNotices(r.Caller.Conversation, recentFailures)
	if err != nil || len(notices) == 0 {
		return nil, err
	}
	var post string
	if r.Message.Quote != nil {
		post = quotedPost(notices, *r.Message.Quote)
	} else {
		post, err = r.Services.Store.LatestPost(r.Message)
	}
	notices = slices.DeleteFunc(notices, func(n store.FailureNotice) bool { return n.Post != post })
	slices.Reverse(notices)
	return slices.CompactFunc(notices, func(a, b store.FailureNotice) bool { return a.Run == b.Run }), err
}

// quotedPost returns the post of the notice that a quote has the id or the text of, or "".
func quotedPost(notices []store.FailureNotice, quote chat.Quote) string {
	i := slices.IndexFunc(notices, func(n store.FailureNotice) bool { return quote.ID != "" && n.ExternalID == quote.ID })
	if i < 0 {
		i = slices.IndexFunc(notices, func(n store.FailureNotice) bool { return quote.HasTextOf(n.Text) })
	}
	if i < 0 {
		return ""
	}
	return notices[i].Post
}

// retryRuns repeats the runs of some failure notices, unless a repeat has passed.
func (r *Request) retryRuns(notices []store.FailureNotice) (Outcome, error) {
	var run JobRun
	var names, lines []string
	for _, n := range notices {
		switch passed, err := r.passedRetry(n.Run); {
		case err == nil:
			lines = append(lines, r.say(sayRetryPassed, r.say(sayRunOfJob, n.Job, passed.ID), n.Job))
		case errors.Is(err, store.ErrNotFound):
			run.Retries = append(run.Retries, n.Run)
			names = append(names, r.say(sayRunOfJob, n.Job, n.Run))
		default:
			return Outcome{}, err
		}
	}
	if len(names) == 0 {
		return reply(strings.Join(lines, "\n"))
	}
	lines = append(lines, r.say(sayRetryQueued, strings.Join(names, ", ")))
	return Outcome{Run: &run, Reply: strings.Join(lines, "\n")}, nil
}

func (r *Request) passedRetry(id int64) (store.Run, error) {
	failed, err := r.Services.Store.Run(id)
	if err != nil {
		return failed, err
	}
	return r.Services.Store.PassedRetry(failed)
}

var (
	sayRunOfJob    = i18n.Phrase{ZH: "%s（run %d）", EN: "%s (run %d)"}
	sayRetryPassed = i18n.Phrase{
		ZH: "任务 %s已经重试成功，不用再试了。要再运行一次，发 /run %s。",
		EN: "The job %s has been retried, and has passed. To run it again, send /run %s.",
	}
	sayRetryQueued = i18n.Phrase{ZH: "好，这就重新运行任务 %s。", EN: "The job %s will run again now."}
)
