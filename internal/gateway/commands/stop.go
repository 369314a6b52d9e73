package commands

import (
	"slices"

	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

var stop = command{
	name: "stop", alias: "停止", audience: everyone, run: runStop,
	help: i18n.Phrase{ZH: "停下正在进行的这一轮", EN: "stops the turn in progress"},
}

var (
	sayStopping    = i18n.Phrase{ZH: "已停止。", EN: "Stopped."}
	sayNothingRuns = i18n.Phrase{ZH: "现在没有正在进行的任务。", EN: "Nothing is running."}
)

// runStop stops the caller's turns in progress, or else withdraws their messages
// that wait for one.
func runStop(r *Request) (Outcome, error) {
	messages := slices.Concat(r.inProgress()...)
	if len(messages) == 0 {
		var err error
		if messages, err = r.waitingMessages(); err != nil {
			return Outcome{}, err
		}
	}
	if len(messages) == 0 {
		return reply(r.say(sayNothingRuns))
	}
	return r.stopping(messages, Outcome{Reply: r.say(sayStopping)}), nil
}

// inProgress returns the messages of each turn in progress that the caller controls.
func (r *Request) inProgress() [][]store.Message {
	turns := r.Services.Scheduler.InProgress(r.Caller.Conversation)
	return slices.DeleteFunc(turns, func(messages []store.Message) bool {
		if !r.controls(messages[0].Sender) {
			return true
		}
		// A turn is registered for a moment after its answer has been stored.
		stored, err := r.Services.Store.Message(messages[0].Row)
		return err == nil && stored.State == store.Done
	})
}

// waitingMessages returns the queued messages that the caller controls.
func (r *Request) waitingMessages() ([]store.Message, error) {
	queued, err := r.queued()
	return slices.DeleteFunc(queued, func(m store.Message) bool { return !r.controls(m.Sender) }), err
}

// stopping adds to an outcome that it stops the turns of some messages. That is
// stored too, in case wegate dies before they have ended.
func (r *Request) stopping(messages []store.Message, outcome Outcome) Outcome {
	outcome.Save = func(tx *store.Tx) error {
		for _, m := range messages {
			if err := tx.StopMessage(m.Row); err != nil {
				return err
			}
		}
		return nil
	}
	outcome.Then = func() error {
		r.Services.Scheduler.Stop(messages)
		return nil
	}
	return outcome
}
