package acp_test

import (
	"strings"
	"testing"

	"wegate/internal/agent"
	"wegate/internal/agent/acp"
	"wegate/internal/agent/agenttest"
)

func TestModesAsAConfigOption(t *testing.T) {
	t.Parallel()
	const (
		options = `"configOptions":[{"id":"fast","type":"boolean","currentValue":true},{"id":"approval","category":"mode","currentValue":"yolo",` +
			`"options":[{"group":"safe","options":[{"value":"default"}]},{"group":"bold","options":[{"value":"yolo"}]}]}]`
		setsAsking = `"configId":"approval","value":"default"`
	)
	offer := result(`{"sessionId":"s",` + options + `}`)
	for name, c := range map[string]struct {
		turn []string
		sets int
	}{
		"it stays":             {nil, 1},
		"the agent changed it": {[]string{update("config_option_update", options)}, 2},
	} {
		a, heard := canned(t, can{
			"session/new": {offer}, "session/set_config_option": {result("{}")}, "session/prompt": append(c.turn, stop("end_turn")),
		}, acp.Options{})
		s := open(t, a, agent.Setup{Permissions: agent.Ask})
		for range 2 {
			_, err := s.Ask(t.Context(), agent.Prompt{Permissions: agent.Ask, Messages: []agent.Message{{Text: "hello"}}}, new(agenttest.Recorder))
			must(t, err)
		}
		if strings.Count(heard(), setsAsking) != c.sets || strings.Contains(heard(), "session/set_mode") {
			t.Errorf("%s: the asking mode should be set %d times:\n%s", name, c.sets, heard())
		}
	}

	a, _ := canned(t, can{"session/new": {offer}}, acp.Options{})
	if _, err := a.Open(t.Context(), agent.Setup{Permissions: agent.ReadOnly}); err == nil {
		t.Error("a session opened in the mode that never asks")
	}
}
