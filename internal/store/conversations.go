package store

import (
	"time"

	"wegate/internal/chat"
	"wegate/routing"
)

// Line is what the outbox needs to know of a conversation.
type Line struct {
	Channel    string // the one that last heard from it; empty if none has
	Group      bool
	ReplyToken string
	Heard      int64 // messages received
	Spent      int   // sends since the last of them
	Held       bool  // a send was refused since the last of them
	SentAt     time.Time
}

// Line returns the sending state of a conversation, known or not.
func (q *queries) Line(c chat.Conversation) (Line, error) {
	return orZero(one(q, func(l *Line) []any {
		return []any{&l.Channel, &l.Group, &l.ReplyToken, &l.Heard, &l.Spent, &l.Held, asTime{&l.SentAt}}
	}, `SELECT channel, is_group, reply_token, heard, spent, held, sent_at FROM conversations WHERE id = ?`, c.String()))
}

// Hear notes that c has written through a channel, which renews its budget.
func (tx *Tx) Hear(c chat.Conversation, channel string, group bool, replyToken string) error {
	return tx.exec(`INSERT INTO conversations (id, channel, is_group, reply_token, heard) VALUES (?, ?, ?, ?, 1)
		ON CONFLICT DO UPDATE SET channel = excluded.channel, is_group = excluded.is_group,
		reply_token = iif(excluded.reply_token = '', reply_token, excluded.reply_token),
		heard = heard + 1, spent = 0, held = 0`, c.String(), channel, group, replyToken)
}

// Spend counts one send to c.
func (tx *Tx) Spend(c chat.Conversation, at time.Time) error {
	return tx.exec(`INSERT INTO conversations (id, spent, sent_at) VALUES (?, 1, ?)
		ON CONFLICT DO UPDATE SET spent = spent + 1, sent_at = excluded.sent_at`, c.String(), millis(at))
}

// Hold stops sends to c until it next writes. heard is Line.Heard from before
// the refused send: if c has written since then, nothing is held.
func (tx *Tx) Hold(c chat.Conversation, heard int64) error {
	return tx.exec(`INSERT INTO conversations (id, held) VALUES (?, 1)
		ON CONFLICT DO UPDATE SET held = (heard = ?)`, c.String(), heard)
}

// Course is what routing needs to know of a conversation.
type Course struct {
	routing.State           // with LastAt as the time of the last message
	AnsweredAt    time.Time // the end of the last turn in LastProject
	// Loose lists the latest messages if they were media that ran without words.
	Loose []int64
}

// At returns the state that a message sent at a time meets. An answer from
// after that time, as in a backlog, was not what the message followed.
func (c Course) At(sentAt time.Time) routing.State {
	if c.AnsweredAt.After(c.LastAt) && !c.AnsweredAt.After(sentAt) {
		c.LastAt = c.AnsweredAt
	}
	return c.State
}

// Course returns the routing state of a conversation, known or not.
func (q *queries) Course(c chat.Conversation) (Course, error) {
	return orZero(one(q, func(r *Course) []any {
		return []any{&r.Pinned, &r.LastProject, asTime{&r.LastAt}, asTime{&r.AnsweredAt}, asJSON{&r.Loose}}
	}, `SELECT pinned, last_project, last_at, answered_at, loose FROM conversations WHERE id = ?`, c.String()))
}

// SetCourse stores the routing state, except AnsweredAt, which EndTurn keeps.
func (tx *Tx) SetCourse(c chat.Conversation, r Course) error {
	return tx.exec(`UPDATE conversations SET pinned = ?, last_project = ?, last_at = ?, loose = ?,
		refused_at = 0 WHERE id = ?`, r.Pinned, r.LastProject, millis(r.LastAt), asJSON{r.Loose}, c.String())
}

// Refuse notes that c was turned away. The note stays until c is next routed.
func (tx *Tx) Refuse(c chat.Conversation, at time.Time) error {
	return tx.exec(`UPDATE conversations SET refused_at = ? WHERE id = ?`, millis(at), c.String())
}

// WasRefused reports whether c has been turned away.
func (q *queries) WasRefused(c chat.Conversation) (bool, error) {
	return orZero(one(q, itself[bool], `SELECT refused_at != 0 FROM conversations WHERE id = ?`, c.String()))
}

// Refused lists the latest conversations that were turned away.
func (q *queries) Refused(limit int) ([]chat.Conversation, error) {
	return all(q, conversationColumn, `SELECT id FROM conversations WHERE refused_at != 0 ORDER BY refused_at DESC LIMIT ?`, limit)
}
