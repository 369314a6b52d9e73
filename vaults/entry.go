package vaults

import (
	"cmp"
	"strings"
	"time"
)

// entry is text as it will stand in a daily note.
type entry struct {
	heading string // of its section; empty for the note's end
	text    string // whole lines
}

func newEntry(heading, text string) entry {
	text = endLine(text)
	if heading != "" {
		text = confine(text, heading)
	}
	return entry{heading, text}
}

// entry returns the entry for words sent at t.
func (v *Vault) entry(t time.Time, text string) entry {
	if clock := v.clock(t); clock != "" && text != "" {
		text = withTime(clock, text)
	}
	return newEntry(v.capture.Heading, text)
}

// clock returns the time with which an entry starts, or "".
func (v *Vault) clock(t time.Time) string {
	if v.capture.Time == "" {
		return ""
	}
	return v.localesByName(t)[0].format(t, v.capture.Time)
}

// taskEntry returns the entry that has a task for each line of text.
func (v *Vault) taskEntry(text string) entry {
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
	return newEntry(cmp.Or(v.capture.TodoHeading, v.capture.Heading), tasks.String())
}

// withTime puts the time before text: on a line of its own if text starts with
// Markdown that works only at the start of a line.
func withTime(clock, text string) string {
	first, _, _ := strings.Cut(text, "\n")
	level, _ := parseHeading(first)
	isList := strings.HasPrefix(first, "- ") || strings.HasPrefix(first, "1. ")
	if level > 0 || isList || blockMark(first, false) != "" || strings.IndexAny(first, ">|") == 0 {
		return clock + "\n" + text
	}
	return clock + " " + text
}

func endLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
