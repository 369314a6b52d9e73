package store

import (
	"time"

	"wegate/internal/chat"
)

// NoteList is the numbered list of notes that a conversation was last given.
type NoteList struct {
	Sender string       `json:"sender"` // who asked for it
	At     time.Time    `json:"at"`
	Notes  []ListedNote `json:"notes"`
}

// ListedNote is one entry of a NoteList.
type ListedNote struct {
	Project string `json:"project"`
	Path    string `json:"path"` // from the project's root, with slashes
}

// NoteList returns a conversation's last list, which is empty if it had none.
func (q *queries) NoteList(c chat.Conversation) (NoteList, error) {
	return orZero(one(q, func(l *NoteList) []any { return []any{asJSON{l}} }, `SELECT note_list FROM conversations WHERE id = ?`, c.String()))
}

// SetNoteList replaces a conversation's list.
func (tx *Tx) SetNoteList(c chat.Conversation, l NoteList) error {
	return tx.exec(`INSERT INTO conversations (id, note_list) VALUES (?, ?)
		ON CONFLICT DO UPDATE SET note_list = excluded.note_list`, c.String(), asJSON{l})
}
