package vaults

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"
)

// recentNotes is how many of the latest dated notes decide where daily notes are
// kept, so that a large archive does not outweigh the folder in use.
const recentNotes = 30

// DatedNotes is a folder of notes that are named after their day.
type DatedNotes struct {
	Folder  string // from the root, with slashes; "/" is the root
	Format  string // of moment.js; it may hold folders, such as YYYY/MM
	Example string // the latest of the notes, from the root
}

// The formats that are recognised in a note's name, and in the folders above it.
var (
	dayFormats      = []string{"YYYY-MM-DD", "YYYYMMDD", "YYYY.MM.DD", "YYYY_MM_DD", "YYYY年MM月DD日", "YYYY年M月D日", "YYYY-M-D"}
	weekdaySuffixes = []string{"", " dddd", " ddd", "-dddd", "-ddd", "_dddd", "_ddd", "dddd", "ddd"}
	folderFormats   = []string{
		"YYYY", "MM", "M", "YYYY-MM", "YYYYMM", "YYYY.MM", "YYYY年", "MM月", "M月", "YYYY年MM月", "YYYY年M月",
		"MMMM", "MMM", "MM-MMMM", "MM MMMM", "MM-MMM", "[Q]Q", "YYYY-[Q]Q",
	}
	leadingDate = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(\d{4})[-._年]?(\d\d?)[-._月]?(\d\d?)`)
	})
)

// dailyNotesUnset reports whether nothing says where daily notes are kept, so
// that their place is only Obsidian's default.
func (v *Vault) dailyNotesUnset() bool { return !v.daily.isSet && v.capture.Folder == "" }

// MissingDailyFolder returns the daily notes' folder that Obsidian's settings
// name, if it does not exist and [Capture] does not overrule it.
func (v *Vault) MissingDailyFolder() string {
	folder := fromRoot(v.daily.Folder)
	if dir, err := v.resolve(folder); err != nil || isDir(dir) || v.capture.Folder != "" {
		return ""
	}
	return folder
}

// FindDatedNotes looks for where the daily notes really are, in a vault whose
// settings do not say, or name a missing folder. It reads the name of every
// file. What it finds is a guess, to be shown to a person: nothing else in this
// package uses it.
func (v *Vault) FindDatedNotes(now time.Time) (DatedNotes, bool) {
	missing := v.MissingDailyFolder()
	if !v.IsVault || v.unavailable != nil || missing == "" && !v.dailyNotesUnset() {
		return DatedNotes{}, false
	}
	notes := v.datedNotes(now)
	// A folder that was renamed slightly is the one, however few its notes.
	for _, note := range notes {
		if lettersOf(missing) != "" && lettersOf(note.Folder) == lettersOf(missing) {
			return note.DatedNotes, true
		}
	}
	counts := map[[2]string]int{}
	notes = notes[:min(len(notes), recentNotes)]
	for _, note := range notes {
		counts[note.place()]++
	}
	if len(notes) == 0 {
		return DatedNotes{}, false
	}
	best := slices.MaxFunc(notes, func(a, b datedNote) int { return counts[a.place()] - counts[b.place()] })
	isAsSet := missing == "" && best.Folder == "/" && best.Format == v.daily.Format
	return best.DatedNotes, !isAsSet
}

type datedNote struct {
	DatedNotes
	day time.Time
}

func (n datedNote) place() [2]string { return [2]string{n.Folder, n.Format} }

// datedNotes returns the notes that are named after a day up to now, latest first.
func (v *Vault) datedNotes(now time.Time) (notes []datedNote) {
	names := []string{path.Base(v.daily.Format)}
	for _, format := range dayFormats {
		for _, suffix := range weekdaySuffixes {
			names = append(names, format+suffix)
		}
	}
	folders := append(strings.Split(v.daily.Format, "/"), folderFormats...)
	for file := range v.files() {
		dir, name := path.Split(nfc(file))
		name, isNote := strings.CutSuffix(unstub(name), ".md")
		day, isDated := dayIn(name, now.Location())
		if !isNote || !isDated || day.After(now) {
			continue
		}
		format := formatOf(name, day, names)
		if format == "" {
			continue
		}
		for dir = path.Clean(dir); dir != "."; dir = path.Dir(dir) {
			outer := formatOf(path.Base(dir), day, folders)
			if outer == "" {
				break
			}
			format = outer + "/" + format
		}
		if dir == "." {
			dir = "/"
		}
		notes = append(notes, datedNote{DatedNotes{dir, format, file}, day})
	}
	slices.SortStableFunc(notes, func(a, b datedNote) int { return cmp.Compare(b.day.Unix(), a.day.Unix()) })
	return notes
}

// dayIn reads the date with which a name starts.
func dayIn(name string, zone *time.Location) (time.Time, bool) {
	m := leadingDate().FindStringSubmatch(name)
	if m == nil {
		return time.Time{}, false
	}
	year, _ := strconv.Atoi(m[1])
	month, _ := strconv.Atoi(m[2])
	day, _ := strconv.Atoi(m[3])
	return time.Date(year, time.Month(month), day, 0, 0, 0, 0, zone), true
}

// formatOf returns the first of the formats that writes a day as name, in any
// locale, or "".
func formatOf(name string, day time.Time, formats []string) string {
	for _, format := range formats {
		for _, l := range []*locale{&english, &simplified, &traditional, &japanese} {
			if l.format(day, format) == name {
				return format
			}
		}
	}
	return ""
}

// lettersOf returns a folder's name without case, numbers, spaces or punctuation.
func lettersOf(folder string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return r
		}
		return -1
	}, fold(folder))
}
