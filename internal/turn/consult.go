package turn

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"wegate/internal/agent"
	"wegate/internal/turn/check"
	"wegate/internal/util/thinking"
)

const (
	// consultID starts the id of each call that records a plan or a question.
	consultID = "wegate-consult-"
	// planCall is the name of a call that records a plan.
	planCall = "plan"
)

// Steering has the words that the sender adds while the turn runs.
type Steering interface {
	Source() agent.Steering
	// GiveBack says that the words taken so far were not answered.
	GiveBack()
}

// attend lets a prompt reach the person who follows the turn.
func (o *observer) attend(p *agent.Prompt, checks check.List) {
	req := o.req
	p.Agrees = req.Agrees
	if req.Consult != nil {
		p.Consult = o.consult
	}
	if req.Steering != nil && !p.Verbatim() {
		p.Steering = req.Steering.Source()
	}
	if req.Afterwards == nil {
		return
	}
	// It outlives the turn, so it holds on to little.
	deliver, secrets, lang := req.Afterwards, o.secrets, req.Config.Language
	p.Afterwards = func(text string) {
		late := check.Answer{Text: secrets.Clean(thinking.Strip(text)), NothingChanged: func(context.Context) bool { return false }}
		if judged := checks.Judge(context.Background(), late, true); judged.Refusal != nil || len(judged.Remarks)+len(judged.Warnings) > 0 {
			deliver(lang.Say(sayBackgroundUnchecked))
			return
		}
		deliver(lang.Say(sayBackground, late.Text))
	}
}

// consult puts a plan or a question to the person, after what the agent has said so
// far. It is recorded as a call, which stays running if the turn is cut off.
func (o *observer) consult(ctx context.Context, q agent.Question) (agent.Answer, error) {
	o.mu.Lock()
	o.consulted++
	call := agent.ToolCall{ID: consultID + strconv.Itoa(o.consulted), Kind: agent.Meta, Name: "question", Status: agent.Running, StartedAt: time.Now()}
	if !o.noDrafts && !o.hold.Active() {
		q.Text = agent.Paragraphs(o.speech.takeUnshown(), q.Text)
	}
	o.mu.Unlock()
	if q.Plan {
		call.Name = planCall
	}
	q = o.redactQuestion(q)
	arguments, _ := json.Marshal(map[string]string{"text": q.String()}) // strings always encode
	call.SetArguments(string(arguments))
	o.Tool(call)

	o.publishWait(call.ID, true)
	answer, err := o.req.Consult(ctx, q)
	o.publishWait(call.ID, false)
	switch {
	case errors.Is(err, context.Canceled):
		return answer, err
	case err != nil:
		o.mu.Lock()
		o.unanswered = &q
		o.mu.Unlock()
		call.End(agent.Denied, "")
	case q.Plan && !answer.Agreed:
		call.End(agent.Denied, answer.Words)
	default:
		call.End(agent.Completed, answer.Words)
	}
	o.Tool(call)
	return answer, err
}

func (o *observer) redactQuestion(q agent.Question) agent.Question {
	q.Text = o.secrets.Clean(q.Text)
	q.Options = slices.Clone(q.Options)
	for i, option := range q.Options {
		q.Options[i] = agent.Option{Label: o.secrets.Clean(option.Label), Description: o.secrets.Clean(option.Description)}
	}
	return q
}

// leftOpen reports whether the attempt's last plan or question was not agreed to or answered.
func (a *Attempt) leftOpen() bool {
	if a == nil {
		return false
	}
	c, consulted := lastConsultation(a.Calls)
	return consulted && c.Status != agent.Completed
}

// EndsOnOpenPlan reports whether a turn with these calls showed a plan, and got no answer.
func EndsOnOpenPlan(calls []agent.ToolCall) bool {
	c, _ := lastConsultation(calls)
	return c.Name == planCall && c.Status != agent.Completed && c.Output == ""
}

func lastConsultation(calls []agent.ToolCall) (agent.ToolCall, bool) {
	for _, c := range slices.Backward(calls) {
		if strings.HasPrefix(c.ID, consultID) {
			return c, true
		}
	}
	return agent.ToolCall{}, false
}

// levelUntilAgreed returns the turn's level. A program's plan mode ends with its
// process, so with a plan left open, every change has to be approved.
func (req Request) levelUntilAgreed() agent.Level {
	unagreed := req.PriorAttempt.leftOpen() || req.PlanOpen && !req.Agrees
	if unagreed && req.Level != agent.ReadOnly {
		return agent.Ask
	}
	return req.Level
}
