package dispatch

import (
	"errors"
	"strings"

	"wegate/internal/access"
	"wegate/internal/agent"
	"wegate/internal/channel"
	"wegate/internal/chat"
	"wegate/internal/gateway/approval"
	"wegate/internal/outbox"
	"wegate/internal/store"
	"wegate/internal/turn"
	"wegate/internal/util/markdown"
)

// isAttended reports whether an owner may be there to answer the plans and questions of a
// caller's session. It is the same for all who share the session.
func isAttended(caller access.Caller) bool {
	c := caller.Conversation
	isGroup := c != caller.Sender
	return (caller.Owner || isGroup) && !channel.TraitsOf(c).Program && c != chat.Terminal
}

// attend connects a request to the person who wrote, for as long as the turn runs.
func (d *Dispatcher) attend(t *chatTurn, req *turn.Request) {
	if !t.requestReply {
		req.Steering = t.steering
		req.Afterwards = d.postAfterwards(t)
	}
	if !t.caller.Owner || channel.TraitsOf(t.caller.Conversation).Program {
		return
	}
	cfg, project := t.rules.Config, t.project
	owner := &approval.Turn{
		Broker:      d.opts.Approvals,
		Message:     t.last().Message,
		Project:     project.Name,
		Timeout:     cfg.ApprovalTimeout,
		Language:    cfg.Language,
		GrantsPower: func(c agent.ToolCall) bool { return cfg.PowerFiles(project).NamedBy(c) },
	}
	d.opts.Approvals.ForgetExpired(t.caller.Conversation)
	req.Approve = owner.Approve
	if req.Attended {
		req.Consult = owner.Consult
		req.Agrees = approval.Read(t.record.Text).Agrees()
	}
}

// noteOpenPlan tells a request whether the session's turn before it left a plan open.
func (t *chatTurn) noteOpenPlan(st *store.Store, req *turn.Request) error {
	if req.Consult == nil || t.last().Plan.Capture {
		return nil
	}
	before, err := st.LastTurn(store.TurnFilter{Conversation: t.caller.Conversation, Session: t.session.ID, Before: t.record.ID})
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	req.PlanOpen = turn.EndsOnOpenPlan(before.Tools)
	return err
}

// postAfterwards returns how to pass on what an agent reports after its turn.
func (d *Dispatcher) postAfterwards(t *chatTurn) func(text string) {
	post := outbox.Post{To: t.caller.Conversation, Purpose: chat.Notice, Project: t.project.Name, Session: t.session.ID}
	label := Label(t.caller, post.Project)
	return func(text string) {
		late := post
		late.Text, _ = markdown.Readable(strings.TrimSpace(text), nil)
		late.Text = label + late.Text
		if _, err := d.opts.Outbox.Send(late, nil); err != nil {
			d.opts.Log.Error("what an agent reported after its turn could not be stored", "conversation", post.To, "error", err)
		}
	}
}
