package transcript

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"wegate/internal/chat"
	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
	"wegate/vaults"
)

// maxTitle is how many characters of a record's title go into its note's name.
const maxTitle = 40

// Note is a record as a note that has yet to be saved.
type Note struct {
	Path string // absolute
	text string
}

// NewNote lays out a record that was forwarded at a time, for a folder of the
// vault. The record's files must be in the vault. It writes nothing.
func NewNote(vault *vaults.Vault, folder string, r *chat.Record, sentAt time.Time, lang i18n.Language) (Note, error) {
	dir, err := safefs.Resolve(vault.Dir, filepath.FromSlash(folder))
	if err != nil {
		return Note{}, i18n.Errorf(sayBadClippings, err)
	}
	name := noteName(title(r, lang), sentAt)
	embeds := vault.EmbedAll(r.Files(), filepath.Join(dir, name))
	w := writer{
		lang: lang, zone: sentAt.Location(), words: Literal,
		emphasis: func(text string) string { return "**" + text + "**" },
		file:     func(path string) string { return embeds[path] },
	}
	n := Note{Path: filepath.Join(dir, name), text: "# " + Literal(title(r, lang)) + "\n\n" + w.entries(r) + "\n"}
	if !n.isSaved() {
		n.Path = filepath.Join(dir, vault.FreeName(name))
	}
	return n, nil
}

// noteName starts with the date, so that no title can name an agent's rules.
func noteName(title string, sentAt time.Time) string {
	title = strings.Map(func(r rune) rune {
		if strings.ContainsRune("/\\:|#^[]<>`$%", r) { // what would spoil a path, or a link to it
			return ' '
		}
		return r
	}, title)
	return safefs.CleanName(sentAt.Format("2006-01-02 1504 ") + i18n.Clip(oneLine(title), maxTitle) + ".md")
}

// isSaved reports whether this very note is there, as it is after a turn that
// was cut off.
func (n Note) isSaved() bool {
	saved, err := os.ReadFile(n.Path)
	return err == nil && string(saved) == n.text
}

// Save writes the note whole, and returns its path. It replaces no file: if
// Path has been taken meanwhile, the note gets another.
func (n Note) Save() (string, error) {
	if n.isSaved() {
		return n.Path, nil
	}
	scratch, err := os.MkdirTemp("", "wegate-transcript-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	staged := filepath.Join(scratch, "note")
	if err := safefs.WriteFile(staged, []byte(n.text), 0o644); err != nil {
		return "", err
	}
	return safefs.Place(staged, filepath.Dir(n.Path), filepath.Base(n.Path))
}

var sayBadClippings = i18n.Phrase{ZH: "请检查剪藏文件夹：%w", EN: "check the folder for clippings: %w"}
