package commands

import (
	"wegate/internal/gateway/dispatch"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

var retry = command{
	name: "retry", alias: "重试", audience: everyone, run: runRetry,
	help: i18n.Phrase{ZH: "把上一条消息重新执行一遍", EN: "runs the last message again"},
}

// runRetry stops the last turn if it has not ended, and queues its messages again.
// After a job's failure notice, it repeats that run instead.
func runRetry(r *Request) (Outcome, error) {
	failures, err := r.failedRunsMeant()
	if err != nil {
		return Outcome{}, err
	}
	if len(failures) > 0 {
		return r.retryRuns(failures)
	}
	o, found, err := r.unfinishedOriginal()
	if err == nil && !found {
		o, err = r.originalToRetry()
	}
	if err != nil {
		return Outcome{}, err
	}
	plan := store.Plan{Project: o.project.Name, Reason: dispatch.ByRetry, Repeats: o.rows(), Retries: o.turn}
	outcome := r.stopping(o.unfinished, Outcome{Turn: &Turn{Plan: plan}})
	stopTurn := outcome.Then
	outcome.Then = func() error {
		r.Services.Runner.ResetBackoff()
		return stopTurn()
	}
	return outcome, nil
}

// originalToRetry returns the last turn, unless that was answered only because
// it stood in the queue behind one that failed.
func (r *Request) originalToRetry() (original, error) {
	last, err := r.lastTurn(store.TurnFilter{}, sayNoTurnYet)
	if err != nil {
		return original{}, err
	}
	o, err := r.originalOf(last.Messages, last.Project)
	o.turn = last.ID
	if err != nil || last.Status != store.TurnAnswered {
		return o, err
	}
	earlier, err := r.Services.Store.Turns(store.TurnFilter{
		Conversation: last.Conversation,
		Project:      last.Project,
		Before:       last.ID,
		Limit:        dispatch.MaxBatch,
		SkipCalls:    true,
	})
	receivedAt := o.messages[len(o.messages)-1].ReceivedAt
	for _, t := range earlier {
		if t.EndedAt.Before(receivedAt) {
			break // the user had seen how it ended, and went on
		}
		if t.Sender == last.Sender && (t.Status == store.TurnFailed || t.Status == store.TurnInterrupted) {
			return r.originalOf(t.Messages, t.Project)
		}
	}
	return o, err
}
