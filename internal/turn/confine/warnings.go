package confine

import (
	"fmt"
	"runtime"
	"slices"
	"strings"

	"wegate/internal/agent"
	"wegate/internal/agent/presets"
	"wegate/internal/config"
	"wegate/internal/util/sandbox"
)

const wholeDisk = "every file of yours, other projects, wegate's home, your keys and your agents' histories included"

// Warnings lists what a project's guests, or with sandbox = "all" anyone, can
// reach though they should not, and what keeps its turns from running.
func Warnings(cfg *config.Config, p *config.Project) (warnings []string) {
	hasGuests := len(p.Conversations) > 0
	t := Turn{Config: cfg, Project: p, Level: p.GuestPermissions, Shared: hasGuests}
	warn := func(format string, args ...any) {
		warnings = append(warnings, "project "+p.Name+": "+fmt.Sprintf(format, args...))
	}
	if holds([]string{p.Dir}, cfg.Home) {
		warn("its folder contains wegate's home, %s, which stays closed to guests and to confined turns; "+
			"on Linux these also cannot create a file directly in a folder above it; choose a narrower dir", cfg.Home)
	}
	if !t.limited() || !slices.ContainsFunc(p.Agents, func(name string) bool { return cfg.Agents[name].Type != config.Capture }) {
		return warnings
	}
	for _, path := range p.SandboxPaths {
		if holds(t.privatePaths(), path) {
			warn("%s in sandbox_paths is wegate's home or an agent's history, so it stays closed to guests", path)
		}
	}
	switch err := available(); {
	case err != nil && p.Sandbox == config.SandboxAll:
		warn(`no turn will run, because sandbox = "all" and %v`, err)
		return warnings
	case err != nil:
		warn("%v, so any read or command that the agent does not ask about lets a guest reach %s", err, wholeDisk)
	case p.Sandbox == config.SandboxOff:
		warn(`sandbox = "off", so any read or command that the agent does not ask about lets a guest reach %s`, wholeDisk)
	case t.keepsDisk():
		warn(`it has allow_commands or guest_permissions = "all", so guests' commands keep the rest of the disk, other projects included; ` +
			`only wegate's home, your keys and your agents' histories are closed, though on Linux nothing can be created directly in ~, ~/.config or ~/.local/share; ` +
			`for more, set sandbox = "all" and list its data in sandbox_paths`)
	}
	if list := sandbox.Gaps(); len(list) > 0 && available() == nil && p.Sandbox != config.SandboxOff {
		warn("this kernel's Landlock is old, so a confined command can still %s", strings.Join(list, "; "))
	}
	for _, name := range p.Agents {
		if warning := t.agentWarning(t.entry(name)); hasGuests && warning != "" {
			warn("agent %s %s", name, warning)
		}
	}
	return warnings
}

// agentWarning says what one agent lets a guest reach, or returns "".
func (t Turn) agentWarning(e *presets.Entry) string {
	switch {
	case e.Type == config.Capture || e.Type == config.Model:
		return ""
	case !isKnown(e.Agent) && t.Project.Sandbox == config.SandboxGuests:
		return `is not a program that wegate knows, so it is not confined, and through it a guest may reach ` + wholeDisk +
			`; set sandbox = "all" and list what it needs in sandbox_paths`
	case !isKnown(e.Agent):
		return ""
	case runtime.GOOS == "windows":
		return "shares your history, personal memory and allow rules with guests on Windows"
	case e.ReadsUnasked():
		return "reads and searches files without asking, so a guest can read the login or key that it runs with; give it a key of its own, with a spending limit"
	case t.Project.GuestPermissions == agent.All:
		return "runs any command for a guest, who can therefore read the login or key that it runs with; give it a key of its own, with a spending limit"
	}
	return ""
}
