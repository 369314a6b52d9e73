package vaults

import (
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"wegate/internal/util/textfile"
)

// Obsidian does not keep its language in the vault, so the locale is inferred
// from the most recent daily notes.
const (
	daysSearched = 3 * 366 // for a note whose name tells
	notesRead    = 5       // for a note whose text tells
)

// localesByName returns the locales that fit the names of the existing notes,
// likeliest first. It looks only until those left agree on t's note.
func (v *Vault) localesByName(t time.Time) []*locale {
	likely := v.guessLocales()
	name := func(l *locale) string { return v.noteName(t, l) }
	if agree(likely, name) || v.lacksDatedNames(t) {
		return likely
	}
	notes := noteIndex{vault: v}
	for back := 0; back < daysSearched && !agree(likely, name); back++ {
		day := t.AddDate(0, 0, -back)
		likely = narrow(likely, func(l *locale) bool { return notes.has(v.noteName(day, l)) })
	}
	return likely
}

// lacksDatedNames reports whether the daily notes' folder plainly holds no daily
// note, which spares trying the name of every day in three years.
func (v *Vault) lacksDatedNames(t time.Time) bool {
	dated := func(name string) bool { return strings.ContainsAny(name, "0123456789") }
	top, _, _ := strings.Cut(fromRoot(english.format(t, v.daily.Format)), "/")
	dir, err := v.resolve(fromRoot(v.daily.Folder))
	return err == nil && dated(top) && !slices.ContainsFunc(namesIn(dir, maxEntries), dated)
}

// localeFor returns the locale in which to fill in the template for t.
func (v *Vault) localeFor(t time.Time, template string) *locale {
	likely := v.localesByName(t)
	filled := func(l *locale) string { return v.fill(template, t, l) }
	notes := noteIndex{vault: v}
	for back, read := 1, 0; back < daysSearched && read < notesRead && !agree(likely, filled); back++ {
		day := t.AddDate(0, 0, -back)
		likely = narrow(likely, func(l *locale) bool { return notes.has(v.noteName(day, l)) })
		name := v.noteName(day, likely[0])
		if !notes.has(name) {
			continue
		}
		read++
		text, err := v.readNote(name)
		if err != nil {
			break // the next could stall as well
		}
		for _, variable := range slices.Concat(variables().FindAllString(template, maxVariables), templaterTags(template)) {
			likely = narrow(likely, func(l *locale) bool { return strings.Contains(text, v.fill(variable, day, l)) })
		}
	}
	return likely[0]
}

func (v *Vault) readNote(name string) (string, error) {
	file, err := v.resolve(name)
	if err != nil {
		return "", err
	}
	return textfile.Read(file)
}

// guessLocales orders the locales for a vault that has no notes to go by.
func (v *Vault) guessLocales() []*locale {
	isHan := func(r rune) bool { return unicode.Is(unicode.Han, r) }
	if strings.ContainsFunc(v.Name+v.daily.Folder+v.daily.Format+v.daily.Template, isHan) {
		return []*locale{&simplified, &traditional, &english, &japanese}
	}
	return []*locale{&english, &simplified, &traditional, &japanese}
}

func agree(locales []*locale, on func(*locale) string) bool {
	first := on(locales[0])
	return !slices.ContainsFunc(locales[1:], func(l *locale) bool { return on(l) != first })
}

// narrow keeps the locales that fit, unless none does.
func narrow(locales []*locale, fits func(*locale) bool) []*locale {
	var kept []*locale
	for _, l := range locales {
		if fits(l) {
			kept = append(kept, l)
		}
	}
	if kept == nil {
		return locales
	}
	return kept
}

// noteIndex tells which notes exist, listing each folder once.
type noteIndex struct {
	vault   *Vault
	folders map[string]map[string]bool
}

func (x *noteIndex) has(note string) bool {
	dir, name := path.Split(note)
	names, ok := x.folders[dir]
	if !ok {
		names = map[string]bool{}
		if abs, err := x.vault.resolve(dir); err == nil {
			for _, name := range namesIn(abs, maxEntries) {
				names[nfc(unstub(name))] = true
			}
		}
		if x.folders == nil {
			x.folders = map[string]map[string]bool{}
		}
		x.folders[dir] = names
	}
	return names[nfc(name)]
}
