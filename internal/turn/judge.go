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
	"wegate/internal/turn/confine"
	"wegate/internal/util/redact"
	"wegate/vaults"
)

// Refusal is a tool call that was not permitted.
type Refusal struct {
	Call agent.ToolCall
	// Asked says that a person was asked, and Silent that they did not answer.
	Asked, Silent bool
	// Blocked, if the sandbox stopped the call, says how.
	Blocked *confine.Block
}

// judge decides which calls of one prompt may run.
type judge struct {
	req Request
	// policy is put together at the first call, since that looks at the disk.
	policy      func() permission.Policy
	confinement confine.Confinement
	secrets     *redact.Filter

	mu       sync.Mutex
	refusals []Refusal
}

func newJudge(req Request, b brief, secrets *redact.Filter) *judge {
	policy := sync.OnceValue(func() permission.Policy { return policyFor(req, b) })
	return &judge{req: req, policy: policy, confinement: b.confinement, secrets: secrets}
}

func policyFor(req Request, b brief) permission.Policy {
	p := req.Project
	policy := permission.Policy{
		Level:         req.Level,
		Dir:           p.Dir,
		AllowCommands: p.AllowCommands,
		Servers:       p.MCP,
		Power:         req.Config.PowerFiles(p),
		Guest:         req.Header.Guest,
		Reach:         b.confinement.Reach(),
		Confined:      b.confinement.Enforced(),
	}
	if b.vault.IsVault {
		policy.Vault = b.vault.Name
	}
	for _, skill := range b.standing.Skills {
		policy.ReadDirs = append(policy.ReadDirs, filepath.Dir(skill.Path))
	}
	return policy
}

// limits returns what the agent is given with the prompt.
func (j *judge) limits() agent.Limits {
	limits := j.confinement.Limits()
	limits.GrantsPower = func(path string) bool { return j.policy().Power.Contains(path) }
	limits.Tools = j.req.toolAccess()
	limits.Tools.Refused = func(c agent.ToolCall) { j.note(Refusal{Call: c}) }
	return limits
}

// permit applies the policy, and asks a person about what it does not cover.
func (j *judge) permit(ctx context.Context, c agent.ToolCall) bool {
	if j.req.Tools.HandedTo() != nil && c.Server != agent.OwnServer {
		return false
	}
	verdict := j.decide(c)
	if verdict == permission.Allow {
		return true
	}
	c = redactCall(c, j.secrets)
	refusal := Refusal{Call: shorten(c), Asked: verdict == permission.Ask && j.req.Approve != nil}
	if refusal.Asked {
		allowed, err := j.req.Approve(ctx, c)
		if allowed || errors.Is(err, context.Canceled) {
			return allowed
		}
		refusal.Silent = err != nil
	}
	j.note(refusal)
	return false
}

func (j *judge) note(refusal Refusal) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.refusals = append(j.refusals, refusal)
}

// noteIfBlocked notes the first call that the sandbox has stopped.
func (j *judge) noteIfBlocked(c agent.ToolCall) {
	block := j.confinement.Blocked(c)
	if block != nil && !slices.ContainsFunc(j.refused(), func(r Refusal) bool { return r.Blocked != nil }) {
		j.note(Refusal{Call: shorten(c), Blocked: block})
	}
}

// decide looks up the vault's id only for a command that may need it.
func (j *judge) decide(c agent.ToolCall) permission.Verdict {
	policy := j.policy()
	if policy.Vault != "" && strings.Contains(c.Command, "vault=") {
		policy.VaultID = vaultID(j.req.Config, policy.Dir)
	}
	return policy.Decide(c)
}

// vaultID returns the id by which Obsidian knows a folder, or "".
func vaultID(cfg *config.Config, dir string) string {
	env := config.Env{Vars: cfg.ChildEnv(nil)}
	known, _ := vaults.List(vaults.System{Home: cmp.Or(env.Get("HOME"), env.Get("USERPROFILE")), Getenv: env.Get})
	i := slices.IndexFunc(known, func(v vaults.Entry) bool { return v.Path == dir })
	if i < 0 {
		return ""
	}
	return known[i].ID
}

func (j *judge) refused() []Refusal {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.refusals)
}
