package approval

import (
	"context"
	"strings"

	"wegate/internal/agent"
	"wegate/internal/util/i18n"
	"wegate/internal/util/markdown"
)

// maxReason is how many characters of the agent's reason are shown.
const maxReason = 200

// Approve asks whether a call may run, unless the owner's earlier answers in this
// turn cover it.
func (t *Turn) Approve(ctx context.Context, c agent.ToolCall) (bool, error) {
	all := t.allowedAll()
	if t.GrantsPower(c) {
		all = nil
	}
	if isClosed(all) || t.wasAllowed(c.Command) {
		return true, nil
	}
	ask := sayAsk
	if all == nil {
		ask = sayAskAboutPower
	}
	reply, err := t.wait(ctx, nil, all, func(ticket, timeLeft string) string {
		return t.Language.Say(ask, t.Project, Describe(t.Language, c), ticket, timeLeft)
	})
	if reply.Verdict.Agrees() && c.Command != "" {
		t.remember(c.Command)
	}
	return reply.Verdict.Agrees(), err
}

func (t *Turn) wasAllowed(command string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.commands[command]
}

func (t *Turn) remember(command string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.commands == nil {
		t.commands = map[string]bool{}
	}
	t.commands[command] = true
}

// Describe shows exactly what a call would do, in a block that its own text
// cannot break out of, and then the agent's reason.
func Describe(lang i18n.Language, c agent.ToolCall) string {
	reason, target := c.Purpose()
	verb, detail := sayUseTool, c.String()
	switch {
	case c.Command != "":
		verb = sayRun
	case c.Kind == agent.Edit:
		verb = sayEdit
	case c.Kind == agent.Read:
		verb = sayRead
	case c.Kind == agent.Fetch:
		verb = sayFetch
	}
	if c.Command == "" && len(c.Paths) > 0 {
		detail = strings.Join(c.Paths, "\n")
	}
	if !strings.Contains(detail, target) {
		detail += "\n" + target
	}
	text := lang.Say(verb) + "\n" + markdown.CodeBlock("", detail)
	if reason = strings.Join(strings.Fields(reason), " "); reason != "" {
		text += "\n" + lang.Say(sayReason, i18n.Clip(reason, maxReason))
	}
	return text
}
