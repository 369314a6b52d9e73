package commands

import (
	"context"
	"slices"

	"wegate/internal/changes"
	"wegate/internal/gateway/dispatch"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

var undo = command{
	name: "undo", alias: "撤销", audience: everyone, takes: words,
	run:  func(r *Request) (Outcome, error) { return restoreLast(r, (*changes.Service).Undo) },
	help: i18n.Phrase{ZH: "撤销上一次的文件改动，可以指定文件名", EN: "undoes the last changes to files, or to the one named"},
}

var redo = command{
	name: "redo", alias: "重做", audience: owner, takes: words,
	run:  func(r *Request) (Outcome, error) { return restoreLast(r, (*changes.Service).Redo) },
	help: i18n.Phrase{ZH: "恢复刚才撤销的改动", EN: "brings them back"},
}

var (
	sayStillRunning = i18n.Phrase{ZH: "还有一轮没结束。等它结束，或者先发 /stop。", EN: "A turn is still running. Wait for it, or send /stop first."}
	sayNoReceipt    = i18n.Phrase{ZH: "这个对话还没有改动过文件。", EN: "No turn of this conversation has changed a file."}
)

// restorer is Undo or Redo.
type restorer func(s *changes.Service, r changes.Receipt, names ...string) (changes.Report, error)

// restoreLast applies the last receipt, or the one file of it that the arguments name.
func restoreLast(r *Request, restore restorer) (Outcome, error) {
	t, err := r.lastTurnWithReceipt()
	if err != nil {
		return Outcome{}, err
	}
	var names []string
	if r.args != "" {
		names = []string{r.args}
	}
	label := dispatch.Label(r.Caller, t.Project)
	return later(func(context.Context) (Outcome, error) {
		report, err := restore(r.Services.Changes, t.Receipt, names...)
		if err != nil {
			return reply(label + r.say(dispatch.SayRestoreFailed, t.Project, err))
		}
		return reply(label + report.Text(r.Rules.Language))
	})
}

// lastTurnWithReceipt returns the one that ended last, which need not have begun last.
func (r *Request) lastTurnWithReceipt() (store.Turn, error) {
	queued, err := r.queued()
	if err != nil {
		return store.Turn{}, err
	}
	if len(queued) > 0 { // the last receipt would not be the one that is meant
		return store.Turn{}, r.refuse(sayStillRunning)
	}
	f := store.TurnFilter{Conversation: r.Caller.Conversation, Undoable: true, Limit: r.Rules.MaxTurns, SkipCalls: true}
	recent, err := r.Services.Store.Turns(f)
	if err != nil {
		return store.Turn{}, err
	}
	if len(recent) > 0 {
		f.Before = 1 + slices.MaxFunc(recent, func(a, b store.Turn) int { return a.EndedAt.Compare(b.EndedAt) }).ID
	}
	return r.lastTurn(f, sayNoReceipt)
}
