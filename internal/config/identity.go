package config

import (
	"crypto/sha256"
	"fmt"
	"slices"
)

// Fingerprint changes whenever the agent's definition does, its key included,
// and reveals nothing of it.
func (a *Agent) Fingerprint() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%v", *a))
	return fmt.Sprintf("%x", sum[:12])
}

// Uses reports whether a project or a job's step has the agent in its chain.
func (c *Config) Uses(agent string) bool {
	for _, p := range c.Projects {
		if slices.Contains(p.Agents, agent) {
			return true
		}
	}
	for _, j := range c.Jobs {
		if slices.ContainsFunc(j.Steps, func(s Step) bool { return slices.Contains(s.Agents, agent) }) {
			return true
		}
	}
	return false
}
