package commands

import (
	"cmp"
	"strings"

	"wegate/internal/agent"
	"wegate/internal/gateway/dispatch"
	"wegate/internal/ops/usage"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

var showUsage = command{
	name: "usage", alias: "用量", audience: owner, yields: true, run: runUsage,
	help: i18n.Phrase{ZH: "这个会话的上下文、token 和费用", EN: "this session's context, tokens and cost"},
}

// summedTurns is how many of a session's latest turns /usage adds up.
const summedTurns = 1000

var (
	sayUsageAgent     = i18n.Phrase{ZH: "智能体：%s", EN: "Agent: %s"}
	sayContextOf      = i18n.Phrase{ZH: "上下文：%d / %d token（%d%%）", EN: "Context: %d of %d tokens (%d%%)"}
	sayContext        = i18n.Phrase{ZH: "上下文：%d token", EN: "Context: %d tokens"}
	sayContextUnknown = i18n.Phrase{ZH: "上下文：智能体没有报告", EN: "Context: the agent has not said"}
	sayTokens         = i18n.Phrase{ZH: "本会话 %d 轮：输入 %d token，输出 %d token", EN: "Turns in this session: %d, with %d tokens in and %d out"}
	sayCost           = i18n.Phrase{ZH: "费用：%s", EN: "Cost: %s"}
	sayPartCost       = i18n.Phrase{ZH: "费用：%s，另有 %d 轮费用未知", EN: "Cost: %s, and unknown for %d of the turns"}
	sayCostUnknown    = i18n.Phrase{
		ZH: "费用：智能体没有报告。在配置里给它写上 price 就能算出来。",
		EN: "Cost: the agent has not said. A price in its config would give it.",
	}
)

func runUsage(r *Request) (Outcome, error) {
	t, err := r.currentTarget()
	if err != nil {
		return Outcome{}, err
	}
	c := r.Caller.Conversation
	session, err := r.Services.Store.CurrentSession(c, t.project.Name)
	if err != nil {
		return Outcome{}, err
	}
	if session.LastAt.IsZero() {
		return reply(r.say(sayNoTurnYet))
	}
	turns, err := r.Services.Store.Turns(store.TurnFilter{Conversation: c, Session: session.ID, Limit: summedTurns, SkipCalls: true})
	if err != nil {
		return Outcome{}, err
	}
	var total agent.Usage
	var parts []store.Usage
	for _, turn := range turns {
		u := turn.Usage
		total.Add(u)
		parts = append(parts, store.Usage{
			Agent: turn.Agent, Failed: turn.Status == store.TurnFailed, Turns: 1,
			InputTokens: u.InputTokens, OutputTokens: u.OutputTokens, CostUSD: u.CostUSD,
		})
	}
	return reply(dispatch.Label(r.Caller, t.project.Name) + bullets([]string{
		r.say(sayUsageAgent, t.describe()),
		r.contextLine(session.Agents[t.agent].Context),
		r.say(sayTokens, len(turns), total.InputTokens, total.OutputTokens),
		r.costLine(usage.Sum(r.Rules.Config, "", parts)),
	}))
}

// describe names the agent, with its model if one was chosen.
func (t target) describe() string {
	if model := t.choice.Models[t.agent]; model != "" {
		return t.agent + " · " + model
	}
	return t.agent
}

func (r *Request) contextLine(use agent.ContextUse) string {
	switch {
	case use.Used == 0:
		return r.say(sayContextUnknown)
	case use.Size == 0:
		return r.say(sayContext, use.Used)
	}
	return r.say(sayContextOf, use.Used, use.Size, 100*use.Used/use.Size)
}

func (r *Request) costLine(rows []usage.Row) string {
	var amounts []string
	var unknown int64
	for _, row := range rows {
		if row.Cost == nil {
			unknown += row.Turns
		} else {
			amounts = append(amounts, usage.Money(*row.Cost, row.Currency))
		}
	}
	switch sum := strings.Join(amounts, " + "); {
	case unknown == 0:
		return r.say(sayCost, cmp.Or(sum, "0"))
	case sum == "":
		return r.say(sayCostUnknown)
	default:
		return r.say(sayPartCost, sum, unknown)
	}
}
