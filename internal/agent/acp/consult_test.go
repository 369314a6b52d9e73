package acp_test

import (
	"strings"
	"testing"

	"wegate/internal/agent"
	"wegate/internal/agent/acp"
	"wegate/internal/agent/agenttest"
)

// An agent that heard the response first would go on, and ask its model once more.
func TestAPromptIsCancelledBeforeItsPlanOrQuestionIsTurnedDown(t *testing.T) {
	t.Parallel()
	const options = `[{"optionId":"yes","kind":"allow_once"},{"optionId":"no","kind":"reject_once"}]`
	for name, toolCall := range map[string]string{
		"plan":     `{"toolCallId":"1","kind":"switch_mode","rawInput":{"plan":"Write it."}}`,
		"question": `{"toolCallId":"1","_meta":{"toolName":"ask_user_question"},"rawInput":{"questions":[{"question":"Which?"}]}}`,
	} {
		a, heard := canned(t, can{"session/prompt": {request(toolCall, options), stop("cancelled")}}, acp.Options{})
		_, err := agenttest.Ask(t.Context(), open(t, a, agent.Setup{}), "hello", new(agenttest.Recorder))
		must(t, err)
		_, afterPrompt, _ := strings.Cut(heard(), "session/prompt")
		if next := strings.Split(afterPrompt, "\n")[1]; !strings.Contains(next, "session/cancel") {
			t.Errorf("after its %s, the agent first heard %s", name, next)
		}
	}
}
