package confine

import (
	"runtime"
	"slices"

	"wegate/internal/agent"
	"wegate/internal/agent/presets"
	"wegate/internal/config"
	"wegate/internal/util/i18n"
	"wegate/internal/util/sandbox"
)

// Warnings lists what a project's guests, or with sandbox = "all" anyone, can
// reach though they should not, and what keeps its turns from running. Each has a remedy.
func Warnings(cfg *config.Config, p *config.Project) (warnings []error) {
	hasGuests := len(p.Conversations) > 0
	t := Turn{Config: cfg, Project: p, Level: p.GuestPermissions, Shared: hasGuests}
	warn := func(err error) { warnings = append(warnings, i18n.Errorf(sayOfProject, p.Name, err)) }
	if holds([]string{p.Dir}, cfg.Home) {
		warn(i18n.Advise(sayHoldsHome.With(cfg.Home), sayHoldsHomeRemedy.With()))
	}
	if !t.limited() || !slices.ContainsFunc(p.Agents, func(name string) bool { return cfg.Agents[name].Type != config.Capture }) {
		return warnings
	}
	for _, path := range p.SandboxPaths {
		if holds(t.privatePaths(), path) {
			warn(i18n.AdviseApart(sayClosedPath.With(path), sayClosedPathRemedy.With()))
		}
	}
	switch err := available(); {
	case err != nil && p.Sandbox == config.SandboxAll:
		warn(i18n.AdviseApart(sayNoTurnRuns.With(err), sayNoTurnRunsRemedy.With()))
		return warnings
	case err != nil:
		warn(i18n.AdviseApart(sayNoSandbox.With(err, sayWholeDisk.With()), sayNoSandboxRemedy.With()))
	case p.Sandbox == config.SandboxOff:
		warn(i18n.AdviseApart(saySandboxOff.With(sayWholeDisk.With()), saySandboxOffRemedy.With()))
	case t.keepsDisk():
		warn(i18n.Advise(sayKeepsDisk.With(), sayKeepsDiskRemedy.With()))
	}
	if list := sandbox.Gaps(); len(list) > 0 && available() == nil && p.Sandbox != config.SandboxOff {
		warn(i18n.AdviseApart(sayOldLandlock.With(joined(list)), sayOldLandlockRemedy.With()))
	}
	for _, name := range p.Agents {
		if warning := t.agentWarning(t.entry(name)); hasGuests && warning != nil {
			warn(i18n.Errorf(sayOfAgent, name, warning))
		}
	}
	return warnings
}

func joined(list []i18n.Text) i18n.Text {
	if len(list) == 1 {
		return list[0]
	}
	return sayAnd.With(list[0], joined(list[1:]))
}

// agentWarning says what one agent lets a guest reach, or returns nil.
func (t Turn) agentWarning(e *presets.Entry) error {
	switch {
	case e.Type == config.Capture || e.Type == config.Model:
		return nil
	case !isKnown(e.Agent) && t.Project.Sandbox == config.SandboxGuests:
		return i18n.Advise(sayUnknownProgram.With(sayWholeDisk.With()), sayUnknownProgramRemedy.With())
	case !isKnown(e.Agent):
		return nil
	case runtime.GOOS == "windows":
		return i18n.AdviseApart(saySharesHistory.With(), saySharesHistoryRemedy.With())
	case e.ReadsUnasked():
		return i18n.Advise(sayReadsUnasked.With(), sayReadsUnaskedRemedy.With())
	case t.Project.GuestPermissions == agent.All:
		return i18n.Advise(sayRunsAnyCommand.With(), sayReadsUnaskedRemedy.With())
	}
	return nil
}
