package commands

import (
	"cmp"
	"context"
	"strings"

	"wegate/internal/agent"
	"wegate/internal/gateway/dispatch"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

// resume is only for the owner's direct chat, since a terminal's sessions are private.
var resume = command{
	name: "resume", alias: "继续", audience: ownersDirectChat, takes: aName, yields: true, run: runResume,
	help:    i18n.Phrase{ZH: "列出最近的会话（包括终端里的），挑一个接着聊", EN: "lists recent sessions, the terminal's too, and continues one"},
	example: i18n.Phrase{ZH: "/继续 2", EN: "/resume 2"},
}

// titleRunes is how much of a session's first words a list shows.
const titleRunes = 30

var (
	saySessions      = i18n.Phrase{ZH: "%s 最近的会话如下，回复编号就接着聊：", EN: "These are the recent sessions of %s. Reply with a number to continue one:"}
	sayNoSuchSession = i18n.Phrase{
		ZH: "没有「%s」这个会话，所以没有切换。可选的如下，回复编号即可：",
		EN: "There is no session %q, so nothing changed. Reply with the number of one of these:",
	}
	sayNoSessions      = i18n.Phrase{ZH: "%s 在这个项目里还没有会话。", EN: "%s has no session in this project yet."}
	sayCannotResume    = i18n.Phrase{ZH: "%s 没有可以列出来接着聊的会话。", EN: "%s cannot list sessions to continue."}
	sayOwnSessionsOnly = i18n.Phrase{
		ZH: "%s 没法在这里接着聊从终端开始的会话，所以没有列出那些。",
		EN: "%s cannot continue a session that began in a terminal, so those are not listed.",
	}
	sayUntitled = i18n.Phrase{ZH: "（没有标题）", EN: "(no title)"}
	sayResumed  = i18n.Phrase{ZH: "好，下一条消息会接着 %s 的那个会话聊。", EN: "Your next message continues that session of %s."}
)

func runResume(r *Request) (Outcome, error) {
	t, picked, err := r.picked("resume")
	if err != nil {
		return Outcome{}, err
	}
	current, err := r.Services.Store.CurrentSession(r.Caller.Conversation, t.project.Name)
	if err != nil {
		return Outcome{}, err
	}
	if picked != "" {
		return r.resumeSession(t, picked)
	}
	return later(func(ctx context.Context) (Outcome, error) {
		if err := r.checkFolder(t.project); err != nil {
			return Outcome{}, err
		}
		ctx, cancel := context.WithTimeout(ctx, listTimeout)
		defer cancel()
		entry := r.entry(t)
		sessions, err := entry.Sessions(ctx)
		if err != nil {
			return reply(r.cannotList(t, err, sayCannotResume))
		}
		items := r.sessionItems(sessions, current.Agents[t.agent].Resume)
		if id, known := matching(items, r.args); known {
			return r.resumeSession(t, id)
		}
		outcome := r.offerSessions(t, items)
		if !entry.ResumesTerminalSessions() {
			outcome.Reply = agent.Paragraphs(outcome.Reply, r.say(sayOwnSessionsOnly, t.agent))
		}
		return outcome, nil
	})
}

func (r *Request) sessionItems(sessions []agent.StoredSession, currentID string) (items []menuItem) {
	for _, s := range sessions {
		title := cmp.Or(i18n.Clip(strings.Join(strings.Fields(s.Title), " "), titleRunes), r.say(sayUntitled))
		when := s.UpdatedAt.In(r.Rules.Location).Format("01-02 15:04")
		items = append(items, menuItem{value: s.ID, label: when + " · " + title, current: s.ID == currentID})
	}
	return items
}

func (r *Request) offerSessions(t target, items []menuItem) Outcome {
	switch {
	case len(items) == 0:
		return Outcome{Reply: r.say(sayNoSessions, t.agent)}
	case r.args != "":
		return r.offer("resume", t, r.say(sayNoSuchSession, i18n.Clip(r.args, 40)), items)
	}
	return r.offer("resume", t, r.say(saySessions, t.agent), items)
}

// resumeSession begins a session in which the agent continues one of its own.
func (r *Request) resumeSession(t target, id string) (Outcome, error) {
	if len(r.inProgress()) > 0 { // it may be a turn of that very session
		return Outcome{}, r.refuse(sayStillRunning)
	}
	c := r.Caller.Conversation
	var session dispatch.OpenedSession
	save := func(tx *store.Tx) (err error) {
		session, err = dispatch.OpenSession(tx, c, t.project, func(store.Session) bool { return true })
		if err != nil {
			return err
		}
		adopted := map[string]agent.ResumeState{t.agent: {Resume: id, Adopted: true}}
		if err := tx.SetSession(store.Session{ID: session.ID, Agents: adopted}); err != nil {
			return err
		}
		state, err := tx.RouteState(c)
		if err != nil {
			return err
		}
		state.LastProject = t.project.Name
		state.LastAt = r.Message.SentAt
		return tx.SetRouteState(c, state)
	}
	end := func() error {
		r.Services.Dispatcher.EndSession(session.Replaced)
		return nil
	}
	return Outcome{Reply: dispatch.Label(r.Caller, t.project.Name) + r.say(sayResumed, t.agent), Save: save, Then: end}, nil
}
