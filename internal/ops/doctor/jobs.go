package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wegate/internal/config"
	"wegate/internal/jobs"
)

func (e *exam) jobChecks() (checks []check) {
	for _, job := range e.rules.Jobs {
		checks = append(checks, check{"job " + job.Name, func(_ context.Context, f *findings) { e.job(job, f) }})
	}
	return checks
}

func (e *exam) job(job *config.Job, f *findings) {
	remedy := fmt.Sprintf("supply what is missing, or correct the job at %s:%d", e.rules.Path, job.Line)
	for _, problem := range jobs.Check(e.rules.Config, job) {
		f.fault(problem.Error(), remedy)
	}
	for i, step := range job.Steps {
		script := scriptOf(step)
		if script == "" {
			continue
		}
		if !filepath.IsAbs(script) {
			script = filepath.Join(e.rules.Project(job.Project).Dir, script)
		}
		detail := fmt.Sprintf("step %s: its script %s is missing", step.Name, script)
		switch _, err := os.Stat(script); {
		case !errors.Is(err, fs.ErrNotExist):
		case i == 0:
			f.fault(detail, remedy)
		default:
			f.warn(detail, "unless an earlier step writes it, "+remedy)
		}
	}
	if report, data := jobs.UngatedReport(job); len(data) > 0 {
		f.warn(fmt.Sprintf("step %s: a figure that the data does not support is named in the report's sources, but still published", report.Name),
			fmt.Sprintf(`to fail such a run, add figures = ["%s"] to the step at %s:%d`, strings.Join(data, `", "`), e.rules.Path, report.Line))
	}
	f.otherwise("its programs, scripts and schemas are there")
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
