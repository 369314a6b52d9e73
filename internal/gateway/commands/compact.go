package commands

import (
	"wegate/internal/config"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

var compact = command{
	name: "compact", alias: "压缩", audience: owner, takes: words, yields: true, run: runCompact,
	help:    i18n.Phrase{ZH: "把会话压缩成摘要，腾出上下文", EN: "shortens the session to a summary"},
	example: i18n.Phrase{ZH: "/压缩 保留做过的决定", EN: "/compact keep the decisions"},
}

var (
	sayCannotCompact = i18n.Phrase{
		ZH: "%s 没法在这里压缩会话。想清空上下文的话，可以发 /new。",
		EN: "%s cannot compact a session from here. /new starts an empty one.",
	}
	sayTrimsItself = i18n.Phrase{
		ZH: "%s 不用压缩：上下文快满时，它会自动略去最早的对话。想清空的话，可以发 /new。",
		EN: "%s cannot compact, and leaves out the oldest turns when its context fills. /new starts an empty session.",
	}
	sayNothingToCompact = i18n.Phrase{ZH: "这个会话还是空的，不用压缩。", EN: "This session is still empty, so there is nothing to compact."}
)

// runCompact queues the agent's own command. Words after it say what the summary should keep.
func runCompact(r *Request) (Outcome, error) {
	route, err := r.Route("")
	if err != nil {
		return Outcome{}, err
	}
	t, err := r.targetIn(r.Rules.Project(route.Project))
	if err != nil {
		return Outcome{}, err
	}
	session, err := r.Services.Store.CurrentSession(r.Caller.Conversation, t.project.Name)
	if err != nil {
		return Outcome{}, err
	}
	entry := r.entry(t)
	words := entry.CompactCommand()
	switch {
	case entry.Type == config.Model:
		return reply(r.say(sayTrimsItself, t.agent))
	case words == "":
		return reply(r.say(sayCannotCompact, t.agent))
	case session.Agents[t.agent].Resume == "" && len(r.inProgress()) == 0:
		return reply(r.say(sayNothingToCompact))
	case r.args != "":
		words += " " + r.args
	}
	return Outcome{Turn: &Turn{Plan: store.Plan{Project: route.Project, Reason: route.Reason, Words: words, Compact: true}}}, nil
}
