package turn

import (
	"context"
	"sync"

	"wegate/internal/agent"
	"wegate/internal/turn/check"
	"wegate/internal/util/redact"
)

// maxAnswerBytes is how much of what an agent says in answer to one prompt is kept.
const maxAnswerBytes = 8 << 20

// observer follows one prompt. It gathers the answer and the calls, and
// publishes both as events.
type observer struct {
	req      Request
	secrets  *redact.Filter
	judge    *judge
	evidence *evidence
	noDrafts bool // a check must see the whole answer first

	mu         sync.Mutex
	calls      *callLog
	hold       *check.Hold
	speech     speech
	consulted  int // plans and questions so far
	unanswered *agent.Question
}

// Text implements agent.Observer.
func (o *observer) Text(delta string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.speech.size > maxAnswerBytes || delta == "" {
		return
	}
	o.speech.add(delta)
	if !o.noDrafts && !o.hold.Active() && o.req.Tools.HandedTo() == nil {
		o.req.publish(Drafted{ended: o.speech.whole.String(), current: o.speech.current.String(), secrets: o.secrets})
	}
}

// Tool implements agent.Observer.
func (o *observer) Tool(c agent.ToolCall) {
	o.evidence.observe(c)
	c = redactCall(c, o.secrets)
	o.judge.noteIfBlocked(c)
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.calls.has(c.ID) {
		o.speech.endPart(true)
	}
	if o.hold.Active() {
		o.hold.Observe(c)
		if !o.hold.Active() {
			o.speech = speech{} // what was said before there was any data may have been made up
		}
	}
	if position, ok := o.calls.set(c); ok {
		o.req.publish(CallChanged{Position: position, Call: o.calls.recorded[position]})
	}
}

// Permit implements agent.Observer.
func (o *observer) Permit(ctx context.Context, c agent.ToolCall) bool {
	return o.evidence.permit(c, func() bool { return o.judge.permit(ctx, c) })
}

// showingWaits returns a request whose approvals are published as waits.
func (o *observer) showingWaits(req Request) Request {
	if approve := req.Approve; approve != nil {
		req.Approve = func(ctx context.Context, c agent.ToolCall) (bool, error) {
			o.publishWait(c.ID, true)
			defer o.publishWait(c.ID, false)
			return approve(ctx, c)
		}
	}
	return req
}

func (o *observer) publishWait(id string, waiting bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if position, known := o.calls.positions[id]; known {
		o.req.publish(Awaited{CallChanged{Position: position, Call: o.calls.recorded[position]}, waiting})
	}
}

// answer returns what the agent has said.
func (o *observer) answer() answer {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.speech.answer()
}
