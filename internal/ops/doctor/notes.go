package doctor

import (
	"fmt"
	"strings"
	"time"

	"wegate/internal/config"
	"wegate/internal/util/i18n"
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
