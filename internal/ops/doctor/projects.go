package doctor

import (
	"context"
	"fmt"
	"os"
	"slices"

	"wegate/internal/config"
	"wegate/internal/turn"
	"wegate/internal/util/diskspace"
)

func (e *exam) projectChecks() (checks []check) {
	for _, p := range e.rules.Projects {
		checks = append(checks, check{"project " + p.Name, func(_ context.Context, f *findings) { e.project(p, f) }})
	}
	return append(checks, check{"keywords", e.keywords}, check{"converters", e.converters})
}

func (e *exam) project(p *config.Project, f *findings) {
	if err := turn.CheckFolder(p); err != nil {
		f.fault(err.Error(), fmt.Sprintf("create the folder, connect its drive, or correct dir at %s:%d", e.rules.Path, p.Line))
		return
	}
	if _, err := os.ReadDir(p.Dir); err != nil {
		f.fault(err.Error(), "give yourself access to the folder; on macOS, see Privacy & Security in System Settings")
		return
	}
	var briefer turn.Briefer
	var told []string
	for i := range p.Agents { // each agent of the chain has its own gaps
		x := briefer.Explain(turn.Request{
			Config: e.rules.Config, Project: p, Agents: p.Agents[i:], Level: p.Permissions, RequireTools: p.RequireTools, Private: true,
		})
		if i == 0 {
			f.ok(fmt.Sprintf("%s (rules and memory files: %d, skills: %d)", p.Dir, len(x.Sources), len(x.Skills)))
			told = e.judgeReach(p, f)
		}
		for _, warning := range x.Warnings {
			if !slices.Contains(told, warning) {
				told = append(told, warning)
				f.warn(warning, fmt.Sprintf("mend what is named; `wegate explain %s` shows what the agent is told", shellWord("#"+p.Name+" hi")))
			}
		}
	}
	e.dailyNotes(p, f)
	if free, err := diskspace.Free(p.Dir); err == nil && free > 0 { // some cloud drives report none
		f.judgeSpace(p.Dir, free)
	}
}

func (e *exam) keywords(_ context.Context, f *findings) {
	for _, s := range e.rules.Shadows() {
		f.warn(s.String(), fmt.Sprintf("edit keywords in the config; `wegate explain %s` shows the route", shellWord(s.ByKeyword)))
	}
	f.otherwise("none shadows another")
}

// folderFor returns where to try a program that the chosen projects use: in the
// first of their folders that exists, else in wegate's home.
func (e *exam) folderFor(uses func(*config.Project) bool) string {
	for _, p := range e.rules.Projects {
		if uses(p) && turn.CheckFolder(p) == nil {
			return p.Dir
		}
	}
	return string(e.Home)
}

// stepsIn lists the steps of the jobs that run in a project.
func (e *exam) stepsIn(p *config.Project) (steps []config.Step) {
	for _, job := range e.rules.Jobs {
		if job.Project == p.Name {
			steps = append(steps, job.Steps...)
		}
	}
	return steps
}
