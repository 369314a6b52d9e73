package acp

import (
	"context"
	"os"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"wegate/internal/agent"
	"wegate/internal/agent/stdio"
)

const (
	planMode = "plan"
	maxPlan  = 1 << 20 // bytes of a plan's file

	// Gemini names its tools only in the ids of their calls, and its plan only in a title.
	geminiEntersPlan = "enter_plan_mode__"
	geminiExitsPlan  = "exit_plan_mode__"
	geminiPlanTitle  = "Requesting plan approval for: "
)

// consultation is a request for permission that is really a plan or questions.
type consultation struct {
	Plan      string
	Questions []stdio.Question
}

func consultationIn(u *update) (c consultation, ok bool) {
	switch {
	case u.Kind == sdk.ToolKindSwitchMode, u.Meta.ToolName == "ask_user_question":
		stdio.Decode(u.RawInput, &c)
	case strings.HasPrefix(u.ToolCallID, geminiExitsPlan):
		c.Plan = readPlan(strings.TrimPrefix(u.Title, geminiPlanTitle))
	}
	return c, c.Plan != "" || len(c.Questions) > 0
}

// readPlan returns "" for anything but a small plain file.
func readPlan(path string) string {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxPlan {
		return ""
	}
	text, _ := os.ReadFile(path)
	return string(text)
}

// consult puts a plan or questions to the person. A response cannot carry feedback
// on a plan, so the prompt is ended and the feedback follows as another.
func (t *turn) consult(ctx context.Context, r permissionRequest, c consultation) permissionResponse {
	agreed, _ := r.choose(sdk.PermissionOptionKindAllowOnce)
	if c.Plan == "" {
		answers, err := stdio.AskEach(ctx, t.put, c.Questions)
		if err != nil {
			t.interrupt(r.SessionID, interruption{})
			return cancelled()
		}
		agreed.Answers = map[int]string{}
		for i, answer := range answers {
			agreed.Answers[i] = answer
		}
		return agreed
	}
	answer, err := t.put(ctx, agent.Question{Plan: true, Text: c.Plan})
	switch {
	case err != nil:
		t.interrupt(r.SessionID, interruption{planOpen: true})
	case answer.Agreed:
		return agreed
	default:
		t.interrupt(r.SessionID, interruption{feedback: answer.Feedback()})
	}
	refused, _ := r.choose(sdk.PermissionOptionKindRejectOnce)
	return refused
}

// interrupt ends the prompt, and tells the agent before it returns. An agent that
// first heard the response to its request would go on, and ask its model again.
func (t *turn) interrupt(sessionID string, why interruption) {
	t.stop(why)
	t.conn.cancelPrompt(t.ctx, sessionID)
}

// interruption is the cause when wegate ends a prompt over a plan or question.
type interruption struct {
	feedback string // the next prompt, if the turn goes on
	planOpen bool   // nobody answered a plan
}

func (interruption) Error() string { return "the prompt was ended to wait for the user" }
