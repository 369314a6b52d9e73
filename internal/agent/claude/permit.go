package claude

import (
	"cmp"
	"context"
	"slices"

	"wegate/internal/agent"
	"wegate/internal/agent/stdio"
)

const (
	// askingMode serves every level. The mode that never asks is refused to
	// root, and the one that accepts edits also runs rm and mv.
	askingMode = "default"
	// beforeTool is the hook that Claude calls before it looks at its own rules.
	beforeTool = "PreToolUse"
	// hookSeconds outlasts any wait for a person.
	hookSeconds = 7 * 24 * 60 * 60

	notPermitted = "This was not permitted. Do not try another way to do it; say what you could not do."
)

// guard is which calls go to Permit.
type guard int

const (
	// everyAction is all but reading and planning, whatever the user's rules allow.
	everyAction guard = iota
	// asInTerminal is what Claude would ask about under the user's own rules.
	asInTerminal
	nothing
)

func guardFor(p agent.Prompt) guard {
	switch {
	case p.Permissions == agent.All:
		return nothing
	case p.Permissions == agent.Edits && p.Trusted:
		return asInTerminal
	}
	return everyAction
}

// setLevel undoes any change of mode in an earlier turn, except that planning goes
// on until the user agrees. It also stops a skill's !`command` lines where they
// must not run unasked, since no hook sees them.
func (p *process) setLevel(ctx context.Context, prompt agent.Prompt) error {
	agreed := p.planOpen.Swap(false) && prompt.Agrees
	if agreed || !p.planning.Load() {
		if err := p.control(ctx, control{Subtype: "set_permission_mode", Mode: askingMode}, nil); err != nil {
			return err
		}
		p.planning.Store(false)
	}
	stop := prompt.Permissions == agent.ReadOnly || guardFor(prompt) == everyAction && !prompt.Trusted
	if stop == p.noSkillShell {
		return nil
	}
	var s settings
	if stop {
		s.DisableSkillShell = &stop
	}
	err := p.control(ctx, control{Subtype: "apply_flag_settings", Settings: &s}, nil)
	if err != nil {
		p.conn.Kill(err) // there is no telling which setting holds
	}
	p.noSkillShell = stop
	return err
}

// answer answers a request from Claude. With no turn, no tool may run.
func (p *process) answer(t *turn, id string, q question) {
	send := func(v any) {
		p.conn.Send(controlResponse{"control_response", response[any]{Subtype: "success", ID: id, Response: v}})
	}
	q.ToolUseID = cmp.Or(q.ToolUseID, id)
	switch q.Subtype {
	case "hook_callback":
		p.beforeTool(t, q, func(out hookOutput) { send(out) })
	case "can_use_tool":
		p.canUseTool(t, q, func(verdict toolAnswer) { send(verdict) })
	default:
		p.conn.Send(controlResponse{"control_response", response[any]{Subtype: "error", ID: id, Error: "not supported"}})
	}
}

// beforeTool answers the hook that Claude calls before it looks at its own rules.
// An empty answer leaves the decision to those.
func (p *process) beforeTool(t *turn, q question, answer func(hookOutput)) {
	var in hookInput
	stdio.Decode(q.Input, &in)
	p.cwd = cmp.Or(in.Cwd, p.cwd)
	call := describe(cmp.Or(in.ToolUseID, q.ToolUseID), in.ToolName, in.ToolInput, p.cwd, p.dir)
	if p.draftsPlan(call) {
		call.Kind, call.Paths = agent.Meta, nil
	}
	if t != nil && !t.judges(call) {
		t.Tool(call)
		answer(hookOutput{})
		return
	}
	t.permit(call, func(allowed bool) {
		switch {
		case !allowed:
			answer(hookOutput{&hookDecision{beforeTool, "deny", notPermitted}})
		case p.planning.Load(): // "allow" would override plan mode
			answer(hookOutput{})
		default:
			answer(hookOutput{&hookDecision{beforeTool, "allow", ""}})
		}
	})
}

// judges reports whether a call goes to Permit whatever the user's own rules say.
func (t *turn) judges(call agent.ToolCall) bool {
	switch {
	case t.guard == nothing || call.Kind == agent.Meta:
		return false
	case t.guard == asInTerminal:
		return call.Kind == agent.Edit && t.limits.GrantsPower != nil && slices.ContainsFunc(call.Paths, t.limits.GrantsPower)
	case call.Kind == agent.Read && call.Command == "":
		// Claude itself asks before its Read tools leave the project, unless a rule of the owner's allows it.
		return t.limits.Tools.Guest
	}
	return true
}

// canUseTool answers what Claude would ask the user in a terminal.
func (p *process) canUseTool(t *turn, q question, answer func(toolAnswer)) {
	call := describe(q.ToolUseID, q.ToolName, q.Input, p.cwd, p.dir)
	switch {
	case q.ToolName == askTool, q.ToolName == exitPlanTool:
		p.consult(t, q, answer)
	case p.planning.Load() && (call.Kind == agent.Edit || call.Kind == agent.Execute):
		answer(toolAnswer{Behavior: "deny", Message: notAgreedYet})
	default:
		t.permit(call, func(allowed bool) {
			if allowed {
				answer(toolAnswer{Behavior: "allow", Input: q.Input})
			} else {
				answer(toolAnswer{Behavior: "deny", Message: notPermitted})
			}
		})
	}
}

// permit asks once for each call, though Claude may ask again after the hook.
func (t *turn) permit(call agent.ToolCall, answer func(allowed bool)) {
	switch {
	case t == nil:
		answer(false)
	case t.guard == nothing || t.wasAllowed(call):
		answer(true)
	default:
		t.Permit(call, func(allowed bool) {
			if allowed {
				t.allowed.Store(call.ID, call)
			}
			answer(allowed)
		})
	}
}

func (t *turn) wasAllowed(call agent.ToolCall) bool {
	stored, _ := t.allowed.Load(call.ID)
	before, ok := stored.(agent.ToolCall)
	return ok && before.Name == call.Name && before.Command == call.Command && slices.Equal(before.Paths, call.Paths)
}
