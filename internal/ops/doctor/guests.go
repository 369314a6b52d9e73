package doctor

import (
	"fmt"
	"slices"
	"strings"

	"wegate/internal/agent"
	"wegate/internal/agent/mcpclient"
	"wegate/internal/config"
	"wegate/internal/turn/confine"
)

// judgeReach warns of what a project's guests reach besides the project.
func (e *exam) judgeReach(p *config.Project, f *findings) (warnings []string) {
	warnings = confine.Warnings(e.rules.Config, p)
	remedy := fmt.Sprintf("if that is more than you mean to allow, edit the project at %s:%d", e.rules.Path, p.Line)
	for _, warning := range warnings {
		f.warn(warning, remedy)
	}
	if err := confine.Check(p); err != nil {
		f.fault(err.Error(), fmt.Sprintf(`remove sandbox = "all" from the project at %s:%d, or run wegate where it can`, e.rules.Path, p.Line))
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
			f.warn(fmt.Sprintf("guests of %s can call %s, which the server does not mark as only reading", p.Name, strings.Join(unmarked, ", ")),
				fmt.Sprintf("name the tools that guests may call in guest_tools, in the project at %s:%d", e.rules.Path, p.Line))
		}
	}
}
