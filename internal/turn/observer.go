package turn

import (
	"context"
	"strings"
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

	mu        sync.Mutex
	calls     *callLog
	hold      *check.Hold
	text      strings.Builder
	afterCall bool // a call began since the last text
}

// Text implements agent.Observer.
func (o *observer) Text(delta string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.text.Len() > maxAnswerBytes || delta == "" {
		return
	}
	if o.afterCall && o.text.Len() > 0 && !strings.HasSuffix(o.text.String(), "\n\n") {
		o.text.WriteString("\n\n")
	}
	o.afterCall = false
	o.text.WriteString(delta)
	if !o.noDrafts && !o.hold.Active() && o.req.Tools.HandedTo() == nil {
		o.req.publish(Drafted{text: o.text.String(), secrets: o.secrets})
	}
}

// Tool implements agent.Observer.
func (o *observer) Tool(c agent.ToolCall) {
	o.evidence.observe(c)
	c = redactCall(c, o.secrets)
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.calls.has(c.ID) {
		o.afterCall = true
	}
	if o.hold.Active() {
		o.hold.Observe(c)
		if !o.hold.Active() {
			o.text.Reset() // what was said before there was any data may have been made up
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

// answer returns what the agent has said.
func (o *observer) answer() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return strings.TrimSpace(strings.ToValidUTF8(o.text.String(), "\uFFFD"))
}
