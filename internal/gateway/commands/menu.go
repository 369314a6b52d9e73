package commands

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"wegate/internal/agent/presets"
	"wegate/internal/config"
	"wegate/internal/gateway/approval"
	"wegate/internal/gateway/dispatch"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

// target is the project and agent that a command about the agent is meant for.
type target struct {
	project *config.Project
	agent   string
	choice  store.Choice
}

// currentTarget returns where words without a keyword would go now.
func (r *Request) currentTarget() (target, error) {
	p, err := r.currentProject()
	if err != nil {
		return target{}, err
	}
	return r.targetIn(p)
}

func (r *Request) targetIn(p *config.Project) (target, error) {
	choice, err := r.Services.Store.Choice(r.Caller.Conversation, p.Name)
	return target{project: p, agent: dispatch.Chain(r.Rules.Config, p, choice)[0], choice: choice}, err
}

// entry returns what wegate knows of the target's agent. Using it belongs in Work.
func (r *Request) entry(t target) *presets.Entry {
	return presets.Lookup(r.Rules.Config, t.agent, t.project.Dir)
}

// menuItem is one line of a numbered list.
type menuItem struct {
	value, label string
	current      bool
}

var sayCurrent = i18n.Phrase{ZH: "（当前）", EN: " (current)"}

// offer answers with a numbered list, and remembers it for the next message.
func (r *Request) offer(commandName string, t target, heading string, items []menuItem) Outcome {
	menu := store.Menu{Command: commandName, Project: t.project.Name, Agent: t.agent, Message: r.Message.Row, At: time.Now()}
	var lines []string
	for i, item := range items {
		menu.Items = append(menu.Items, item.value)
		line := fmt.Sprintf("%d. %s", i+1, item.label)
		if item.current {
			line += r.say(sayCurrent)
		}
		lines = append(lines, line)
	}
	return Outcome{
		Reply: dispatch.Label(r.Caller, t.project.Name) + heading + "\n\n" + strings.Join(lines, "\n"),
		Save:  func(tx *store.Tx) error { return tx.SetMenu(r.Caller.Conversation, menu) },
	}
}

// picked returns what the command's argument stands for, if that is a number in the
// last list and this command made the list. Otherwise the target is the current one.
func (r *Request) picked(commandName string) (t target, value string, err error) {
	menu, err := r.Services.Store.Menu(r.Caller.Conversation)
	if err != nil {
		return target{}, "", err
	}
	n, isNumber := number(r.args)
	if isNumber && menu.Command == commandName && n <= len(menu.Items) && r.Rules.Project(menu.Project) != nil {
		t, err = r.targetIn(r.Rules.Project(menu.Project))
		if err != nil || t.agent == menu.Agent || commandName == "agent" {
			return t, menu.Items[n-1], err
		}
	}
	t, err = r.currentTarget()
	return t, "", err
}

// pickFromMenu returns the command that a bare number stands for straight after its list.
func (r *Request) pickFromMenu(pending []approval.Request) (Call, bool) {
	m, st := r.Message, r.Services.Store
	if _, isNumber := number(m.Text); !isNumber {
		return Call{}, false
	}
	menu, err := st.Menu(m.Conversation)
	if err != nil || m.ReceivedAt.Sub(menu.At) > pickWindow {
		return Call{}, false
	}
	follows, err := st.Follows(m, menu.Message)
	state, stateErr := st.RouteState(m.Conversation)
	askedSince := slices.ContainsFunc(pending, func(p approval.Request) bool { return p.Since.After(menu.At) })
	if err != nil || stateErr != nil || !follows || askedSince || state.AnsweredAt.After(menu.At) {
		return Call{}, false
	}
	for _, c := range table {
		if c.name == menu.Command {
			c.yields = false
			return Call{command: c, args: m.Text}, true
		}
	}
	return Call{}, false
}

// matching returns the value of the item that some words name: by its number, its
// value or its label.
func matching(items []menuItem, words string) (string, bool) {
	if n, ok := number(words); ok && n <= len(items) {
		return items[n-1].value, true
	}
	i := slices.IndexFunc(items, func(item menuItem) bool {
		return strings.EqualFold(item.value, words) || strings.EqualFold(item.label, words)
	})
	if i < 0 {
		return "", false
	}
	return items[i].value, true
}
