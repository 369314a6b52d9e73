package claude

import (
	"context"
	"encoding/json"
	"path/filepath"

	"wegate/internal/agent"
	"wegate/internal/agent/stdio"
)

// The tools that wait for a person, and the mode in which Claude only plans.
const (
	askTool       = "AskUserQuestion"
	enterPlanTool = "EnterPlanMode"
	exitPlanTool  = "ExitPlanMode"
	planMode      = "plan"
)

// What the model is told.
const (
	notAgreedYet = "The user has not agreed to a plan yet. Present it with " + exitPlanTool + " first."
	noPlanYet    = "There is no plan to show. Write it to the plan file first."
	noAnswerYet  = "The user was shown this, with any options numbered from 1, and has not answered. Nothing is agreed. Their next message may be the answer."
)

// plansFolder returns where Claude drafts plans, unless its settings name another place.
func plansFolder(l agent.Launch) string {
	home := l.Getenv("CLAUDE_CONFIG_DIR")
	if home == "" {
		home = filepath.Join(l.Home(), ".claude")
	}
	return filepath.Join(home, "plans")
}

// draftsPlan reports whether a call only writes the plan that Claude will present.
func (p *process) draftsPlan(c agent.ToolCall) bool {
	return p.planning.Load() && c.Kind == agent.Edit && filepath.Dir(c.Paths[0]) == p.plans && filepath.Ext(c.Paths[0]) == ".md"
}

// consult puts a plan or questions to the person, in the background.
func (p *process) consult(t *turn, q question, answer func(toolAnswer)) {
	started := t != nil && t.Go(func(ctx context.Context) {
		ask := t.askQuestions
		if q.ToolName == exitPlanTool {
			ask = t.askAboutPlan
		}
		verdict, err := ask(ctx, q.Input)
		if err != nil {
			p.planOpen.Store(q.ToolName == exitPlanTool)
			t.unanswered.Store(true)
			verdict = toolAnswer{Behavior: "deny", Message: noAnswerYet, Interrupt: true}
		}
		answer(verdict)
	})
	if !started {
		answer(toolAnswer{Behavior: "deny", Message: notPermitted})
	}
}

func (t *turn) askAboutPlan(ctx context.Context, input json.RawMessage) (toolAnswer, error) {
	var in struct{ Plan string }
	stdio.Decode(input, &in)
	if in.Plan == "" {
		return toolAnswer{Behavior: "deny", Message: noPlanYet}, nil
	}
	answer, err := t.put(ctx, agent.Question{Plan: true, Text: in.Plan})
	if answer.Agreed {
		return toolAnswer{Behavior: "allow", Input: input}, err
	}
	return toolAnswer{Behavior: "deny", Message: answer.Feedback()}, err
}

func (t *turn) askQuestions(ctx context.Context, input json.RawMessage) (toolAnswer, error) {
	var in struct{ Questions []stdio.Question }
	stdio.Decode(input, &in)
	answers, err := stdio.AskEach(ctx, t.put, in.Questions)
	if err != nil {
		return toolAnswer{}, err
	}
	var answered struct {
		Questions json.RawMessage   `json:"questions"`
		Answers   map[string]string `json:"answers"`
	}
	stdio.Decode(input, &answered)
	answered.Answers = map[string]string{}
	for i, q := range in.Questions {
		answered.Answers[q.Question] = answers[i]
	}
	input, err = json.Marshal(answered)
	return toolAnswer{Behavior: "allow", Input: input}, err
}
