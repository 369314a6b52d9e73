package gateway

import (
	"errors"
	"strings"

	"wegate/internal/agent/presets"
	"wegate/internal/config"
	"wegate/internal/store"
	"wegate/internal/turn/billing"
	"wegate/internal/util/i18n"
	"wegate/routing"
)

// The commands about where messages go: /status, /projects, /use, /auto, /new,
// /why and /terminal.

// current returns the project that words without a keyword would go to now.
func (a *arrival) current() (*config.Project, bearing, error) {
	b, err := a.bearing("")
	return a.rules.Project(b.Project), b, err
}

func (a *arrival) status(string) error {
	p, b, err := a.current()
	if err != nil {
		return err
	}
	queued, err := a.Store.OpenMessages(a.Conversation, store.Queued)
	if err != nil {
		return err
	}
	waiting, err := a.Store.WaitingSends(a.Conversation)
	if err != nil {
		return err
	}
	lines := []string{
		a.say(sayStatusProject, p.Name, a.because(b.Reason, b.Matched)),
		a.say(sayStatusAgent, strings.Join(p.Agents, " → "), a.who.Level(p)),
		a.say(sayStatusQueue, len(queued), len(waiting)),
	}
	if a.who.Private {
		lines = append(lines, a.say(sayStatusFolder, p.Dir))
		ledger, err := billing.Open(a.rules.Config, a.Store)
		if err != nil {
			return err
		}
		for _, u := range ledger.Unpaid() {
			lines = append(lines, a.say(sayStatusUnpaid, u.Agent))
		}
		if err := a.rules.ReloadError; err != nil {
			lines = append(lines, a.say(sayStatusBadConfig, err))
		}
	}
	return a.reply("- "+strings.Join(lines, "\n- "), nil)
}

// because puts a route's reason into words.
func (a *arrival) because(reason routing.Reason, matched string) string {
	switch reason {
	case routing.ByTag:
		return a.say(byTagWords, strings.TrimLeft(matched, "#＃"))
	case routing.ByKeyword:
		return a.say(byKeywordWords, matched)
	case byHandOver:
		return a.say(byHandOverWords, matched)
	}
	return a.say(map[routing.Reason]i18n.Phrase{
		routing.ByModel: byModelWords, routing.ByQuote: byQuoteWords, routing.ByPin: byPinWords,
		routing.ByFollowUp: byFollowUpWords, routing.ByConversation: byConversationWords, routing.ByDefault: byDefaultWords,
		byRetry: byRetryWords, byMove: byMoveWords, byRepeat: byRepeatWords,
	}[reason])
}

func (a *arrival) projects(string) error {
	current, _, err := a.current()
	if err != nil {
		return err
	}
	lines := []string{a.say(sayProjectsOpening)}
	for _, name := range a.who.Projects() {
		p, line := a.rules.Project(name), "- **"+name+"**"
		if p == current {
			line += a.say(sayProjectCurrent)
		}
		if p.Description != "" {
			line += " " + p.Description
		}
		if len(p.Keywords) > 0 {
			line += a.say(sayProjectKeywords, strings.Join(p.Keywords, ", "))
		}
		lines = append(lines, line)
	}
	return a.reply(strings.Join(lines, "\n"), nil)
}

// noSuchProject answers a command whose argument names no reachable project.
func (a *arrival) noSuchProject(command, name string) error {
	reach := strings.Join(a.who.Projects(), ", ")
	if name == "" {
		return a.reply(a.say(sayWhichProject, command, reach), nil)
	}
	return a.reply(a.say(sayNoSuchProject, i18n.Clip(name, 40), reach), nil)
}

func (a *arrival) use(args string) error {
	name, rest := args, ""
	if _, known := a.who.FindProject(args); !known {
		name, rest = cutWord(args)
	}
	project, known := a.who.FindProject(name)
	if !known {
		return a.noSuchProject("use", name)
	}
	return a.pin(project, a.say(sayPinned, project), rest)
}

func (a *arrival) auto(rest string) error {
	return a.pin("", a.say(sayUnpinned, a.who.DefaultProject()), rest)
}

func (a *arrival) pin(project, answer, rest string) error {
	return a.changeCourse(answer, rest, func(tx *store.Tx) error {
		return tx.SetRouteState(a.Conversation, store.RouteState{State: routing.State{Pinned: project}})
	})
}

// changeCourse stores a change and confirms it. Words after the command are a
// message of their own, whose answer then opens with the confirmation.
func (a *arrival) changeCourse(answer, rest string, change func(*store.Tx) error) error {
	if strings.TrimSpace(rest) == "" {
		return a.reply(answer, change)
	}
	if err := a.Store.Write(change); err != nil {
		return err
	}
	a.Plan.Preface = answer
	return a.route(rest)
}

func (a *arrival) newSession(rest string) error {
	b, err := a.bearing(rest)
	if err != nil {
		return err
	}
	p := a.rules.Project(b.Project)
	var ended int64
	err = a.changeCourse(a.say(sayNewSession, p.Name), rest, func(tx *store.Tx) (err error) {
		_, ended, err = sessionFor(tx, a.Conversation, p, func(store.Session) bool { return true })
		return err
	})
	if err != nil {
		return err
	}
	a.endSession(ended)
	if rest == "" && a.who.Private && p.Name == a.who.DefaultProject() {
		return a.warm(a.rules, a.who, p)
	}
	return nil
}

// withLastTurn calls then with the conversation's last turn that f selects, or
// answers with none if there is no such turn.
func (a *arrival) withLastTurn(f store.TurnFilter, none i18n.Phrase, then func(store.Turn) error) error {
	f.Conversation = a.Conversation
	t, err := a.Store.LastTurn(f)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return a.reply(a.say(none), nil)
	case err != nil:
		return err
	case !a.who.Owner && t.Sender != a.Sender:
		return a.reply(a.say(sayNotYourTurn), nil)
	}
	if _, reachable := a.who.FindProject(t.Project); !reachable {
		return a.reply(a.say(sayProjectGone, t.Project), nil)
	}
	return then(t)
}

func (a *arrival) why(string) error {
	return a.withLastTurn(store.TurnFilter{}, sayNoTurnYet, func(t store.Turn) error {
		text := a.say(sayWhy, i18n.Clip(t.Text, 40), t.Project, a.because(t.Reason, t.Matched), t.Reason)
		if a.who.Private {
			text += "\n" + a.say(sayStatusFolder, t.Dir)
		}
		return a.reply(text+"\n"+a.say(sayWhyDetail, t.ID), nil)
	})
}

func (a *arrival) terminal(string) error {
	return a.withLastTurn(store.TurnFilter{Status: store.TurnAnswered}, sayNoTurnYet, func(t store.Turn) error {
		session, err := a.Store.Session(t.Conversation, t.Session)
		if err != nil {
			return err
		}
		if a.rules.Agents[t.Agent] != nil {
			if line, ok := presets.Lookup(a.rules.Config, t.Agent, t.Dir).Terminal(session.Agents[t.Agent].Resume); ok {
				if queued, _ := a.Store.OpenMessages(a.Conversation, store.Queued); len(queued) == 0 {
					a.endSession(t.Session) // let go of it; the next message resumes it
				}
				return a.reply(a.say(sayTerminal, line), nil)
			}
		}
		return a.reply(a.say(sayNoTerminal, t.Agent, t.Dir), nil)
	})
}
