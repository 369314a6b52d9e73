package commands

import (
	"context"

	"wegate/internal/store"
	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
)

var more = command{
	name: "more", alias: "更多", audience: everyone, run: runMore,
	help: i18n.Phrase{ZH: "接着发没发完的内容，或重发上一条回答", EN: "sends what is waiting, or the last answer again"},
}

// runMore lets what waits go out, or else sends the last answer again.
func runMore(r *Request) (Outcome, error) {
	waiting, err := r.Services.Store.WaitingSends(r.Caller.Conversation)
	if err != nil {
		return Outcome{}, err
	}
	// A lone send that nothing has held up is in flight, and may have been read already.
	held := len(waiting) > 1 || len(waiting) == 1 && waiting[0].Detail != ""
	if held && !r.RequestReply {
		return reply("") // the message itself has renewed the budget
	}
	turns, err := r.Services.Store.Turns(store.TurnFilter{Conversation: r.Caller.Conversation, Status: store.TurnAnswered, Limit: 1, SkipCalls: true})
	if err != nil {
		return Outcome{}, err
	}
	if len(turns) == 0 {
		return reply(r.say(sayNoTurnYet))
	}
	t := turns[0]
	p, err := r.storedProject(t.Project)
	if err != nil {
		return reply(r.say(sayNoTurnYet))
	}
	return later(func(context.Context) (Outcome, error) {
		outcome := Outcome{Reply: t.SentText(), Project: p.Name, Session: t.Session}
		for _, name := range t.SentFiles {
			if path, err := safefs.Resolve(t.Dir, name); err == nil && path == name { // it has not become a link
				outcome.Files = append(outcome.Files, path)
			}
		}
		return outcome, nil
	})
}
