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
	// ChosenAt is when DueAt was asked for. It is zero if DueAt comes from Repeat.
	ChosenAt time.Time
}

// NewReminder stores a reminder, and returns its id.
func (tx *Tx) NewReminder(r Reminder) (int64, error) {
	id, _, err := tx.run(`INSERT INTO reminders (conversation, text, due_at, repeat, chosen_at) VALUES (?, ?, ?, ?, ?)`,
		r.To.String(), r.Text, millis(r.DueAt), r.Repeat, millis(r.ChosenAt))
	return id, err
}

// Reminders lists the reminders, soonest first.
func (q *queries) Reminders() ([]Reminder, error) {
	return all(q, func(r *Reminder) []any {
		return []any{&r.ID, asConversation{&r.To}, &r.Text, asTime{&r.DueAt}, &r.Repeat, asTime{&r.ChosenAt}}
	}, `SELECT id, conversation, text, due_at, repeat, chosen_at FROM reminders ORDER BY due_at, id`)
}

// MoveReminder sets when a reminder is next due.
func (tx *Tx) MoveReminder(id int64, due time.Time) error {
	return tx.exec(`UPDATE reminders SET due_at = ?, chosen_at = 0 WHERE id = ?`, millis(due), id)
}

// DeleteReminder deletes a reminder, if it is there.
func (tx *Tx) DeleteReminder(id int64) error {
	return tx.exec(`DELETE FROM reminders WHERE id = ?`, id)
}
