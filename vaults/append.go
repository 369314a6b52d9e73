package vaults

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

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
	if v.capture.Time != "" && (text != "" || len(files) > 0) {
		text = withTime(v.localesByName(t)[0].format(t, v.capture.Time), text)
	}
	return v.add(t, v.capture.Heading, text, files)
}

// AppendTask is like [Vault.Append], and makes each line of text an open task.
func (v *Vault) AppendTask(t time.Time, text string, files []string) (string, error) {
	var tasks strings.Builder
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		switch {
		case line == "":
		case isTask(line):
			tasks.WriteString(line + "\n")
		default:
			tasks.WriteString("- [ ] " + strings.TrimPrefix(line, "- ") + "\n")
		}
	}
	return v.add(t, cmp.Or(v.capture.TodoHeading, v.capture.Heading), tasks.String(), files)
}

// withTime puts the time before text: on a line of its own if text starts with
// Markdown that works only at the start of a line.
func withTime(clock, text string) string {
	first, _, _ := strings.Cut(text, "\n")
	level, _ := parseHeading(first)
	isList := strings.HasPrefix(first, "- ") || strings.HasPrefix(first, "1. ")
	if text == "" || level > 0 || isList || blockMark(first, false) != "" || strings.IndexAny(first, ">|") == 0 {
		return clock + "\n" + text
	}
	return clock + " " + text
}

func (v *Vault) add(t time.Time, heading, text string, files []string) (note string, err error) {
	if text == "" && len(files) == 0 {
		return "", errors.New("there is nothing to add to the note")
	}
	if !isDir(v.Dir) {
		return "", fmt.Errorf("the folder %s is missing", v.Dir)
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
	entry := endLine(text)
	if heading != "" {
		entry = confine(entry, heading)
	}
	for _, file := range files {
		inside, err := v.attach(t, file)
		if err != nil {
			return "", fmt.Errorf("cannot attach %s: %w", file, err)
		}
		if _, err := safefs.Resolve(v.Dir, file); err != nil {
			copies = append(copies, inside)
		}
		entry += v.Embed(inside, note) + "\n"
	}
	at, addition := placement(old, heading, entry)
	if isNew {
		// If Obsidian has just created the note, add to that one.
		if err := create(note, old[:at]+addition+old[at:]); !errors.Is(err, fs.ErrExist) {
			return note, err
		}
	} else if at == len(old) {
		return note, textfile.Append(note, addition)
	}
	return note, safefs.Update(note, func(data []byte) ([]byte, error) { return insert(data, heading, entry) })
}

func removeAll(files []string) {
	for _, file := range files {
		_ = os.Remove(file) // the error that led here is the one to report
	}
}

func endLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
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
		return "", errors.New("it is missing, or not a file")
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
