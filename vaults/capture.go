package vaults

import "time"

// Capture says where and how entries are added to the daily note. In the zero
// value, the vault's own settings apply and entries go at the end of the note.
type Capture struct {
	// Folder, Format and Attachments overrule Obsidian's settings for the daily
	// notes and the attachment folder, and are written as those are. "/" is the
	// vault's root.
	Folder      string
	Format      string
	Attachments string

	// Heading, such as "## Log", is the section at whose end entries go. It is
	// made if it is missing.
	Heading string
	// TodoHeading is the same for tasks. By default it is Heading.
	TodoHeading string
	// Time is a moment.js format, such as "HH:mm". Each entry that is not a task
	// then starts with its time.
	Time string
	// DayStarts is the time on the clock before which it is still the day before.
	DayStarts time.Duration
}

// day returns t, moved to the day before if the day has not started.
func (c Capture) day(t time.Time) time.Time {
	hour, minute, _ := t.Clock()
	if time.Duration(hour)*time.Hour+time.Duration(minute)*time.Minute < c.DayStarts {
		return t.AddDate(0, 0, -1)
	}
	return t
}
