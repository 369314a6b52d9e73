package commands

import (
	"context"

	"wegate/internal/gateway/dispatch"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

var move = command{
	name: "move", alias: "移到", audience: owner, takes: aName, joined: []string{"move", "移到"}, run: runMove,
	help:    i18n.Phrase{ZH: "撤销上一轮，改到另一个项目执行", EN: "undoes the last turn, and runs it in another project"},
	example: i18n.Phrase{ZH: "/移到 日语", EN: "/move japanese"},
}

var (
	sayMoved        = i18n.Phrase{ZH: "↪️ 已从 %s 移到 %s。", EN: "↪️ Moved from %s to %s."}
	sayAlreadyThere = i18n.Phrase{ZH: "上一条消息本来就在 %s。", EN: "The last message is in %s already."}
)

// runMove queues the last turn's messages in another project. The new turn
// begins by undoing the old one.
func runMove(r *Request) (Outcome, error) {
	to, err := r.namedProject("move", r.args)
	if err != nil {
		return Outcome{}, err
	}
	o, err := r.originalToMove()
	if err != nil {
		return Outcome{}, err
	}
	if o.project == to {
		return reply(r.say(sayAlreadyThere, to.Name))
	}
	return later(func(context.Context) (Outcome, error) {
		plan := store.Plan{Project: to.Name, Reason: dispatch.ByMove, Repeats: o.rows(), Moves: o.messages[0].Row}
		outcome := Outcome{Reply: r.say(sayMoved, o.project.Name, to.Name), Turn: &Turn{Plan: plan}}
		return r.stopping(o.unfinished, outcome), r.checkFolder(to)
	})
}

func (r *Request) originalToMove() (original, error) {
	o, found, err := r.unfinishedOriginal()
	if err != nil || found {
		return o, err
	}
	last, err := r.lastTurn(store.TurnFilter{}, sayNoTurnYet)
	if err != nil {
		return original{}, err
	}
	return r.originalOf(last.Messages, last.Project)
}
