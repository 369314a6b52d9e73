package jobs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wegate/internal/agent"
	"wegate/internal/changes"
	"wegate/internal/config"
	"wegate/internal/figures"
	"wegate/internal/jobs/cause"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
	"wegate/internal/util/textfile"
)

// reportStep returns the position of the step whose output is the report: the
// last prompt, else the last step. A check's verdict is a report only if there
// is nothing else.
func reportStep(job *config.Job) int {
	rank := map[config.StepKind]int{config.PromptStep: 2, config.RunStep: 1, config.MCPStep: 1}
	best := 0
	for i, step := range job.Steps {
		if rank[step.Kind] >= rank[job.Steps[best].Kind] {
			best = i
		}
	}
	return best
}

// draft returns the report without its sources, as far as the run came.
func (r *run) draft() string {
	if !r.hasDraft() {
		return ""
	}
	return r.steps[reportStep(r.job)].Output
}

func (r *run) hasDraft() bool { return r.job != nil && reportStep(r.job) < len(r.steps) }

// storeReport stores the report. From here on the run is published even after a crash.
func (r *run) storeReport() error {
	if err := r.locateOutput(); err != nil {
		return err
	}
	r.record.Report = agent.Paragraphs(r.draft(), r.sources())
	if isSilentMark(r.draft()) { // it must not replace a real report
		r.record.Output = ""
	}
	if r.record.Output == "" {
		return r.save()
	}
	// An existing file is replaced only if its text can be kept in the record.
	switch old, err := textfile.Read(filepath.Join(r.record.Dir, r.record.Output)); {
	case err == nil:
		r.keep(r.record.Output, old)
	case !errors.Is(err, fs.ErrNotExist):
		return cause.New(sayCannotWrite, r.record.Output, err)
	}
	return r.save()
}

// publish writes the stored report to its file, all at once.
func (r *run) publish() error {
	if r.record.Output == "" {
		return nil
	}
	text := r.record.Report + "\n"
	path, err := safefs.Resolve(r.record.Dir, r.record.Output)
	if err == nil {
		if old, err := textfile.Read(path); err == nil && old != text && r.keep(r.record.Output, old) {
			if err := r.save(); err != nil { // it was edited after a crash
				return err
			}
		}
		err = os.MkdirAll(filepath.Dir(path), 0o755)
	}
	if err == nil {
		err = r.writing(changes.Call{Paths: []string{path}}, func() error { return safefs.WriteFile(path, []byte(text), 0o644) })
	}
	if err != nil {
		return cause.New(sayCannotWrite, r.record.Output, err)
	}
	return nil
}

// keep puts text that is about to be replaced in the record, and reports
// whether it is new there.
func (r *run) keep(path, text string) bool {
	kept := store.Replaced{Path: path, Text: r.secrets.Clean(text)}
	if slices.Contains(r.record.Replaced, kept) {
		return false
	}
	r.record.Replaced = append(r.record.Replaced, kept)
	return true
}

var sourcePhrases = map[config.StepKind]i18n.Phrase{
	config.RunStep:    sayFetched,
	config.MCPStep:    sayFetched,
	config.PromptStep: sayWritten,
	config.CheckStep:  sayChecked,
}

// sources says where the report came from, in words that no model wrote.
func (r *run) sources() string {
	say := r.rules.Language.Say
	lines := []string{"---", "", say(saySources, r.record.Job, r.record.ID), ""}
	for _, c := range r.steps {
		source := "`" + strings.ReplaceAll(c.Source, "`", "'") + "`"
		parts := []string{say(sourcePhrases[config.StepKind(c.Kind)], c.Name, source, r.clock(c.EndedAt))}
		if len(c.Gates) > 0 {
			parts = append(parts, say(sayGates, strings.Join(c.Gates, ", ")))
		}
		if returnedNothing(c) {
			parts = append(parts, say(sayReturnedNothing))
		}
		if len(c.Unsupported) > 0 {
			parts = append(parts, say(sayUnsupported, figures.List(c.Unsupported, maxNamed)))
		}
		parts = append(parts, c.Remarks...)
		if len(c.StoodIn) > 0 {
			parts = append(parts, say(sayStoodIn))
		}
		if slices.ContainsFunc(c.Tools, func(call agent.ToolCall) bool { return call.Status == agent.Denied }) {
			parts = append(parts, say(sayRefused))
		}
		if c.ReusedFrom != 0 {
			parts = append(parts, say(sayReused, c.ReusedFrom))
		}
		lines = append(lines, "- "+strings.Join(parts, say(saySemicolon)))
	}
	if t := r.record.Trigger; r.record.Late {
		lines = append(lines, "- "+say(sayRanLate, r.clock(t.At), r.clock(r.record.StartedAt)))
	}
	if len(r.record.Unclean) > 0 {
		lines = append(lines, "- "+say(sayUnclean, nameList(r.record.Unclean)))
	}
	return strings.Join(lines, "\n")
}
