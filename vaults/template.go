package vaults

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"wegate/internal/util/i18n"
	"wegate/internal/util/textfile"
)

// maxVariables is how many of a template's variables are used to infer the locale.
const maxVariables = 50

// variables matches {{name}}, {{name:FORMAT}} and {{name+1d:FORMAT}}.
var variables = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i){{\s*(title|date|time|yesterday|tomorrow)\s*` +
		`(?:([+-]\d{1,4})([yqmwdhs]))?\s*(?::([^{}\n]{1,256}))?}}`)
})

// templatePath returns the template's absolute path, or "" if none is set.
func (v *Vault) templatePath() (string, error) {
	name := fromRoot(v.daily.Template)
	if name == "" {
		return "", nil
	}
	for _, name := range []string{name + ".md", name} {
		file, err := v.resolve(name)
		if err != nil {
			return "", i18n.AdviseApart(sayBadTemplate.With(err), sayBadTemplateRemedy.With())
		}
		if _, err := os.Lstat(textfile.Placeholder(file)); err == nil || isFile(file) {
			return file, nil
		}
	}
	return "", fs.ErrNotExist
}

// Template returns the text with which [Vault.Append] would begin t's daily note,
// or "" if the note exists or has no usable template.
func (v *Vault) Template(t time.Time) string {
	if note, err := v.DailyNote(t); err != nil || isFile(note) {
		return ""
	}
	text, _ := v.newNote(v.capture.day(t)) // Append reports the error
	return text
}

// newNote returns the text with which t's note starts.
func (v *Vault) newNote(t time.Time) (string, error) {
	file, err := v.templatePath()
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil // Open has warned
	}
	if file == "" {
		return "", err
	}
	template, err := textfile.Read(file)
	if err != nil {
		return "", i18n.Errorf(sayReadTemplate, err)
	}
	return v.fill(template, t, v.localeFor(t, template)), nil
}

// fill expands the variables of Obsidian and Periodic Notes, and Templater's
// usual tags. All else stays as it is.
func (v *Vault) fill(template string, t time.Time, l *locale) string {
	return variables().ReplaceAllStringFunc(v.fillTemplater(template, t, l), func(variable string) string {
		m := variables().FindStringSubmatch(variable)
		name, offset, unit, layout := strings.ToLower(m[1]), m[2], m[3], strings.TrimSpace(m[4])
		at, usual := t, v.daily.Format
		switch name {
		case "title":
			return strings.TrimSuffix(path.Base(v.noteName(t, l)), ".md")
		case "time":
			usual = "HH:mm"
		case "date":
			if !v.daily.periodic {
				usual = defaultFormat
			}
		case "yesterday":
			at = t.AddDate(0, 0, -1)
		case "tomorrow":
			at = t.AddDate(0, 0, 1)
		}
		if n, err := strconv.Atoi(offset); err == nil {
			at = shift(at, n, unit)
		}
		return l.format(at, cmp.Or(layout, usual))
	})
}

// shift adds n units to t. As in moment.js, M is a month and m a minute, and
// a month after 31 January is the end of February.
func shift(t time.Time, n int, unit string) time.Time {
	if unit == "m" {
		return t.Add(time.Duration(n) * time.Minute)
	}
	switch strings.ToLower(unit) {
	case "s":
		return t.Add(time.Duration(n) * time.Second)
	case "h":
		return t.Add(time.Duration(n) * time.Hour)
	case "d":
		return t.AddDate(0, 0, n)
	case "w":
		return t.AddDate(0, 0, 7*n)
	case "q":
		n *= 3
	case "y":
		n *= 12
	}
	later := t.AddDate(0, n, 0)
	if later.Day() != t.Day() {
		return later.AddDate(0, 0, -later.Day())
	}
	return later
}
