package vaults

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
	"wegate/internal/util/textfile"
)

// appending makes creating a note and adding to it one step.
var appending sync.Mutex

// Append adds text as a new paragraph of t's daily note, and returns the note's
// absolute path. A missing note is created from the template; one that iCloud
// has evicted is an error. The note keeps its encoding and line endings.
//
// The text is unchanged, except as [Capture] asks: it may start with the time,
// and under a heading a line that would end the section is escaped.
//
// The files, given by absolute path, are embedded below the text. Those outside
// the vault are first copied into its attachment folder. After an error,
// neither a part of the entry nor a copy is left.
func (v *Vault) Append(t time.Time, text string, files []string) (string, error) {
	e := v.entry(t, text)
	if text == "" && len(files) > 0 {
		e.text = endLine(v.clock(t))
	}
	return v.add(t, e, files)
}

// AppendTask is like [Vault.Append], and makes each line of text an open task.
func (v *Vault) AppendTask(t time.Time, text string, files []string) (string, error) {
	return v.add(t, v.taskEntry(text), files)
}

// EndsWith reports whether text and files, which are in the vault, are the last
// that [Vault.Append] or [Vault.AppendTask] added to t's daily note. With no
// text, it looks only at the files.
func (v *Vault) EndsWith(t time.Time, text string, files []string) bool {
	note, err := v.DailyNote(t)
	if err != nil || text == "" && len(files) == 0 {
		return false
	}
	content, _ := textfile.Read(note) // one that cannot be read ends with nothing
	var embeds string
	for _, file := range files {
		embeds += v.Embed(file, note) + "\n"
	}
	return slices.ContainsFunc([]entry{v.entry(t, text), v.taskEntry(text)}, func(e entry) bool {
		end, _ := placement(content, e.heading, "")
		return strings.HasSuffix("\n"+strings.TrimRight(content[:end], " \n"), "\n"+strings.TrimRight(e.text+embeds, " \n"))
	})
}

func (v *Vault) add(t time.Time, e entry, files []string) (note string, err error) {
	if e.text == "" && len(files) == 0 {
		return "", i18n.Errorf(sayNothingToAdd)
	}
	if !isDir(v.Dir) {
		return "", i18n.Errorf(sayNoFolder, v.Dir)
	}
	note, err = v.DailyNote(t)
	if err != nil {
		return "", err
	}
	appending.Lock()
	defer appending.Unlock()
	old, err := textfile.Read(note)
	isNew := errors.Is(err, fs.ErrNotExist)
	if isNew {
		old, err = v.newNote(v.capture.day(t))
	}
	if err != nil {
		return "", err
	}

	var copies []string
	defer func() {
		if err != nil {
			removeAll(copies)
			err = safefs.NameFault(err)
		}
	}()
	for _, file := range files {
		inside, err := v.attach(t, file)
		if err != nil {
			return "", i18n.Errorf(sayCannotAttach, file, err)
		}
		if _, err := safefs.Resolve(v.Dir, file); err != nil {
			copies = append(copies, inside)
		}
		e.text += v.Embed(inside, note) + "\n"
	}
	at, addition := placement(old, e.heading, e.text)
	if isNew {
		// If Obsidian has just created the note, add to that one.
		if err := create(note, old[:at]+addition+old[at:]); !errors.Is(err, fs.ErrExist) {
			return note, err
		}
	} else if at == len(old) {
		return note, textfile.Append(note, addition)
	}
	return note, safefs.Update(note, func(data []byte) ([]byte, error) { return insert(data, e.heading, e.text) })
}

func removeAll(files []string) {
	for _, file := range files {
		_ = os.Remove(file) // the error that led here is the one to report
	}
}

func create(note, text string) error {
	if err := os.MkdirAll(filepath.Dir(note), 0o755); err != nil {
		return err
	}
	f, err := os.OpenFile(note, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = f.WriteString(text)
	if err == nil {
		err = f.Sync()
	}
	if err = errors.Join(err, f.Close()); err != nil {
		return errors.Join(err, os.Remove(note))
	}
	return nil
}

// attach returns the path of file inside the vault, copying it in if need be.
func (v *Vault) attach(t time.Time, file string) (string, error) {
	if !isFile(file) {
		return "", i18n.Errorf(sayNoFile)
	}
	inside, err := safefs.Resolve(v.Dir, file)
	if err == nil || safefs.Within(v.Dir, file) { // or it is a symlink that leads out
		return inside, err
	}
	dir, err := v.AttachmentDir(t)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp(dir, ".wegate-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	copied := filepath.Join(scratch, "copy")
	err = safefs.Write(copied, 0o644, func(w io.Writer) error {
		f, err := os.Open(file)
		if err != nil {
			return err
		}
		defer f.Close()
		_, err = io.Copy(w, f)
		return err
	})
	if err != nil {
		return "", err
	}
	return safefs.Place(copied, dir, v.FreeName(filepath.Base(file)))
}
