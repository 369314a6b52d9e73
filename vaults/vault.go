// Package vaults finds Obsidian's vaults, and puts notes and attachments where
// each vault's own settings want them. It works on plain files, so Obsidian need
// not be running, and any other folder is treated as a vault without settings.
//
// No path that it returns or writes lies outside the vault.
package vaults

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
)

// Vault is a folder with its settings as they were when it was opened. Its
// methods may be called concurrently.
type Vault struct {
	Dir      string   // absolute
	Name     string   // as Obsidian shows it: the folder's name
	IsVault  bool     // the folder has Obsidian's settings
	Warnings []string // settings that were missing or unusable
	Problems []error  // the Warnings, as errors
	// Broken names the settings files and the template that exist, or are asked
	// for, but cannot be used.
	Broken []string

	app     appSettings
	daily   dailySettings
	capture Capture
	// unavailable is set if the settings exist but cannot be read now. Defaults
	// would then put notes in the wrong place.
	unavailable error
}

// Open reads the settings of the folder at the absolute path dir. It reads a few
// small files and keeps nothing open, so call it again to see new settings.
func Open(dir string) *Vault { return OpenWith(dir, Capture{}) }

// OpenWith is like [Open], and applies c over the vault's own settings.
func OpenWith(dir string, c Capture) *Vault {
	v := &Vault{Dir: filepath.Clean(dir), Name: nfc(filepath.Base(dir)), capture: c}
	if config := configFolder(v.Dir); config != "" {
		v.IsVault = true
		v.readSettings(config)
	} else {
		v.app = appSettings{AttachmentFolder: "attachments", MarkdownLinks: true, LinkFormat: relativeLinks}
	}
	v.app.AttachmentFolder = cmp.Or(c.Attachments, v.app.AttachmentFolder)
	v.daily.Folder = cmp.Or(c.Folder, v.daily.Folder)
	v.daily.Format = cmp.Or(c.Format, strings.TrimSpace(v.daily.Format), defaultFormat)
	if v.IsVault && v.unavailable == nil {
		v.checkSettings()
	}
	return v
}

// DailyNote returns the absolute path of the note for t's day, in t's zone. The
// note need not exist.
func (v *Vault) DailyNote(t time.Time) (string, error) {
	if v.unavailable != nil {
		return "", v.unavailable
	}
	note, err := v.resolve(v.dailyName(t))
	if err != nil {
		return "", i18n.Errorf(sayBadDailyPlace, err)
	}
	return note, nil
}

// dailyName returns the path from the root of the note to which the time t belongs.
func (v *Vault) dailyName(t time.Time) string {
	day := v.capture.day(t)
	return v.noteName(day, v.localesByName(day)[0])
}

// noteName returns a daily note's path from the root, with slashes.
func (v *Vault) noteName(t time.Time, l *locale) string {
	return path.Join(fromRoot(v.daily.Folder), fromRoot(l.format(t, v.daily.Format))+".md")
}

// AttachmentDir returns the absolute folder for attachments of t's daily note.
// The folder need not exist.
func (v *Vault) AttachmentDir(t time.Time) (string, error) { return v.attachmentDir(v.dailyName(t)) }

// AttachmentDirOf is like [Vault.AttachmentDir], for the note at an absolute path.
func (v *Vault) AttachmentDirOf(note string) (string, error) {
	return v.attachmentDir(v.relative(note))
}

func (v *Vault) attachmentDir(note string) (string, error) {
	if v.unavailable != nil {
		return "", v.unavailable
	}
	dir := fromRoot(v.app.AttachmentFolder)
	if dir == "." || strings.HasPrefix(dir, "./") {
		dir = path.Join(path.Dir(note), dir)
	}
	abs, err := v.resolve(dir)
	if err != nil {
		return "", i18n.Errorf(sayBadAttachmentPlace, err)
	}
	return abs, nil
}

// fromRoot tidies a path from the settings, where a leading slash is the vault's root.
func fromRoot(name string) string {
	return strings.Trim(strings.ReplaceAll(strings.TrimSpace(name), `\`, "/"), "/")
}

// resolve turns a path from the root into an absolute one, spelled as on disk.
func (v *Vault) resolve(name string) (string, error) {
	if strings.ContainsFunc(name, unicode.IsControl) {
		return "", i18n.Errorf(sayControlCharacter, name)
	}
	name = path.Clean(name)
	if norm.NFC.String(name) != norm.NFD.String(name) && filepath.IsLocal(name) {
		parts := strings.Split(name, "/")
		for i := range parts {
			parts[i] = spelling(filepath.Join(v.Dir, filepath.Join(parts[:i]...)), parts[i])
		}
		name = path.Join(parts...)
	}
	return safefs.Resolve(v.Dir, filepath.FromSlash(name))
}

// spelling returns the Unicode form in which dir has name, or a stub for it.
func spelling(dir, name string) string {
	if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
		return name
	}
	for _, other := range namesIn(dir, maxEntries) {
		if other = unstub(other); nfc(other) == nfc(name) {
			return other
		}
	}
	return nfc(name)
}

// unstub returns the name of the file for which an iCloud stub stands.
func unstub(name string) string {
	if rest, ok := strings.CutSuffix(name, ".icloud"); ok {
		return strings.TrimPrefix(rest, ".")
	}
	return name
}

// namesIn lists a folder. One that cannot be listed has no names.
func namesIn(dir string, limit int) []string {
	if !isDir(dir) { // opening a pipe would block
		return nil
	}
	f, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer f.Close()
	names, _ := f.Readdirnames(limit)
	return names
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// relative returns an absolute path inside the vault from its root, with slashes.
func (v *Vault) relative(abs string) string {
	rel, err := filepath.Rel(v.Dir, abs)
	if err != nil {
		return abs
	}
	return filepath.ToSlash(rel)
}

func nfc(s string) string { return norm.NFC.String(s) }
