package config

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"wegate/vaults"
)

// maxDateFormat bounds a moment.js format, in bytes.
const maxDateFormat = 256

// readCapture reads [projects.NAME.capture].
func (p *Project) readCapture(t *table) {
	p.Capture = vaults.Capture{
		Folder:      t.get("folder").vaultFolder(p.Dir),
		Format:      strings.TrimSuffix(t.get("format").momentFormat("YYYY-MM-DD"), ".md"),
		Attachments: t.get("attachments").vaultFolder(p.Dir),
		Heading:     t.get("heading").heading(),
		TodoHeading: t.get("todo_heading").heading(),
		Time:        t.get("time").momentFormat("HH:mm"),
		DayStarts:   t.get("day_starts").timeOfDay(),
	}
	p.Clippings = path.Join(".", cmp.Or(t.get("clippings").vaultFolder(p.Dir), "Clippings"))
	t.done()
}

// vaultFolder reads a folder of the project in dir, and returns it as Obsidian's
// settings would have it: from the root, with slashes.
func (v value) vaultFolder(dir string) string {
	folder := strings.TrimSpace(v.filePath())
	switch {
	case folder == "", folder == "/":
		return folder
	case filepath.Clean(folder) == dir:
		return "/"
	}
	if rel, err := filepath.Rel(dir, folder); err == nil && filepath.IsAbs(folder) {
		folder = rel
	}
	folder = strings.ReplaceAll(folder, `\`, "/")
	if !filepath.IsLocal(path.Clean(folder)) {
		v.reject(sayOutsideVault)
	}
	return folder
}

// momentFormat reads a date format of moment.js. It refuses what is plainly
// another language's format.
func (v value) momentFormat(example string) string {
	format := strings.TrimSpace(v.text())
	foreign := strings.Contains(format, "%") || strings.Contains(format, "yyyy") || strings.Contains(format, "HH:MM")
	if foreign || len(format) > maxDateFormat || strings.ContainsFunc(format, unicode.IsControl) {
		v.reject(sayNotMoment, example)
	}
	return format
}

// heading reads a Markdown heading, with its marks.
func (v value) heading() string {
	heading := strings.TrimSpace(v.text())
	title := strings.TrimLeft(heading, "#")
	level := len(heading) - len(title)
	wellFormed := level >= 1 && level <= 6 && strings.HasPrefix(title, " ") && !strings.ContainsFunc(title, unicode.IsControl)
	if heading != "" && !wellFormed {
		v.reject(sayNotHeading)
	}
	return heading
}

// timeOfDay reads a time on the clock, as the time since midnight.
func (v value) timeOfDay() time.Duration {
	if !v.isSet() {
		return 0
	}
	clock, err := time.Parse("15:04", strings.TrimSpace(v.text()))
	if err != nil {
		v.reject(sayNotTimeOfDay)
	}
	return time.Duration(clock.Hour())*time.Hour + time.Duration(clock.Minute())*time.Minute
}
