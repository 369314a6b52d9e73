// Package memory reads and edits a MEMORY.md: what an agent is to remember from
// one session to the next. The file stays the user's own, in its encoding and
// layout, whether that is a Markdown list or Hermes's entries between § lines.
package memory

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"wegate/context/rules"
	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
	"wegate/internal/util/textfile"
)

// The limits of [File.Remember].
const (
	MaxEntry = 4000      // characters in one entry
	MaxSize  = 256 << 10 // bytes of text in the file
)

// What an error from this package can wrap.
var (
	ErrEmpty    = i18n.Errorf(sayEmpty)
	ErrTooLong  = i18n.Errorf(sayTooLong)
	ErrFull     = i18n.Errorf(sayFull)
	ErrNotFound = i18n.Errorf(sayNotFound)
	ErrOutside  = i18n.Advise(sayOutside.With(), sayOutsideRemedy.With())
)

// AmbiguousError means that several entries match, and none was removed.
type AmbiguousError struct{ Matches []string }

func (e *AmbiguousError) Error() string {
	return fmt.Sprintf("%d entries have those words; give more of the one that you mean", len(e.Matches))
}

// File is one MEMORY.md, which need not exist yet. Its methods may be called
// concurrently, on any number of Files for the same path.
type File struct {
	dir, home string
	global    bool
}

// Project returns the memory of the project in dir. If that is a symlink, it
// must lead to a Markdown file in the project's git root (or in the project,
// without git), and not into home, which is wegate's own folder.
func Project(dir, home string) File { return File{dir: dir, home: home} }

// Global returns the owner's memory in home, which may be a link to anywhere.
func Global(home string) File { return File{dir: home, global: true} }

// Path returns where the file is.
func (f File) Path() string { return filepath.Join(f.dir, "MEMORY.md") }

// Text returns the whole file, or "" if there is none.
func (f File) Text() (string, error) {
	text, _, err := f.read()
	return text, err
}

// List returns the entries in the order of the file, without their bullets.
func (f File) List() ([]string, error) {
	text, err := f.Text()
	var list []string
	for _, e := range parse(text).entries {
		list = append(list, e.text)
	}
	return list, err
}

// editing makes each edit's read and write one step. Edits are rare and short.
var editing sync.Mutex

// Remember adds an entry at the end. It returns false if it was there already.
func (f File) Remember(entry string) (added bool, err error) {
	if entry = tidy(entry); entry == "" {
		return false, ErrEmpty
	}
	if utf8.RuneCountInString(entry) > MaxEntry {
		return false, ErrTooLong
	}
	editing.Lock()
	defer editing.Unlock()
	text, format, err := f.read()
	if err != nil {
		return false, err
	}
	doc := parse(text)
	if doc.has(entry) {
		return false, nil
	}
	addition := doc.addition(entry)
	switch {
	case len(text)+len(addition) > MaxSize:
		err = fmt.Errorf("%s: %w", f.Path(), ErrFull)
	case text != "":
		err = textfile.Append(f.Path(), addition)
	default:
		err = f.write(text+addition, format)
	}
	return err == nil, err
}

// Forget removes the entry that is, or else contains, these words, in any
// letter case or width, and returns it. If different entries match, the error
// is an [*AmbiguousError].
func (f File) Forget(words string) (removed string, err error) {
	if words = tidy(words); words == "" {
		return "", ErrEmpty
	}
	editing.Lock()
	defer editing.Unlock()
	text, format, err := f.read()
	if err != nil {
		return "", err
	}
	doc := parse(text)
	matches := doc.find(words)
	switch {
	case len(matches) == 0:
		return "", ErrNotFound
	case len(matches) > 1:
		return "", &AmbiguousError{matches}
	case format.Damaged():
		return "", i18n.Errorf(sayDamaged, f.Path(), format)
	}
	if err := f.write(doc.without(matches[0]), format); err != nil {
		return "", err
	}
	return matches[0], nil
}

func (f File) read() (string, textfile.Format, error) {
	if err := f.checkLink(); err != nil {
		return "", textfile.Format{}, fmt.Errorf("%s: %w", f.Path(), err)
	}
	text, format, err := textfile.ReadFormat(f.Path())
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return text, format, err
}

func (f File) write(text string, format textfile.Format) error {
	data, err := format.Encode(text)
	if err != nil {
		return fmt.Errorf("%s: %w", f.Path(), err)
	}
	if f.global {
		return safefs.WriteFile(f.Path(), data, 0o600)
	}
	return safefs.WriteFile(f.Path(), data, 0o644)
}

// checkLink keeps a project's memory from being a way to any other file.
func (f File) checkLink() error {
	if _, err := os.Readlink(f.Path()); f.global || err != nil {
		return nil
	}
	target, err := safefs.Real(f.Path())
	if err != nil {
		return err
	}
	dir, err := safefs.Real(f.dir)
	if err != nil {
		return err
	}
	// A project may live in the home, but one that holds the home does not own it.
	inHome := safefs.Holds(f.home, target) && (safefs.Holds(dir, f.home) || !safefs.Holds(dir, target))
	isNote := slices.Contains([]string{".md", ".markdown", ".txt"}, strings.ToLower(filepath.Ext(target)))
	if inHome || !isNote || !safefs.Holds(rules.Root(f.dir, nil), target) {
		return ErrOutside
	}
	return nil
}
