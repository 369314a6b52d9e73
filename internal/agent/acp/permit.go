package acp

import (
	"cmp"
	"context"
	"strings"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"wegate/internal/agent"
)

// permit puts a request to the observer. ctx ends if the agent withdraws it.
func (t *turn) permit(ctx context.Context, r permissionRequest) permissionResponse {
	c, asked := t.beginPermit(&r.ToolCall)
	if c == nil {
		return cancelled()
	}
	defer t.work.Done()
	waiting, cancel := context.WithCancel(t.ctx)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()

	if consultation, ok := consultationIn(&r.ToolCall); ok {
		return t.consult(waiting, r, consultation)
	}
	if limit := t.conn.options.PermitTimeout; limit > 0 {
		waiting, cancel = context.WithTimeout(waiting, limit)
		defer cancel()
	}

	// Never allow_always: that would take later calls out of the observer's hands.
	if t.allows(waiting, asked) && waiting.Err() == nil {
		if response, ok := r.choose(sdk.PermissionOptionKindAllowOnce); ok {
			t.permitted(c)
			return response
		}
	}
	t.deny(c)
	if waiting.Err() != nil {
		return cancelled()
	}
	response, _ := r.choose(sdk.PermissionOptionKindRejectOnce)
	return response
}

// allows lets Gemini plan only if a person can agree to the plan, and never lets
// it leave plan mode with a plan that could not be shown.
func (t *turn) allows(ctx context.Context, c agent.ToolCall) bool {
	switch {
	case strings.HasPrefix(c.ID, geminiEntersPlan):
		return t.attended
	case strings.HasPrefix(c.ID, geminiExitsPlan):
		return false
	}
	return t.observer.Permit(ctx, c)
}

// permitted moves a call's start to now, past the wait for permission.
func (t *turn) permitted(c *toolCall) {
	t.mu.Lock()
	defer t.mu.Unlock()
	c.startedAt = time.Now()
}

func (t *turn) deny(c *toolCall) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.over {
		return
	}
	t.denied = true
	c.status = agent.Denied
	t.reportLocked(c)
}

// beginPermit returns a nil call if the turn takes no more requests.
func (t *turn) beginPermit(u *update) (*toolCall, agent.ToolCall) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.over || t.ctx.Err() != nil {
		return nil, agent.ToolCall{}
	}
	if t.conn.options.CallsInProse {
		t.matchLocked(u)
	}
	c := t.mergeLocked(u)
	if c == nil {
		return nil, agent.ToolCall{}
	}
	t.work.Add(1)
	c.asked = true
	asked := c.reported
	// Agents ask mostly about files outside the project, so a request that names
	// none must not pass for a harmless read or edit.
	if (asked.Kind == agent.Read || asked.Kind == agent.Edit) && len(asked.Paths) == 0 && asked.Command == "" {
		asked.Kind, asked.Name = agent.Unknown, cmp.Or(c.title, asked.Name)
	}
	return c, asked
}
