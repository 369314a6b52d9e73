package presets

import (
	"strings"

	"wegate/internal/agent"
	"wegate/internal/config"
	"wegate/internal/util/i18n"
)

// Use is how a project uses an agent.
type Use struct {
	Level        agent.Level
	RequireTools bool
	ObsidianCLI  bool // the project is a vault, and the CLI is installed
}

// Warnings lists where the agent falls short of a use. Each has a remedy.
func (e *Entry) Warnings(u Use) (warnings []error) {
	switch {
	case e.adapter.warnings != nil:
		return e.adapter.warnings(e, u)
	case e.Type == config.ACP && u.Level != agent.All:
		return []error{i18n.Advise(sayUnknownProgram.With(e.Name, u.Level), sayUnknownProgramRemedy.With())}
	case e.Type != config.Command:
		return nil
	}
	warnings = e.unheld(u, i18n.AdviseApart, sayPlainCommand.With(), sayPlainCommandRemedy.With())
	if u.RequireTools {
		warnings = append(warnings, i18n.AdviseApart(sayNoToolCalls.With(e.Name), sayNoToolCallsRemedy.With()))
	}
	return warnings
}

// unheld warns that the agent does something that the level may not allow.
func (e *Entry) unheld(u Use, advise func(problem, remedy i18n.Text) error, does, remedy i18n.Text) []error {
	if u.Level == agent.All {
		return nil
	}
	return []error{advise(sayUnheld.With(e.Name, does, u.Level), remedy)}
}

// ownersRules warns of the owner's own allow rules, which a guest's agent lacks.
func (e *Entry) ownersRules(u Use, runs i18n.Text) []error {
	if e.guest != nil {
		return nil
	}
	return e.unheld(u, i18n.Advise, runs, sayMoveRules.With())
}

// allowedBy warns of each file of the agent's own rules that allows something.
func (e *Entry) allowedBy(u Use, paths []string) (warnings []error) {
	for _, path := range paths {
		if load(e, path, func(text string) bool { return strings.Contains(text, `"allow"`) || strings.Contains(text, `'allow'`) }) {
			warnings = append(warnings, e.ownersRules(u, sayRunsAllowed.With(path))...)
		}
	}
	return warnings
}

func (e *Entry) sandboxed(remedy i18n.Text) error {
	return i18n.Advise(saySandboxed.With(e.Name), remedy)
}

func (e *Entry) untrusted() error {
	return i18n.Advise(sayUntrusted.With(e.Name, e.launch.Dir), sayUntrustedRemedy.With(e.Preset))
}

func namesObsidian(command string) bool {
	return strings.Contains(strings.ToLower(command), "obsidian")
}
