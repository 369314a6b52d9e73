package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"wegate/internal/agent"
	"wegate/internal/agent/permission"
	"wegate/internal/config"
	"wegate/internal/figures"
	"wegate/internal/turn/tools"
	"wegate/internal/util/i18n"
)

// FiguresInstruction tells an agent the rule by which its figures are checked.
const FiguresInstruction = "Every figure that you write is checked against the data. Quote figures as the data has them, or rounded. " +
	"A count of rows and the sum of a column need no tool. Work out any other figure with wegate's calculate tool, never in your head."

// checkFigures compares an answer's figures with what the tools returned, and
// says where they came from.
var checkFigures = Check{
	Name:        "check_figures",
	Applies:     func(t Turn) bool { return t.CheckFigures.IsOn() && t.Agent.Type != config.Capture },
	Instruction: FiguresInstruction + " Only this turn's tool results and the user's message count as data.",
	HoldsDrafts: func(t Turn) bool { return t.CheckFigures == config.RefuseFigures || t.DraftsAreFinal },
	Judge:       judgeFigures,
}

// ErrUnsupportedFigures is the cause of a refusal under check_figures.
var ErrUnsupportedFigures = errors.New("the data does not support figures in the answer")

var (
	sayUnsupported = i18n.Phrase{
		ZH: "⚠️ 这些数字在查到的数据里找不到，请勿直接采信：%s",
		EN: "⚠️ These figures are not in the data that was fetched, so do not rely on them: %s",
	}
	sayFiguresRefused = i18n.Phrase{
		ZH: "回答里有数字和查到的数据对不上，让智能体重答之后仍然如此，所以没有发给你。可以发 /retry 再试。",
		EN: "The answer had figures that are not in the data that was fetched, even at a second try, so it is not shown. Send /retry to try again.",
	}
)

func judgeFigures(_ context.Context, t Turn, a Answer) Verdict {
	var evidence figures.Evidence
	for _, m := range t.Messages {
		evidence.AddText(m.Text)
	}
	for _, p := range t.Prepared {
		evidence.AddResult(p.Text)
	}
	queries := evidence.AddCalls(tools.Identify(a.Calls))
	queries = slices.DeleteFunc(queries, func(q figures.Query) bool { return !worthNaming(q.Call) })

	lang := t.Config.Language
	verdict := Verdict{
		Warning: otherDayLine(lang, t.Messages, queries, time.Now().In(t.Config.Location)),
		Remark:  sourceLine(t, queries),
	}
	unsupported := evidence.Unsupported(a.Text)
	if len(unsupported) == 0 {
		return verdict
	}
	verdict.Objection = fmt.Sprintf("Your answer was not shown to the user, because these figures are in none of this turn's tool results: %s. "+
		"Answer the message below again, in full, and do not mention this. Take each figure from a result, fetching the data again if need be, "+
		"or work it out with the calculate tool. If the data is empty or could not be fetched, say so, and give no figure.",
		figures.List(unsupported, 50))
	if t.CheckFigures == config.RefuseFigures {
		verdict.Refusal = &Refusal{
			Cause:   fmt.Errorf("%w: %s", ErrUnsupportedFigures, figures.List(unsupported, 10)),
			Text:    joinLines(lang.Say(sayFiguresRefused), verdict.Remark),
			TryNext: true,
		}
	}
	verdict.Warning = joinLines(lang.Say(sayUnsupported, figures.List(unsupported, 10)), verdict.Warning)
	return verdict
}

func joinLines(first, second string) string { return strings.TrimSpace(first + "\n" + second) }

// worthNaming reports whether a call may be the source of a figure. One that
// tells the time, or sends a file, is not.
func worthNaming(call agent.ToolCall) bool {
	if tool, own := tools.Find(call); own {
		return tool.Reads && !tool.Writes && tool.Name != "send_file"
	}
	call.Status = agent.Completed
	return permission.Counts(call, nil)
}
