package check

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"wegate/internal/agent"
	"wegate/internal/agent/permission"
	"wegate/internal/config"
	"wegate/internal/turn/tools"
	"wegate/internal/util/i18n"
)

// requireTools refuses an answer that was made without fetching data, unless it
// only returns a greeting or asks a question back.
var requireTools = Check{
	Name:        "require_tools",
	Applies:     func(t Turn) bool { return t.RequireTools.On && t.Agent.Type != config.Capture },
	Instruction: "Answer only from data that a tool fetches in this turn. An answer made without one is discarded, unless it only returns a greeting or asks what the user means.",
	WaitsFor:    fetchesData,
	Judge:       judgeRequireTools,
}

// ErrNoData is the cause of a refusal under require_tools.
var ErrNoData = errors.New("the agent answered without a successful tool call, twice")

var sayNoData = i18n.Phrase{
	ZH: "没有查到数据：智能体两次都没有成功调用工具就作答，内容可能是编的，所以没有发给你。可以发 /retry 再试。",
	EN: "No data was fetched: twice the agent answered without a successful tool call, so its answer may be made up and is not shown. Send /retry to try again.",
}

func fetchesData(t Turn, call agent.ToolCall) bool {
	_, own := tools.Find(call)
	return !own && permission.Counts(call, t.RequireTools.Only)
}

func judgeRequireTools(_ context.Context, t Turn, a Answer) Verdict {
	if slices.ContainsFunc(a.Calls, func(call agent.ToolCall) bool { return fetchesData(t, call) }) {
		return Verdict{}
	}
	if !t.Unattended && needsNoData(t.Messages, a.Text) {
		return Verdict{}
	}
	objection := "Your answer was not shown to the user, because you made it without a successful tool call that fetches data. " +
		"Fetch the data now, then answer the question below from it. Do not guess, and do not merely announce that you will look."
	if only := t.RequireTools.Only; len(only) > 0 {
		objection += fmt.Sprintf(" Only tools or commands that match these count: %q.", only)
	}
	return Verdict{Objection: objection, Refusal: &Refusal{Cause: ErrNoData, Text: t.Config.Language.Say(sayNoData)}}
}
