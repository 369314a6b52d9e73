package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"wegate/internal/agent"
	"wegate/internal/agent/failure"
)

const (
	maxRepeats   = 4 // steps in a row that repeat the last one's calls and results
	maxReminders = 2 // to a model that neither answers nor makes a proper call
	maxRetries   = 3 // of a temporary error, once tools have acted
	maxRetryWait = 30 * time.Second
)

// What the model is told besides the briefing.
const (
	role = "You work in the user's project folder through the tools that you are given. " +
		"Use them to look things up and to save things. Never report a figure that no tool gave you, " +
		"or an action that no tool carried out."
	leakReminder  = "That tool call was written as text, so it did not run. Make it again as a function call."
	emptyReminder = "Now answer the user in words."
)

// A turn is one run of the loop.
type turn struct {
	model       *model
	observer    agent.Observer
	tools       []tool
	chat        conversation
	steering    agent.Steering
	usage       agent.Usage
	contextUsed int64 // tokens of the last request and its reply
	truncated   bool
	promptCutTo int64 // as in agent.Outcome

	said            int  // bytes of the answer so far
	newStep         bool // nothing has been said in this step yet
	acted           bool // a tool has run
	picturesRefused bool
	squeezed        bool // the conversation has been trimmed harder
}

func (m *model) newTurn(ctx context.Context, s agent.Setup, p agent.Prompt, o agent.Observer) *turn {
	remote, trouble := m.servers.tools(ctx, s.MCP, p.Limits.Tools)
	t := &turn{model: m, observer: o, steering: p.Steering, tools: append(append(workspace{m.Options, p.Limits}.builtins(), ownTools(p.Tools)...), remote...)}
	ask := message{Role: "user", Content: text(agent.Paragraphs(p.Header, trouble, p.Words()))}
	m.attach(&ask, p.Messages)
	t.chat = conversation{
		system:  message{Role: "system", Content: text(agent.Paragraphs(role, cmp.Or(p.Briefing, s.Briefing)))},
		current: []message{ask},
		budget:  m.ContextTokens*bytesPerToken*3/4 - offerSize(t.tools), // a quarter is kept for the answer
	}
	t.chat.past = m.recall(p.History, t.chat.budget)
	return t
}

func (t *turn) run(ctx context.Context) error {
	var last string
	var repeats, reminders int
	for range t.model.MaxSteps {
		r, err := t.request(ctx)
		if err != nil {
			return err
		}
		if len(r.ToolCalls) == 0 {
			reminder, err := t.conclude(r, reminders < maxReminders)
			if reminder == "" {
				return err
			}
			reminders++
			t.chat.add(message{Role: "assistant", Content: "…"}, message{Role: "user", Content: text(reminder)})
			continue
		}
		step := t.act(ctx, r)
		if err := ctx.Err(); err != nil {
			return err
		}
		if words := t.steering.Take(); words != "" {
			t.chat.add(message{Role: "user", Content: text(words)})
		}
		if repeats++; step != last {
			last, repeats = step, 0
		}
		if repeats == maxRepeats {
			return fmt.Errorf("%w: the same calls gave the same results %d times", agent.ErrTooManySteps, repeats+1)
		}
	}
	return fmt.Errorf("%w: stopped after %d steps", agent.ErrTooManySteps, t.model.MaxSteps)
}

// conclude ends the turn on a reply without calls, or returns a reminder for the model.
func (t *turn) conclude(r *reply, mayRemind bool) (reminder string, err error) {
	c, silent := t.model.client, t.newStep
	switch {
	case r.leaked && mayRemind:
		return leakReminder, nil
	case r.leaked:
		return "", c.fail(failure.Other, failure.Garbled, "the model keeps writing tool calls as text")
	case silent && r.finish == "length":
		return "", c.fail(failure.ContextLength, "", "the model ran out of room before it answered")
	case silent && t.acted && mayRemind:
		return emptyReminder, nil
	case silent && t.said == 0:
		return "", c.fail(failure.Other, failure.Garbled, "the model's answer is empty")
	case r.finish == "length":
		t.truncated = true
	}
	if !silent {
		t.chat.add(r.message)
	}
	return "", nil
}

// act answers every call of a reply, as providers demand even after a cancel.
// It returns the calls and results as one text, by which a loop is recognised.
func (t *turn) act(ctx context.Context, r *reply) string {
	var step strings.Builder
	t.chat.add(r.message)
	for i, call := range r.ToolCalls {
		result := t.use(ctx, call, r.malformed[i])
		t.chat.add(message{Role: "tool", ToolCallID: call.ID, Content: text(result)})
		step.WriteString(call.Function.Name + string(call.Function.Arguments) + result)
	}
	return step.String()
}

// request gets the model's next reply. It asks again if it can mend the request.
// Temporary errors are left to the caller, who may turn to another agent, until
// tools have acted and the turn can no longer be run again.
func (t *turn) request(ctx context.Context) (*reply, error) {
	t.newStep = true
	for retries := 0; ; {
		known := t.model.client.quirks()
		messages := t.chat.fit()
		r, err := t.model.client.complete(ctx, known, messages, t.tools, t.say)
		if err == nil {
			t.usage.Add(r.usage)
			t.contextUsed = r.usage.InputTokens + r.usage.OutputTokens
			if t.model.client.cutPrompt(messages, t.tools, r.usage.InputTokens) {
				t.promptCutTo = r.usage.InputTokens
			}
			return r, nil
		}
		e, ok := errors.AsType[*failure.Error](err)
		if !ok || !t.newStep { // what was said cannot be taken back
			return nil, err
		}
		if t.model.client.learn(known, e) || t.mend(e) {
			continue
		}
		if !t.acted || !e.Class.Temporary() || retries == maxRetries || e.RetryAfter > maxRetryWait {
			return nil, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(cmp.Or(e.RetryAfter, time.Second<<retries)):
			retries++
		}
	}
}

// mend changes the conversation to suit a refusal, and reports whether it could.
func (t *turn) mend(e *failure.Error) bool {
	if e.Class == failure.ContextLength && !t.squeezed {
		t.squeezed = true
		if t.chat.squeeze() {
			return true
		}
	}
	attached := len(t.chat.current[0].pictures) > 0
	dropped := t.model.Vision == nil && mayRefusePictures(e) && t.chat.dropPictures()
	t.picturesRefused = t.picturesRefused || attached && dropped
	return dropped
}

// say passes on a piece of the answer, with a blank line between steps.
func (t *turn) say(piece string) {
	if t.newStep && t.said > 0 {
		piece = "\n\n" + piece
	}
	t.newStep = false
	t.said += len(piece)
	t.observer.Text(piece)
}

func (t *turn) outcome() agent.Outcome {
	return agent.Outcome{
		Usage:           t.usage,
		Context:         agent.ContextUse{Used: t.contextUsed, Size: int64(t.model.ContextTokens)},
		PicturesRefused: t.picturesRefused,
		Truncated:       t.truncated,
		PromptCutTo:     t.promptCutTo,
		Sent:            agent.Paragraphs(string(t.chat.system.Content), string(t.chat.current[0].Content)),
		Transcript:      t.model.record(t.chat.current),
	}
}
