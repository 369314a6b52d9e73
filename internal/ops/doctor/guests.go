package doctor

import (
	"slices"
	"strings"

	"wegate/internal/agent"
	"wegate/internal/agent/mcpclient"
	"wegate/internal/config"
	"wegate/internal/turn/confine"
	"wegate/internal/util/i18n"
)

// judgeReach warns of what a project's guests reach besides the project.
func (e *exam) judgeReach(p *config.Project, f *findings) (warnings []string) {
	remedy := sayNarrowProject.With(e.rules.Path, p.Line)
	for _, warning := range confine.Warnings(e.rules.Config, p) {
		warnings = append(warnings, warning.Error())
		f.warn(i18n.Cause(warning), remedy)
	}
	if err := confine.Check(p); err != nil {
		f.fault(i18n.Cause(err), sayDropSandboxAll.With(e.rules.Path, p.Line))
	}
	return warnings
}

// judgeGuestTools names the tools of a server that guests can call, though
// nothing says whether they change data.
func (e *exam) judgeGuestTools(server string, tools []mcpclient.Tool, f *findings) {
	for _, p := range e.rules.Projects {
		if len(p.Conversations) == 0 || !slices.Contains(p.MCP, server) {
			continue
		}
		access := agent.ToolAccess{Guest: true, GuestTools: p.GuestTools}
		var unmarked []string
		for _, t := range tools {
			if !t.ReadOnly && !t.Destructive && access.Offers(server, t.Name) && !access.Names(server, t.Name) {
				unmarked = append(unmarked, t.Name)
			}
		}
		if len(unmarked) > 0 {
			f.warn(sayUnmarkedTools.With(p.Name, strings.Join(unmarked, ", ")),
				sayNameGuestTools.With(e.rules.Path, p.Line))
		}
	}
}
