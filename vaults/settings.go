package vaults

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
	"wegate/internal/util/textfile"
)

const (
	defaultFormat = "YYYY-MM-DD"
	maxFormat     = 256  // bytes in a date format
	maxRootNames  = 2000 // names searched for a renamed settings folder
)

// The values of appSettings.LinkFormat. Any other means the shortest link.
const (
	relativeLinks = "relative"
	absoluteLinks = "absolute"
)

type appSettings struct {
	AttachmentFolder string `json:"attachmentFolderPath"`
	MarkdownLinks    bool   `json:"useMarkdownLinks"`
	LinkFormat       string `json:"newLinkFormat"`

	isRead bool // the file was there, so what it leaves out is as Obsidian has it
}

type dailySettings struct {
	Folder   string `json:"folder"`
	Format   string `json:"format"`
	Template string `json:"template"`

	isSet    bool // the user has set at least one of them
	periodic bool // the settings are those of the Periodic Notes plugin
}

// configFolder returns the name of the settings folder, which the user can change.
func configFolder(dir string) string {
	if isDir(filepath.Join(dir, ".obsidian")) {
		return ".obsidian"
	}
	names := namesIn(dir, maxRootNames)
	slices.Sort(names)
	for _, name := range names {
		if name[0] == '.' && isFile(filepath.Join(dir, name, "core-plugins.json")) {
			return name
		}
	}
	return ""
}

func (v *Vault) readSettings(config string) {
	v.read(config+"/app.json", &v.app, true)
	v.app.isRead = len(v.Warnings) == 0
	if !v.readPeriodic(config) {
		v.read(config+"/daily-notes.json", &v.daily, true)
	}
	v.daily.isSet = v.daily != dailySettings{}
	if len(v.daily.Format) > maxFormat {
		v.warn(i18n.AdviseApart(sayLongFormat.With(maxFormat, defaultFormat), sayLongFormatRemedy.With()))
		v.daily.Format = ""
	}
}

// checkSettings warns of folders and a template that cannot be used.
func (v *Vault) checkSettings() {
	v.checkFolder(sayDailyFolder, v.daily.Folder)
	if !strings.HasPrefix(v.app.AttachmentFolder, "./") { // where that leads depends on the note
		v.checkFolder(sayAttachmentFolder, v.app.AttachmentFolder)
	}
	if _, err := v.templatePath(); errors.Is(err, fs.ErrNotExist) {
		v.Broken = append(v.Broken, v.daily.Template)
		v.warn(i18n.AdviseApart(sayNoTemplate.With(v.daily.Template), sayNoTemplateRemedy.With()))
	} else if err != nil {
		v.warn(err)
	}
}

func (v *Vault) checkFolder(what i18n.Phrase, name string) {
	if name = fromRoot(name); name == "" {
		return
	}
	if _, err := v.resolve(name); err != nil {
		v.warn(i18n.AdviseApart(sayBadFolder.With(what.With(), err), sayBadFolderRemedy.With()))
	}
}

// readPeriodic reports whether the Periodic Notes plugin is in charge of daily notes.
func (v *Vault) readPeriodic(config string) bool {
	var enabled []string
	if v.read(config+"/community-plugins.json", &enabled, false); !slices.Contains(enabled, "periodic-notes") {
		return false
	}
	var plugin periodicSettings
	v.read(config+"/plugins/periodic-notes/data.json", &plugin, true)
	day := plugin.day()
	if !day.Enabled {
		return false
	}
	v.daily = dailySettings{Folder: day.Folder, Format: day.Format, Template: cmp.Or(day.TemplatePath, day.Template), periodic: true}
	return true
}

// periodicSettings are those of the Periodic Notes plugin.
type periodicSettings struct {
	Daily periodicDay `json:"daily"` // before version 1.0

	ActiveSet string `json:"activeCalendarSet"`
	Sets      []struct {
		ID  string      `json:"id"`
		Day periodicDay `json:"day"`
	} `json:"calendarSets"`
}

type periodicDay struct {
	dailySettings
	Enabled      bool   `json:"enabled"`
	TemplatePath string `json:"templatePath"` // since version 1.0
}

// day returns the daily notes' settings in the active calendar set.
func (p periodicSettings) day() periodicDay {
	if len(p.Sets) == 0 {
		return p.Daily
	}
	for _, set := range p.Sets {
		if set.ID == p.ActiveSet {
			return set.Day
		}
	}
	return p.Sets[0].Day
}

// read fills in what it can from a settings file, and warns about the rest.
func (v *Vault) read(name string, into any, expected bool) {
	if v.unavailable != nil {
		return // each further read could stall as well
	}
	path, err := safefs.Resolve(v.Dir, filepath.FromSlash(name))
	if err == nil {
		err = readJSON(path, into)
	}
	wrongType, isWrongType := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case err == nil:
	case errors.Is(err, textfile.ErrNotDownloaded):
		v.unavailable = i18n.Errorf(saySettingsUnavailable, err)
		v.warn(v.unavailable)
	case errors.Is(err, fs.ErrNotExist):
		if expected {
			v.warn(i18n.AdviseApart(sayNoSettings.With(name), sayNoSettingsRemedy.With()))
		}
	case isWrongType && wrongType.Field != "":
		v.Broken = append(v.Broken, name)
		v.warn(i18n.AdviseApart(sayWrongType.With(name, wrongType.Field, wrongType.Value), sayWrongTypeRemedy.With()))
	default:
		v.Broken = append(v.Broken, name)
		v.warn(i18n.AdviseApart(sayBadSettings.With(name, err), sayBadSettingsRemedy.With()))
	}
}

func readJSON(path string, into any) error {
	text, err := textfile.Read(path)
	if err != nil {
		return err
	}
	if strings.TrimSpace(text) == "" {
		return i18n.Errorf(sayEmpty)
	}
	return json.Unmarshal([]byte(text), into)
}

func (v *Vault) warn(err error) {
	err = i18n.Errorf(sayInVault, v.Name, err)
	v.Problems = append(v.Problems, err)
	v.Warnings = append(v.Warnings, err.Error())
}
