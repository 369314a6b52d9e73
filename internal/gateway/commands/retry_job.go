package commands

import (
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

// retryRuns repeats the runs of some failure notices.
func (r *Request) retryRuns(notices []store.FailureNotice) Outcome {
	var run JobRun
	var names []string
	for _, n := range notices {
		run.Retries = append(run.Retries, n.Run)
		names = append(names, r.say(sayRunOfJob, n.Job, n.Run))
	}
	return Outcome{Run: &run, Reply: r.say(sayRetryQueued, strings.Join(names, ", "))}
}

var (
	sayRunOfJob    = i18n.Phrase{ZH: "%s（run %d）", EN: "%s (run %d)"}
	sayRetryQueued = i18n.Phrase{ZH: "好，这就重新运行任务 %s。", EN: "The job %s will run again now."}
)
