package doctor

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"wegate/internal/config"
	"wegate/internal/notes/document"
	"wegate/internal/util/i18n"
	"wegate/internal/util/proc"
)

// dailyNotes looks at where a project's captures go, and how a new note starts.
func (e *exam) dailyNotes(p *config.Project, f *findings) {
	vault := p.OpenVault()
	table := config.TableHeader("projects", p.Name, "capture")
	cause := sayNoDailyFolder.With()
	missing := vault.MissingDailyFolder()
	if missing != "" {
		cause = sayDailyFolderMissing.With(missing)
	}
	if found, ok := vault.FindDatedNotes(time.Now().In(e.rules.Location)); ok {
		f.warn(sayCapturesElsewhere.With(cause, found.Example),
			saySetCapture.With(found.Folder, found.Format, table))
	} else if missing != "" {
		f.warn(sayCaptureCreates.With(cause), sayCorrectDailyFolder.With(table))
	}
	if tags := vault.UnfilledTags(); len(tags) > 0 {
		first := i18n.Clip(strings.Join(strings.Fields(tags[0]), " "), 60)
		f.warn(sayTemplaterCode.With(len(tags), first),
			sayRunTemplater.With())
	}
}

// converters looks for the programs that turn documents into text.
func (e *exam) converters(_ context.Context, f *findings) {
	reader := document.NewReader(e.rules.Config)
	for _, extension := range slices.Sorted(maps.Keys(reader.Converters)) {
		command := reader.Converters[extension]
		if _, err := proc.LookPath(proc.Launch{Command: command, Env: reader.Env}); len(command) > 0 && err != nil {
			f.warn(sayNoConverter.With(command[0], extension), sayInstallConverter.With())
		}
	}
	_, isSet := reader.Converters["pdf"]
	if !isSet && !reader.Reads("any.pdf") && e.usesAnAgentThatReads() {
		f.warn(sayNoPDFToText.With(),
			sayInstallPoppler.With())
	}
	f.otherwise(sayConvertersThere.With())
}

// usesAnAgentThatReads reports whether any project has an agent other than capture.
func (e *exam) usesAnAgentThatReads() bool {
	for name, a := range e.rules.Agents {
		if a.Type != config.Capture && e.rules.Uses(name) {
			return true
		}
	}
	return false
}
