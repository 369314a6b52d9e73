package turn

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"wegate/internal/agent"
	"wegate/internal/agent/permission"
	"wegate/internal/config"
	"wegate/vaults"
)

// Limits on what one prompt may leave in the record.
const (
	maxAnswerBytes = 8 << 20
	maxCalls       = 2000
)

// Refusal is a tool call that was not permitted.
type Refusal struct {
	Call agent.ToolCall
	// Asked says that a person was asked, and Silent that they did not answer.
	Asked, Silent bool
}

// speech is what an agent said in answer to one prompt.
type speech struct {
	text     string
	grounded bool // it satisfies require_tools
}

// observer follows one prompt: it gathers the answer, and judges tool calls.
type observer struct {
	t      *turn
	policy permission.Policy
	prompt string

	mu       sync.Mutex
	text     strings.Builder
	parted   bool // a tool call came since the last text
	grounded bool
	calls    []agent.ToolCall
	refusals []Refusal
}

func (t *turn) observe(b brief, prompt string) *observer {
	p := t.req.Project
	o := &observer{t: t, prompt: prompt, policy: permission.Policy{Level: t.req.Level, Dir: p.Dir, AllowCommands: p.AllowCommands, Servers: p.MCP}}
	if b.vault.IsVault {
		o.policy.Vault = b.vault.Name
	}
	for _, skill := range b.standing.Skills {
		o.policy.ReadDirs = append(o.policy.ReadDirs, filepath.Dir(skill.Path))
	}
	o.grounded = !t.req.RequireTools.On || b.Type == config.Capture || t.fetched
	return o
}

func (o *observer) counts(c agent.ToolCall) bool {
	return permission.Counts(c, o.t.req.RequireTools.Only)
}

// Text implements agent.Observer.
func (o *observer) Text(delta string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.text.Len() > maxAnswerBytes || delta == "" {
		return
	}
	if o.parted && o.text.Len() > 0 && !strings.HasSuffix(o.text.String(), "\n\n") {
		o.text.WriteString("\n\n")
	}
	o.parted = false
	o.text.WriteString(delta)
	if o.grounded && o.t.req.Draft != nil && !o.t.handedOver() {
		o.t.req.Draft(o.t.secrets.Clean(strings.TrimSpace(o.text.String())))
	}
}

// Tool implements agent.Observer.
func (o *observer) Tool(c agent.ToolCall) {
	c.Command = o.t.secrets.Clean(c.Command)
	c.Name = o.t.secrets.Clean(c.Name)
	o.mu.Lock()
	defer o.mu.Unlock()
	switch i := slices.IndexFunc(o.calls, func(known agent.ToolCall) bool { return known.ID == c.ID }); {
	case i >= 0:
		o.calls[i] = c
	case len(o.calls) < maxCalls:
		o.calls, o.parted = append(o.calls, c), true
	}
	if !o.grounded && o.counts(c) {
		// What was said before there was any data may have been made up.
		o.grounded = true
		o.text.Reset()
	}
	if o.t.req.Progress != nil {
		o.t.req.Progress(o.t.secrets.Clean(o.prompt), slices.Concat(o.t.result.Calls, o.calls))
	}
}

// Permit implements agent.Observer.
func (o *observer) Permit(ctx context.Context, c agent.ToolCall) bool {
	if o.t.handedOver() && c.Server != agent.OwnServer {
		return false
	}
	verdict := o.decide(c)
	if verdict == permission.Allow {
		return true
	}
	c.Command = o.t.secrets.Clean(c.Command)
	refusal := Refusal{Call: c, Asked: verdict == permission.Ask && o.t.req.Approve != nil}
	if refusal.Asked {
		allowed, err := o.t.req.Approve(ctx, c)
		if allowed || errors.Is(err, context.Canceled) {
			return allowed
		}
		refusal.Silent = err != nil
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.refusals = append(o.refusals, refusal)
	return false
}

// decide applies the policy. It looks up the vault's id only for a command
// that may need it.
func (o *observer) decide(c agent.ToolCall) permission.Verdict {
	policy := o.policy
	if policy.Vault != "" && strings.Contains(c.Command, "vault=") {
		env := config.Env{Vars: o.t.req.Config.ChildEnv(nil)}
		known, _ := vaults.List(vaults.System{Home: cmp.Or(env.Get("HOME"), env.Get("USERPROFILE")), Getenv: env.Get})
		if i := slices.IndexFunc(known, func(v vaults.Entry) bool { return v.Path == policy.Dir }); i >= 0 {
			policy.VaultID = known[i].ID
		}
	}
	return policy.Decide(c)
}

func (o *observer) speech() speech {
	o.mu.Lock()
	defer o.mu.Unlock()
	return speech{text: strings.TrimSpace(strings.ToValidUTF8(o.text.String(), "\uFFFD")), grounded: o.grounded}
}

// allCalls returns the calls of the whole turn so far.
func (o *observer) allCalls() []agent.ToolCall {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Concat(o.t.result.Calls, o.calls)
}
