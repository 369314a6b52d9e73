package doctor

import (
	"context"
	"fmt"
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
	cause := "Obsidian's settings do not say where daily notes go"
	missing := vault.MissingDailyFolder()
	if missing != "" {
		cause = fmt.Sprintf("Obsidian's settings put daily notes in %q, which does not exist", missing)
	}
	if found, ok := vault.FindDatedNotes(time.Now().In(e.rules.Location)); ok {
		f.warn(fmt.Sprintf("%s, so captures do not go beside %s", cause, found.Example),
			fmt.Sprintf("set folder = %q and format = %q under %s in the config", found.Folder, found.Format, table))
	} else if missing != "" {
		f.warn(cause+", so the first capture will create it", "correct that in Obsidian, or set folder under "+table+" in the config")
	}
	if tags := vault.UnfilledTags(); len(tags) > 0 {
		first := i18n.Clip(strings.Join(strings.Fields(tags[0]), " "), 60)
		f.warn(fmt.Sprintf("the daily notes' template has Templater code that only Obsidian can run (%d in all, the first being %s)", len(tags), first),
			"in a note that wegate creates, run Templater's \"Replace templates in the active file\"; or open the day's note in Obsidian first")
	}
}

// converters looks for the programs that turn documents into text.
func (e *exam) converters(_ context.Context, f *findings) {
	reader := document.NewReader(e.rules.Config)
	for _, extension := range slices.Sorted(maps.Keys(reader.Converters)) {
		command := reader.Converters[extension]
		if _, err := proc.LookPath(proc.Launch{Command: command, Env: reader.Env}); len(command) > 0 && err != nil {
			f.warn(fmt.Sprintf("%s, the converter for %s, was not found", command[0], extension), "install it, or give its full path under [converters]")
		}
	}
	_, isSet := reader.Converters["pdf"]
	if !isSet && !reader.Reads("any.pdf") && e.usesAnAgentThatReads() {
		f.warn("pdftotext is not installed, so agents are not given the text of a PDF",
			"install Poppler (apt install poppler-utils poppler-data, brew install poppler, or scoop install poppler), "+
				"or set pdf = [] under [converters] to go without")
	}
	f.otherwise("none is missing")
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
