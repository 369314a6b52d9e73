package jobs

import (
	"path/filepath"
	"slices"
	"strings"

	"wegate/internal/config"
	"wegate/internal/figures"
	"wegate/internal/jobs/cause"
	"wegate/internal/turn/tools"
	"wegate/internal/util/textfile"
)

// maxNamed is how many unsupported figures a notice or a report names.
const maxNamed = 10

// dataSteps returns the names of the steps against which the figures of the step
// at a position are checked: those of its gate or, for a report without one,
// the run and mcp steps before it.
func dataSteps(job *config.Job, position int) []string {
	spec := job.Steps[position]
	if len(spec.Figures) > 0 || spec.Kind != config.PromptStep || position != reportStep(job) {
		return spec.Figures
	}
	var names []string
	for _, earlier := range job.Steps[:position] {
		if fetches(earlier) {
			names = append(names, earlier.Name)
		}
	}
	return names
}

// UngatedReport returns a job's report step and the data steps before it, if
// there are such steps and the report has no figures gate.
func UngatedReport(job *config.Job) (report config.Step, data []string) {
	position := reportStep(job)
	if report = job.Steps[position]; len(report.Figures) > 0 {
		return report, nil
	}
	return report, dataSteps(job, position)
}

// checkFigures applies a step's figures gate. For a report without one, it only
// notes the figures that the data does not support.
func (r *run) checkFigures(s step) error {
	sources := dataSteps(r.job, s.position)
	if len(sources) == 0 {
		return nil
	}
	c := s.checkpoint
	evidence := r.evidence(s, sources)
	c.Unsupported = evidence.Unsupported(c.Output)
	if len(s.spec.Figures) == 0 {
		return nil
	}
	if len(c.Unsupported) > 0 {
		return cause.New(sayFiguresInOutput, strings.Join(sources, ", "), figures.List(c.Unsupported, maxNamed))
	}
	for i, text := range r.stateTexts() {
		c.Unsupported = evidence.Unsupported(addedLines(s.stateBefore[i], text))
		if len(c.Unsupported) > 0 {
			return cause.New(sayFiguresInState, r.job.State[i], strings.Join(sources, ", "), figures.List(c.Unsupported, maxNamed))
		}
	}
	c.Gates = append(c.Gates, "figures")
	return nil
}

// evidence returns what a step may quote: its data steps, the state files as the
// run found them, the rest of its prompt, and what it has calculated from those.
func (r *run) evidence(s step, sources []string) *figures.Evidence {
	var e figures.Evidence
	outputs := r.outputs()
	for _, name := range sources {
		e.AddResult(outputs[name])
	}
	for _, text := range r.stateAtStart {
		if text != "" {
			e.AddResult(text)
		}
	}
	words, _ := s.spec.Text.Expand(func(name string) (string, error) { // the step has expanded it already
		if r.isStep(name) {
			return "", nil
		}
		return r.value(name)
	})
	e.AddText(words)
	e.AddCalculations(tools.Identify(s.checkpoint.Tools))
	return &e
}

// stateTexts returns the text of each state file; "" if it cannot be read.
func (r *run) stateTexts() []string {
	texts := make([]string, len(r.job.State))
	for i, name := range r.job.State {
		texts[i], _ = textfile.Read(filepath.Join(r.project.Dir, name))
	}
	return texts
}

// checksFigures reports whether any step of a job has data to be checked against.
func checksFigures(job *config.Job) bool {
	gated := slices.ContainsFunc(job.Steps, func(s config.Step) bool { return len(s.Figures) > 0 })
	return gated || len(dataSteps(job, reportStep(job))) > 0
}

// addedLines returns the lines of after that before does not have.
func addedLines(before, after string) string {
	old := map[string]bool{}
	for line := range strings.Lines(before) {
		old[strings.TrimSpace(line)] = true
	}
	var added strings.Builder
	for line := range strings.Lines(after) {
		if !old[strings.TrimSpace(line)] {
			added.WriteString(line)
		}
	}
	return added.String()
}
