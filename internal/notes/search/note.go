package search

import (
	"bytes"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// note is a file while it is being scanned.
type note struct {
	folder *Folder
	dir    string // from the folder's root, with slashes
	name   string
	text   []byte
}

func (n *note) path() string  { return path.Join(n.dir, n.name) }
func (n *note) title() string { return strings.TrimSuffix(n.name, path.Ext(n.name)) }

// date returns the day in the note's path, else in its properties, else that of its last change.
func (n *note) date(zone *time.Location) time.Time {
	if day, ok := dayIn(n.path(), zone); ok {
		return day
	}
	properties, _ := splitFrontMatter(n.text)
	for _, value := range values(properties, "date", "created") {
		if day, ok := dayIn(value, zone); ok {
			return day
		}
	}
	info, err := os.Stat(filepath.Join(n.folder.Dir, n.dir, n.name))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime().In(zone)
}

var dayPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`((?:19|20)\d\d)(?:[-./_年](\d\d?)[-./_月](\d\d?)(?:\D|$)|(\d\d)(\d\d))`)
})

// dayIn finds a date that starts with its year: 2026-06-03, 2026/6/3, 20260603 or 2026年6月3日.
func dayIn(text string, zone *time.Location) (time.Time, bool) {
	for {
		at := dayPattern().FindStringSubmatchIndex(text)
		if at == nil {
			return time.Time{}, false
		}
		number := func(group int) int {
			if at[2*group] < 0 {
				group += 2 // the form without separators
			}
			n, _ := strconv.Atoi(text[at[2*group]:at[2*group+1]])
			return n
		}
		month, day := time.Month(number(2)), number(3)
		if t := time.Date(number(1), month, day, 0, 0, 0, 0, zone); t.Month() == month && t.Day() == day {
			return t, true
		}
		text = text[at[3]:]
	}
}

// splitFrontMatter returns the lines between a note's opening rules, and the rest.
func splitFrontMatter(text []byte) (properties, body []byte) {
	first, rest, _ := bytes.Cut(text, []byte("\n"))
	if string(bytes.TrimSpace(first)) != "---" {
		return nil, text
	}
	properties, rest, closed := bytes.Cut(rest, []byte("\n---"))
	if !closed {
		return nil, text
	}
	return properties, rest
}

// values returns the values and list items of the properties with these keys.
// It goes by lines, because people's front matter is often not valid YAML.
func values(properties []byte, keys ...string) (found []string) {
	wanted := false
	for line := range bytes.Lines(properties) {
		value, isItem := bytes.CutPrefix(bytes.TrimSpace(line), []byte("- "))
		if !isItem {
			var key []byte
			key, value, _ = bytes.Cut(line, []byte(":"))
			wanted = false
			for _, k := range keys {
				wanted = wanted || bytes.EqualFold(key, []byte(k))
			}
		}
		if !wanted {
			continue
		}
		if value = bytes.Trim(value, " \t\r\n\"'"); len(value) > 0 {
			found = append(found, string(value))
		}
	}
	return found
}
