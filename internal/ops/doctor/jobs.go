package doctor

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wegate/internal/config"
	"wegate/internal/jobs"
	"wegate/internal/util/i18n"
)

func (e *exam) jobChecks() (checks []check) {
	for _, job := range e.rules.Jobs {
		checks = append(checks, check{sayJobCheck.With(job.Name), func(_ context.Context, f *findings) { e.job(job, f) }})
	}
	return checks
}

func (e *exam) job(job *config.Job, f *findings) {
	remedy := sayCorrectJob.With(e.rules.Path, job.Line)
	for _, problem := range jobs.Check(e.rules.Config, job) {
		f.fault(i18n.Cause(problem), remedy)
	}
	for i, step := range job.Steps {
		script := scriptOf(step)
		if script == "" {
			continue
		}
		if !filepath.IsAbs(script) {
			script = filepath.Join(e.rules.Project(job.Project).Dir, script)
		}
		detail := sayNoScript.With(step.Name, script)
		advice := sayCreateScript.With(e.rules.Path, step.Line)
		switch _, err := os.Stat(script); {
		case !errors.Is(err, fs.ErrNotExist):
		case i == 0:
			f.fault(advised(detail, advice), remedy)
		default:
			f.warn(advised(detail, sayUnlessWritten.With(advice)), sayUnlessWritten.With(remedy))
		}
	}
	if report, data := jobs.UngatedReport(job); len(data) > 0 {
		f.warn(sayUngatedReport.With(report.Name),
			sayAddFigures.With(strings.Join(data, `", "`), e.rules.Path, report.Line))
	}
	f.otherwise(sayJobReady.With())
}

// scriptOf returns the file that a step has an interpreter run, or "" if it
// has none or that cannot be told before the run.
func scriptOf(step config.Step) string {
	if len(step.Run) < 2 {
		return ""
	}
	program := strings.TrimRight(strings.TrimSuffix(filepath.Base(step.Run[0].String()), ".exe"), "0123456789.")
	script := step.Run[1].String()
	if !slices.Contains([]string{"python", "py", "node", "sh", "bash", "zsh", "ruby", "perl", "php", "Rscript"}, program) ||
		filepath.Ext(script) == "" || strings.HasPrefix(script, "-") || strings.Contains(script, "{{") {
		return ""
	}
	return script
}
