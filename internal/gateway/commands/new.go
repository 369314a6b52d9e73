package commands

import (
	"wegate/internal/gateway/dispatch"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

var newSession = command{
	name: "new", alias: "新会话", audience: everyone, takes: words, run: runNew,
	help:    i18n.Phrase{ZH: "在当前项目里开始新会话", EN: "starts a new session in the current project"},
	example: i18n.Phrase{ZH: "/新会话 换个话题", EN: "/new a different topic"},
}

var sayNewSession = i18n.Phrase{ZH: "已在 %s 开始新会话。", EN: "A new session has begun in %s."}

var sayGroupSession = i18n.Phrase{
	ZH: "群里的会话是大家共用的，只有主人能用 /new 重新开始。",
	EN: "Everyone in this group shares its session, so only the owner can start a new one with /new.",
}

// runNew begins a session. Words after the command are its first message.
func runNew(r *Request) (Outcome, error) {
	if r.Message.InGroup() && !r.Caller.Owner {
		return reply(r.say(sayGroupSession))
	}
	route, err := r.Route(r.args)
	if err != nil {
		return Outcome{}, err
	}
	p := r.Rules.Project(route.Project)
	outcome := Outcome{Reply: r.say(sayNewSession, p.Name)}
	if r.args != "" {
		outcome.Turn = &Turn{Text: r.args}
	}
	var session dispatch.OpenedSession
	outcome.Save = func(tx *store.Tx) (err error) {
		session, err = dispatch.OpenSession(tx, r.Caller.Conversation, p, func(store.Session) bool { return true })
		return err
	}
	outcome.Then = func() error {
		r.Services.Dispatcher.EndSession(session.Replaced)
		if r.args != "" || !r.Caller.Private || p.Name != r.Caller.DefaultProject() {
			return nil
		}
		return r.Services.Dispatcher.Warm(r.Rules, r.Caller)
	}
	return outcome, nil
}
