package chat

import (
	"slices"
	"time"
)

// Card is how a forwarded link was shown. The link itself is the message's Text.
type Card struct {
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
}

// Record is a forwarded chat record: other people's messages, sent as one.
type Record struct {
	Title   string  `json:"title,omitempty"`
	Entries []Entry `json:"entries,omitempty"`
	// Damaged counts the entries that could not be read, and Omitted those that
	// were past the channel's limits.
	Damaged int `json:"damaged,omitempty"`
	Omitted int `json:"omitted,omitempty"`
	// ForwardedAt is the time of the record's own message, in the user's zone. It
	// is set for a turn, where a later remark may bring the record along.
	ForwardedAt time.Time `json:"-"`
}

// Entry is one message in a Record: a text, an attachment or another record.
type Entry struct {
	Sender string    `json:"sender,omitempty"` // a display name
	SentAt time.Time `json:"sent_at,omitzero"`
	Text   string    `json:"text,omitempty"`
	// Attachment is its place in the Message's Attachments, counted from 1. Text
	// then stands in for it, if it does not arrive.
	Attachment int `json:"attachment,omitempty"`
	// File is where the attachment has been saved. Only [Record.WithFiles] sets it.
	File   string  `json:"-"`
	Record *Record `json:"record,omitempty"`
}

// WithFiles returns a copy in which each entry has its File. paths has one for
// each of the message's attachments, which is empty if that did not arrive.
func (r *Record) WithFiles(paths []string) *Record {
	filled := *r
	filled.Entries = slices.Clone(r.Entries)
	for i, e := range filled.Entries {
		if 0 < e.Attachment && e.Attachment <= len(paths) {
			filled.Entries[i].File = paths[e.Attachment-1]
		}
		if e.Record != nil {
			filled.Entries[i].Record = e.Record.WithFiles(paths)
		}
	}
	return &filled
}

// Files lists the saved attachments of the record and of those inside it.
func (r *Record) Files() (paths []string) {
	for _, e := range r.Entries {
		if e.File != "" {
			paths = append(paths, e.File)
		}
		if e.Record != nil {
			paths = append(paths, e.Record.Files()...)
		}
	}
	return paths
}
