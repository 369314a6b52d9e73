package config

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Fingerprint changes whenever the agent's definition does, its key included,
// and reveals nothing of it.
func (a *Agent) Fingerprint() string {
	definition, _ := json.Marshal(a) //nolint:gosec // it is only hashed
	sum := sha256.Sum256(definition)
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

// ProjectName makes a project's name from that of a folder.
func ProjectName(folder string) string {
	parts := strings.FieldsFunc(folder, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && r != '_'
	})
	return cmp.Or(strings.Join(parts, "-"), "project")
}
