package commands

import (
	"context"
	"maps"
	"slices"

	"wegate/internal/agent/presets"
	"wegate/internal/gateway/dispatch"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

var chooseAgent = command{
	name: "agent", alias: "智能体", audience: owner, takes: aName, yields: true, run: runAgent,
	help:    i18n.Phrase{ZH: "列出智能体，或换一个", EN: "lists the agents, or switches to one"},
	example: i18n.Phrase{ZH: "/智能体 codex", EN: "/agent codex"},
}

var (
	sayAgents      = i18n.Phrase{ZH: "可用的智能体如下，回复编号即可切换：", EN: "These agents are available. Reply with a number to switch:"}
	sayNoSuchAgent = i18n.Phrase{
		ZH: "没有叫「%s」的智能体，或者还没安装，所以没有切换。可用的如下，回复编号即可：",
		EN: "There is no agent %q, or it is not installed, so nothing changed. Reply with the number of one of these:",
	}
	sayAgentChosen = i18n.Phrase{
		ZH: "好，这个对话在 %s 里改由 %s 回答，它会先看到最近的对话。",
		EN: "In %s, this conversation now goes to %s, which is told the recent history.",
	}
)

func runAgent(r *Request) (Outcome, error) {
	t, picked, err := r.picked("agent")
	if err != nil {
		return Outcome{}, err
	}
	return later(func(context.Context) (Outcome, error) {
		items := r.agentsFor(t)
		if r.args == "" {
			return r.offer("agent", t, r.say(sayAgents), items), nil
		}
		if picked == "" {
			picked = r.args
		}
		name, known := matching(items, picked)
		if !known {
			return r.offer("agent", t, r.say(sayNoSuchAgent, i18n.Clip(picked, 40)), items), nil
		}
		return r.switchAgent(t, name), nil
	})
}

// agentsFor lists the project's own agents, and then the others that are installed.
func (r *Request) agentsFor(t target) (items []menuItem) {
	names := slices.Clone(t.project.Agents)
	for _, name := range slices.Sorted(maps.Keys(r.Rules.Agents)) {
		if !slices.Contains(names, name) && presets.Lookup(r.Rules.Config, name, t.project.Dir).Installed() {
			names = append(names, name)
		}
	}
	for _, name := range names {
		items = append(items, menuItem{value: name, label: name, current: name == t.agent})
	}
	return items
}

func (r *Request) switchAgent(t target, name string) Outcome {
	chosen := name
	if name == t.project.Agents[0] {
		chosen = "" // so that the conversation follows the config again
	}
	return Outcome{
		Reply: dispatch.Label(r.Caller, t.project.Name) + r.say(sayAgentChosen, t.project.Name, name),
		Save: func(tx *store.Tx) error {
			return tx.ChangeChoice(r.Caller.Conversation, t.project.Name, func(c *store.Choice) { c.Agent = chosen })
		},
	}
}
