package store

import (
	"cmp"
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

// conversationRow is all that is stored of a conversation itself.
type conversationRow struct {
	SendWindow
	RouteState
	refusedAt time.Time
}

func (q *queries) conversation(c chat.Conversation) (conversationRow, error) {
	return orZero(one(q, func(r *conversationRow) []any {
		return []any{
			&r.Channel, &r.Group, &r.ReplyToken, &r.Heard, &r.Spent, &r.Held, asTime{&r.SentAt},
			&r.Pinned, &r.LastProject, asTime{&r.LastAt}, asTime{&r.AnsweredAt}, asJSON{&r.UncaptionedMedia}, asTime{&r.refusedAt},
		}
	}, `SELECT channel, is_group, reply_token, heard, spent, held, sent_at,
		pinned, last_project, last_at, answered_at, loose, refused_at FROM conversations WHERE id = ?`, c.String()))
}

// amend changes a conversation's row, which it creates if need be.
func (tx *Tx) amend(c chat.Conversation, change func(*conversationRow)) error {
	l, err := tx.live(c)
	if err != nil {
		return err
	}
	r := &l.row
	change(r)
	return tx.mirrored(c, step(`INSERT OR REPLACE INTO conversations VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		c.String(), r.Channel, r.Group, r.ReplyToken, r.Heard, r.Spent, r.Held, millis(r.SentAt),
		r.Pinned, r.LastProject, millis(r.LastAt), millis(r.AnsweredAt), asJSON{r.UncaptionedMedia}, millis(r.refusedAt)), nil)
}

// SendWindow returns the sending state of a conversation, known or not.
func (q *queries) SendWindow(c chat.Conversation) (SendWindow, error) {
	r, err := q.conversation(c)
	return r.SendWindow, err
}

// RouteState returns the routing state of a conversation, known or not.
func (q *queries) RouteState(c chat.Conversation) (RouteState, error) {
	r, err := q.conversation(c)
	return r.RouteState, err
}

// RecordInbound notes that c has written through a channel, which renews its budget.
func (tx *Tx) RecordInbound(c chat.Conversation, channel string, group bool, replyToken string) error {
	return tx.amend(c, func(r *conversationRow) {
		r.SendWindow = SendWindow{Channel: channel, Group: group, ReplyToken: cmp.Or(replyToken, r.ReplyToken), Heard: r.Heard + 1, SentAt: r.SentAt}
	})
}

// RecordSend counts one send to c.
func (tx *Tx) RecordSend(c chat.Conversation, at time.Time) error {
	return tx.amend(c, func(r *conversationRow) { r.Spent, r.SentAt = r.Spent+1, at })
}

// Hold stops sends to c until it next writes. heard is Line.Heard from before
// the refused send: if c has written since then, nothing is held.
func (tx *Tx) Hold(c chat.Conversation, heard int64) error {
	return tx.amend(c, func(r *conversationRow) { r.Held = r.Heard == heard })
}

// SetRouteState stores the routing state, except AnsweredAt, which EndTurn keeps.
func (tx *Tx) SetRouteState(c chat.Conversation, course RouteState) error {
	return tx.amend(c, func(r *conversationRow) {
		course.AnsweredAt = r.AnsweredAt
		r.RouteState, r.refusedAt = course, time.Time{}
	})
}

// Refuse notes that c was turned away. The note stays until c is next routed.
func (tx *Tx) Refuse(c chat.Conversation, at time.Time) error {
	return tx.amend(c, func(r *conversationRow) { r.refusedAt = at })
}

// WasRefused reports whether c has been turned away.
func (q *queries) WasRefused(c chat.Conversation) (bool, error) {
	r, err := q.conversation(c)
	return !r.refusedAt.IsZero(), err
}

// Refused lists the latest conversations that were turned away.
func (q *queries) Refused(limit int) ([]chat.Conversation, error) {
	return all(q, conversationColumn, `SELECT id FROM conversations WHERE refused_at != 0 ORDER BY refused_at DESC LIMIT ?`, limit)
}
