package presets

import (
	"fmt"
	"strings"

	"wegate/internal/agent"
	"wegate/internal/config"
)

// Use is how a project uses an agent.
type Use struct {
	Level        agent.Level
	RequireTools bool
	ObsidianCLI  bool // the project is a vault, and the CLI is installed
}

// Warnings lists where the agent falls short of a use.
func (e *Entry) Warnings(u Use) (warnings []string) {
	switch {
	case e.adapter.warnings != nil:
		return e.adapter.warnings(e, u)
	case e.Type == config.ACP && u.Level != agent.All:
		return []string{fmt.Sprintf("agent %s is not a program that wegate knows, so permissions = %q holds only for the tool calls that it asks about; "+
			"if it is one of the presets, say which with preset", e.Name, u.Level)}
	case e.Type != config.Command:
		return nil
	}
	warnings = e.unheld(u, "is a plain command", "")
	if u.RequireTools {
		warnings = append(warnings, "agent "+e.Name+" reports no tool calls, so require_tools will refuse all its answers")
	}
	return warnings
}

// unheld warns that the agent does something that the level may not allow.
func (e *Entry) unheld(u Use, does, remedy string) []string {
	if u.Level == agent.All {
		return nil
	}
	if remedy != "" {
		remedy = "; " + remedy
	}
	return []string{fmt.Sprintf("agent %s %s, so it cannot be held to permissions = %q%s", e.Name, does, u.Level, remedy)}
}

// ownersRules warns of the owner's own allow rules, which a guest's agent lacks.
func (e *Entry) ownersRules(u Use, what string) []string {
	if e.guest != nil {
		return nil
	}
	return e.unheld(u, "runs what "+what+" without asking", "move those rules to allow_commands")
}

// allowedBy warns of each file of the agent's own rules that allows something.
func (e *Entry) allowedBy(u Use, paths []string) (warnings []string) {
	for _, path := range paths {
		if load(e, path, func(text string) bool { return strings.Contains(text, `"allow"`) || strings.Contains(text, `'allow'`) }) {
			warnings = append(warnings, e.ownersRules(u, path+" allows")...)
		}
	}
	return warnings
}

func (e *Entry) sandboxed(remedy string) string {
	return "agent " + e.Name + " runs commands in a sandbox, from which Obsidian's CLI cannot reach the app; " + remedy
}

func (e *Entry) untrusted() string {
	return fmt.Sprintf("agent %s does not trust %s, so wegate supplies the rules and skills there, and the agent goes without the folder's settings "+
		"and wegate's tools; to trust it, run %s in it once", e.Name, e.launch.Dir, e.Preset)
}

func namesObsidian(command string) bool {
	return strings.Contains(strings.ToLower(command), "obsidian")
}
