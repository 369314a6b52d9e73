package intake

import (
	"time"

	"wegate/context/briefing"
	"wegate/internal/access"
	"wegate/internal/agent"
	"wegate/internal/chat"
	"wegate/internal/gateway/commands"
	"wegate/internal/gateway/dispatch"
	"wegate/internal/store"
	"wegate/internal/turn"
	"wegate/internal/util/i18n"
	"wegate/routing"
)

// Explanation is a dry run of one message. For a message that starts no turn,
// the project is the one that the conversation is in, and there is no prompt.
type Explanation struct {
	// Command is the name of the chat command that the message is, if it is one.
	Command string         `json:"command,omitempty"`
	Project string         `json:"project"`
	Reason  routing.Reason `json:"reason"`
	Matched string         `json:"matched"`
	Dir     string         `json:"dir"`
	Agent   string         `json:"agent"`
	Agents  []string       `json:"agents"` // the whole chain
	Level   agent.Level    `json:"permissions"`
	turn.Explanation
}

// Explain says what would become of text if sender wrote it in c now. It
// reports false if c reaches no project. It changes nothing.
func Explain(rules *access.Rules, st *store.Store, c, sender chat.Conversation, text string) (Explanation, bool, error) {
	now := time.Now().In(rules.Location)
	m := newIncoming(rules, store.Message{Message: chat.Message{Conversation: c, Sender: sender, SentAt: now, Text: text}}, false)
	if m.isFromStranger() {
		return Explanation{}, false, nil
	}
	d := decider{store: st, quotes: quoteFinder{store: st}, briefer: &turn.Briefer{}, services: commands.DryRun(st)}
	outcome := withoutCommand(m)
	if call, isCommand := d.commandIn(m); isCommand {
		var err error
		if outcome, err = d.runCommand(m, call); err != nil {
			return Explanation{}, false, err
		}
	}
	planned := outcome.Turn
	switch {
	case planned != nil:
	case outcome.Command != "":
		planned = &commands.Turn{Text: "/" + outcome.Command}
	default:
		planned = asTurn(m).Turn
	}
	_, plan, empty, err := d.plan(m, planned)
	if err != nil {
		return Explanation{}, false, err
	}

	req := dispatch.BaseRequest(rules, m.caller, rules.Project(plan.Project), plan)
	if err := dispatch.ApplyChoice(st, c, plan, &req); err != nil {
		return Explanation{}, false, err
	}
	req.Messages = []agent.Message{{Text: plan.Words, SentAt: now}}
	e := Explanation{
		Command:     outcome.Command,
		Project:     plan.Project,
		Reason:      plan.Reason,
		Matched:     plan.Matched,
		Dir:         req.Project.Dir,
		Agent:       req.Agents[0],
		Agents:      req.Agents,
		Level:       req.Level,
		Explanation: d.briefer.Explain(req),
	}
	if e.Command != "" && (outcome.Turn == nil || empty || len(plan.Repeats) > 0) {
		e.Prompt = ""
		e.Sources = []briefing.Source{}
		e.Skills = []briefing.Skill{}
	}
	e.Warn(rules.Warnings...)
	if run := outcome.Run; run != nil && run.OnMessage {
		e.Warn(i18n.Errorf(sayJobInstead, run.Job.Name))
	}
	return e, true, nil
}

var sayJobInstead = i18n.Phrase{
	ZH: "这段文字符合任务 %s 的 on_message，所以会运行那个任务，而不是这一轮",
	EN: "this text fits the on_message of the job %s, which would run in place of this turn",
}
