package doctor

import (
	"context"
	"os"
	"slices"

	"wegate/internal/config"
	"wegate/internal/turn"
	"wegate/internal/util/diskspace"
	"wegate/internal/util/i18n"
)

func (e *exam) projectChecks() (checks []check) {
	for _, p := range e.rules.Projects {
		checks = append(checks, check{sayProjectCheck.With(p.Name), func(_ context.Context, f *findings) { e.project(p, f) }})
	}
	return append(checks, check{sayKeywordsCheck.With(), e.keywords}, check{sayConvertersCheck.With(), e.converters})
}

func (e *exam) project(p *config.Project, f *findings) {
	if err := turn.CheckFolder(p); err != nil {
		f.fault(i18n.Cause(err), sayCreateFolder.With(e.rules.Path, p.Line))
		return
	}
	if _, err := os.ReadDir(p.Dir); err != nil {
		f.fault(i18n.Cause(err), sayGrantAccess.With())
		return
	}
	var briefer turn.Briefer
	var told []string
	for i := range p.Agents { // each agent of the chain has its own gaps
		x := briefer.Explain(turn.Request{
			Config: e.rules.Config, Project: p, Agents: p.Agents[i:], Level: p.Permissions, RequireTools: p.RequireTools, Private: true,
		})
		if i == 0 {
			f.ok(sayProjectSummary.With(p.Dir, len(x.Sources), len(x.Skills)))
			told = e.judgeReach(p, f)
		}
		for _, warning := range x.Problems {
			if !slices.Contains(told, warning.Error()) {
				told = append(told, warning.Error())
				f.warn(i18n.Cause(warning), sayMendNamed.With(shellWord("#"+p.Name+" hi")))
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
		f.warn(i18n.Cause(s.Err()), sayEditKeywords.With(shellWord(s.ByKeyword)))
	}
	f.otherwise(sayNoShadow.With())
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
