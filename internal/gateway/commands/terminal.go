package commands

import (
	"context"

	"wegate/internal/config"
	"wegate/internal/store"
	"wegate/internal/turn/confine"
	"wegate/internal/util/i18n"
)

var terminal = command{
	name: "terminal", alias: "终端", audience: owner, run: runTerminal,
	help: i18n.Phrase{ZH: "给出在终端里接着聊的命令", EN: "gives the command that opens this session in a terminal"},
}

var (
	sayTerminal   = i18n.Phrase{ZH: "在终端里接着聊：\n\n```sh\n%s\n```", EN: "To go on in a terminal:\n\n```sh\n%s\n```"}
	sayNoTerminal = i18n.Phrase{
		ZH: "%s 的会话没法在终端里打开。项目文件夹是 %s，也可以用 `wegate chat` 另开一个会话。",
		EN: "A session of %s cannot be opened in a terminal. The folder is %s, and `wegate chat` starts another one there.",
	}
)

func runTerminal(r *Request) (Outcome, error) {
	t, err := r.lastTurn(store.TurnFilter{Status: store.TurnAnswered}, sayNoTurnYet)
	if err != nil {
		return Outcome{}, err
	}
	if r.Rules.Agents[t.Agent] == nil {
		return reply(r.say(sayNoTerminal, t.Agent, t.Dir))
	}
	session, err := r.Services.Store.Session(t.Session)
	if err != nil {
		return Outcome{}, err
	}
	queued, err := r.queued()
	if err != nil {
		return Outcome{}, err
	}
	return later(func(context.Context) (Outcome, error) {
		place := confine.Turn{
			Config:       r.Rules.Config,
			Project:      &config.Project{Dir: t.Dir},
			Shared:       !r.Caller.Private,
			Conversation: t.Conversation.String(),
		}
		line, ok := place.Agent(t.Agent).Terminal(session.Agents[t.Agent].Resume)
		if !ok {
			return reply(r.say(sayNoTerminal, t.Agent, t.Dir))
		}
		if len(queued) == 0 {
			r.Services.Dispatcher.EndSession(t.Session) // the terminal has it now; the next message resumes it
		}
		return reply(r.say(sayTerminal, line))
	})
}
