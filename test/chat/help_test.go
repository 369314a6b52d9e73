package chat

import (
	"strings"
	"testing"

	"wegate/internal/testkit/rig"
)

func TestHelpIsShortAndAMistypedCommandIsTheAgents(t *testing.T) {
	r, phone := serve(t, twoVaults)
	list := r.Ask(phone, "/help").Text
	rig.Contains(t, list, "Notes", "/note · /todo", "Changes", "/undo · /redo")
	if lines := strings.Count(list, "\n"); lines > 15 {
		t.Errorf("/help has %d lines:\n%s", lines, list)
	}
	rig.Contains(t, r.Ask(phone, "/help note").Text, "For example", "/note pay the rent")
	rig.Contains(t, r.Ask(phone, "/help stop").Text, "For example", "/stop")

	rig.Contains(t, r.Ask(phone, "/unod {say=the agent has it}").Text, "the agent has it")
	rig.Contains(t, lastPrompt(t, r).Text, "/unod")
}
