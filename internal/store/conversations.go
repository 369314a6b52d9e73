package store

import (
	"time"

	"wegate/internal/chat"
	"wegate/routing"
)

// SendWindow is what the outbox needs to know of a conversation.
type SendWindow struct {
	Channel    string // the one that last heard from it; empty if none has
	Group      bool
	ReplyToken string
	Heard      int64 // messages received
	Spent      int   // sends since the last of them
	Held       bool  // a send was refused since the last of them
	SentAt     time.Time
}

// RouteState is what routing needs to know of a conversation.
type RouteState struct {
	routing.State           // with LastAt as the time of the last message
	AnsweredAt    time.Time // the end of the last turn in LastProject
	// UncaptionedMedia lists the latest messages if they were media that ran without words.
	UncaptionedMedia []int64
}

// At returns the state that a message sent at a time meets. An answer from
// after that time, as in a backlog, was not what the message followed.
func (c RouteState) At(sentAt time.Time) routing.State {
	if c.AnsweredAt.After(c.LastAt) && !c.AnsweredAt.After(sentAt) {
		c.LastAt = c.AnsweredAt
	}
	return c.State
}

// SendWindow returns the sending state of a conversation, known or not.
func (q *queries) SendWindow(c chat.Conversation) (SendWindow, error) {
	return orZero(one(q, func(w *SendWindow) []any {
		return []any{&w.Channel, &w.Group, &w.ReplyToken, &w.Heard, &w.Spent, &w.Held, asTime{&w.SentAt}}
	}, `SELECT channel, is_group, reply_token, heard, spent, held, sent_at FROM conversations WHERE id = ?`, c.String()))
}

// RouteState returns the routing state of a conversation, known or not.
func (q *queries) RouteState(c chat.Conversation) (RouteState, error) {
	return orZero(one(q, func(r *RouteState) []any {
		return []any{&r.Pinned, &r.LastProject, asTime{&r.LastAt}, asTime{&r.AnsweredAt}, asJSON{&r.UncaptionedMedia}}
	}, `SELECT pinned, last_project, last_at, answered_at, loose FROM conversations WHERE id = ?`, c.String()))
}

// RecordInbound notes that c has written through a channel, which renews its budget.
func (tx *Tx) RecordInbound(c chat.Conversation, channel string, group bool, replyToken string) error {
	return tx.exec(`INSERT INTO conversations (id, channel, is_group, reply_token, heard) VALUES (?, ?, ?, ?, 1)
		ON CONFLICT DO UPDATE SET channel = excluded.channel, is_group = excluded.is_group,
			reply_token = coalesce(nullif(excluded.reply_token, ''), reply_token), heard = heard + 1, spent = 0, held = 0`,
		c.String(), channel, group, replyToken)
}

// RecordSend counts one send to c.
func (tx *Tx) RecordSend(c chat.Conversation, at time.Time) error {
	return tx.exec(`INSERT INTO conversations (id, spent, sent_at) VALUES (?, 1, ?)
		ON CONFLICT DO UPDATE SET spent = spent + 1, sent_at = excluded.sent_at`, c.String(), millis(at))
}

// Hold stops sends to c until it next writes. heard is SendWindow.Heard from
// before the refused send: if c has written since then, nothing is held.
func (tx *Tx) Hold(c chat.Conversation, heard int64) error {
	return tx.exec(`INSERT INTO conversations (id, held) VALUES (?1, ?2 = 0)
		ON CONFLICT DO UPDATE SET held = (heard = ?2)`, c.String(), heard)
}

// SetRouteState stores the routing state, except AnsweredAt, which EndTurn keeps.
func (tx *Tx) SetRouteState(c chat.Conversation, r RouteState) error {
	return tx.exec(`INSERT INTO conversations (id, pinned, last_project, last_at, loose) VALUES (?, ?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET pinned = excluded.pinned, last_project = excluded.last_project,
			last_at = excluded.last_at, loose = excluded.loose, refused_at = 0`,
		c.String(), r.Pinned, r.LastProject, millis(r.LastAt), asJSON{r.UncaptionedMedia})
}

// Refuse notes that c was turned away. The note stays until c is next routed.
func (tx *Tx) Refuse(c chat.Conversation, at time.Time) error {
	return tx.exec(`INSERT INTO conversations (id, refused_at) VALUES (?, ?)
		ON CONFLICT DO UPDATE SET refused_at = excluded.refused_at`, c.String(), millis(at))
}

// WasRefused reports whether c has been turned away.
func (q *queries) WasRefused(c chat.Conversation) (bool, error) {
	return orZero(one(q, itself[bool], `SELECT refused_at != 0 FROM conversations WHERE id = ?`, c.String()))
}

// Refused lists the latest conversations that were turned away.
func (q *queries) Refused(limit int) ([]chat.Conversation, error) {
	return all(q, conversationColumn, `SELECT id FROM conversations WHERE refused_at != 0 ORDER BY refused_at DESC LIMIT ?`, limit)
}

// RecentConversations lists the conversations that have written and were let in, latest first.
func (q *queries) RecentConversations(limit int) ([]chat.Conversation, error) {
	return all(q, conversationColumn, `SELECT id FROM conversations WHERE heard > 0 AND refused_at = 0 ORDER BY max(last_at, sent_at) DESC LIMIT ?`, limit)
}
