package store

import (
	"time"

	"wegate/internal/chat"
)

// Reminder is a message that waits for its time.
type Reminder struct {
	ID     int64
	To     chat.Conversation
	Text   string
	DueAt  time.Time
	Repeat string // a cron line, or empty
}

// NewReminder stores a reminder, and returns its id.
func (tx *Tx) NewReminder(r Reminder) (int64, error) {
	id, _, err := tx.run(`INSERT INTO reminders (conversation, text, due_at, repeat) VALUES (?, ?, ?, ?)`,
		r.To.String(), r.Text, millis(r.DueAt), r.Repeat)
	return id, err
}

// Reminders lists the reminders, soonest first.
func (q *queries) Reminders() ([]Reminder, error) {
	return all(q, func(r *Reminder) []any {
		return []any{&r.ID, asConversation{&r.To}, &r.Text, asTime{&r.DueAt}, &r.Repeat}
	}, `SELECT id, conversation, text, due_at, repeat FROM reminders ORDER BY due_at, id`)
}

// MoveReminder sets when a reminder is next due.
func (tx *Tx) MoveReminder(id int64, due time.Time) error {
	return tx.exec(`UPDATE reminders SET due_at = ? WHERE id = ?`, millis(due), id)
}

// DeleteReminder deletes a reminder, if it is there.
func (tx *Tx) DeleteReminder(id int64) error {
	return tx.exec(`DELETE FROM reminders WHERE id = ?`, id)
}
