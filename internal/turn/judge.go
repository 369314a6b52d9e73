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
	"wegate/internal/util/redact"
	"wegate/vaults"
)

// Refusal is a tool call that was not permitted.
type Refusal struct {
	Call agent.ToolCall
	// Asked says that a person was asked, and Silent that they did not answer.
	Asked, Silent bool
}

// judge decides which calls of one prompt may run.
type judge struct {
	req     Request
	policy  permission.Policy
	secrets *redact.Filter

	mu       sync.Mutex
	refusals []Refusal
}

func newJudge(req Request, b brief, secrets *redact.Filter) *judge {
	p := req.Project
	policy := permission.Policy{Level: req.Level, Dir: p.Dir, AllowCommands: p.AllowCommands, Servers: p.MCP}
	if b.vault.IsVault {
		policy.Vault = b.vault.Name
	}
	for _, skill := range b.standing.Skills {
		policy.ReadDirs = append(policy.ReadDirs, filepath.Dir(skill.Path))
	}
	return &judge{req: req, policy: policy, secrets: secrets}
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
	j.mu.Lock()
	defer j.mu.Unlock()
	j.refusals = append(j.refusals, refusal)
	return false
}

// decide looks up the vault's id only for a command that may need it.
func (j *judge) decide(c agent.ToolCall) permission.Verdict {
	policy := j.policy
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
