package store

import (
	"time"

	"wegate/internal/chat"
)

// SendState is what became of a send.
type SendState string

// The states. Accepted becomes Failed if the channel later says so. Otherwise
// all but Waiting are final.
const (
	Waiting     SendState = "waiting"
	Accepted    SendState = "accepted"    // the channel took it
	Unconfirmed SendState = "unconfirmed" // it may not have been shown
	Failed      SendState = "failed"
	Withdrawn   SendState = "withdrawn" // nobody waits for it any more
	Merged      SendState = "merged"    // it went into a digest, whose post is the Detail
)

// Rank is a notice's place in a digest. Unranked sends are never merged.
type Rank int

// The ranks, in the order of a digest.
const (
	Unranked Rank = iota
	BadNews
	GoodNews
)

// Send is one piece of a post: a text or a file.
type Send struct {
	Row        int64             `json:"-"`
	To         chat.Conversation `json:"-"`
	Post       string            `json:"-"`
	State      SendState         `json:"-"`
	Detail     string            `json:"-"` // why it waits or failed
	Refused    int64             `json:"-"` // 1 + SendWindow.Heard when it was first refused, or 0
	Held       bool              `json:"-"` // it has had to wait for the user to write
	ExternalID string            `json:"-"`
	CreatedAt  time.Time         `json:"-"`

	ClientID  string       `json:"client_id"`
	Purpose   chat.Purpose `json:"purpose"`
	InReplyTo string       `json:"in_reply_to,omitempty"`
	Ticket    string       `json:"ticket,omitempty"`
	Failure   string       `json:"failure,omitempty"`
	Rank      Rank         `json:"rank,omitempty"`
	// Project and Session are where a message that quotes this one goes.
	Project string `json:"project,omitempty"`
	Session int64  `json:"session,omitempty"`

	// Text is the text, or for a file what to say if it cannot be sent.
	Text string `json:"text,omitempty"`
	// File is the name under which a file is shown. Its copy is named ClientID.
	File string `json:"file,omitempty"`
}

const selectSends = `SELECT id, conversation, post, state, detail, refused, held, external_id, created_at, body FROM sends `

func sendColumns(s *Send) []any {
	return []any{&s.Row, asConversation{&s.To}, &s.Post, &s.State, &s.Detail, &s.Refused, &s.Held, &s.ExternalID, asTime{&s.CreatedAt}, asJSON{s}}
}

// Enqueue puts sends at the end of the outbox.
func (tx *Tx) Enqueue(sends []Send) error {
	for _, s := range sends {
		err := tx.exec(`INSERT INTO sends (conversation, post, state, created_at, body) VALUES (?, ?, 'waiting', ?, ?)`,
			s.To.String(), s.Post, millis(s.CreatedAt), asJSON{s})
		if err != nil {
			return err
		}
	}
	return nil
}

// SetSend stores a send's State, Detail, Refused, Held and ExternalID. A send
// that has failed stays so, since word of that can overtake its acceptance.
func (tx *Tx) SetSend(s Send) error {
	return tx.exec(`UPDATE sends SET state = ?, detail = ?, refused = ?, held = ?, external_id = ? WHERE id = ? AND state != 'failed'`,
		string(s.State), s.Detail, s.Refused, s.Held, s.ExternalID, s.Row)
}

// markUndelivered fails a send, whether or not its acceptance has been stored.
func (tx *Tx) markUndelivered(u chat.Undelivered) error {
	return tx.exec(`UPDATE sends SET state = 'failed', detail = ?1 WHERE id IN (
		SELECT id FROM sends INDEXED BY sends_by_external_id WHERE conversation = ?2 AND external_id = ?3 AND external_id != ''
		UNION ALL
		SELECT id FROM sends INDEXED BY sends_waiting WHERE conversation = ?2 AND state = 'waiting' AND body ->> 'client_id' = ?3)`,
		u.Reason, u.To.String(), u.ID)
}

// SetSends stores State, Detail and Held for those of the sends that still wait.
func (tx *Tx) SetSends(sends []Send) error {
	for _, s := range sends {
		err := tx.exec(`UPDATE sends SET state = ?, detail = ?, held = ? WHERE id = ? AND state = 'waiting'`,
			string(s.State), s.Detail, s.Held, s.Row)
		if err != nil {
			return err
		}
	}
	return nil
}

// Withdraw takes back what still waits of a post.
func (tx *Tx) Withdraw(post string) error {
	return tx.exec(`UPDATE sends INDEXED BY sends_by_post SET state = 'withdrawn' WHERE post = ? AND state = 'waiting'`, post)
}

// WithdrawApprovals takes back every request for approval that still waits.
func (tx *Tx) WithdrawApprovals() error {
	return tx.exec(`UPDATE sends INDEXED BY sends_waiting SET state = 'withdrawn'
		WHERE state = 'waiting' AND body ->> 'purpose' = 'approval'`)
}

// WaitingSends lists what waits to be sent to c, oldest first.
func (q *queries) WaitingSends(c chat.Conversation) ([]Send, error) {
	return all(q, sendColumns, selectSends+`INDEXED BY sends_waiting WHERE conversation = ? AND state = 'waiting' ORDER BY id`, c.String())
}

// WaitingConversations lists the conversations for which something waits.
func (q *queries) WaitingConversations() ([]chat.Conversation, error) {
	return all(q, conversationColumn, `SELECT DISTINCT conversation FROM sends INDEXED BY sends_waiting WHERE state = 'waiting'`)
}

// Post lists the pieces of a post, in order.
func (q *queries) Post(post string) ([]Send, error) {
	return all(q, sendColumns, selectSends+`WHERE post = ? ORDER BY id`, post)
}

// SendByID returns a send to c by the id that its channel gave it.
func (q *queries) SendByID(c chat.Conversation, id string) (Send, error) {
	return one(q, sendColumns, selectSends+`INDEXED BY sends_by_external_id
		WHERE conversation = ? AND external_id = ? AND external_id != ''`, c.String(), id)
}

// Backlog counts posts that have not simply been delivered.
type Backlog struct {
	Waiting int `json:"waiting"`
	// Unconfirmed and Failed count among the last 1,000 sends.
	Unconfirmed int `json:"unconfirmed"`
	Failed      int `json:"failed"`
}

// Backlog returns the state of the whole outbox.
func (q *queries) Backlog() (Backlog, error) {
	return one(q, func(b *Backlog) []any { return []any{&b.Waiting, &b.Unconfirmed, &b.Failed} },
		`WITH recent AS (SELECT post, state FROM sends ORDER BY id DESC LIMIT 1000) SELECT
		(SELECT count(DISTINCT post) FROM sends INDEXED BY sends_waiting WHERE state = 'waiting'),
		(SELECT count(DISTINCT post) FROM recent WHERE state = 'unconfirmed'),
		(SELECT count(DISTINCT post) FROM recent WHERE state = 'failed')`)
}

// Delivery is what became of a whole post.
type Delivery struct {
	State  SendState `json:"state"`
	Detail string    `json:"detail,omitempty"`
	Held   bool      `json:"-"`
}

// Delivery returns the state of a post: that of its least delivered piece. A
// post that went into a digest has the digest's state.
func (q *queries) Delivery(post string) (Delivery, error) {
	d, err := one(q, func(d *Delivery) []any { return []any{&d.State, &d.Detail, &d.Held} },
		`SELECT state, detail, held FROM sends WHERE post = ?
		ORDER BY state = 'waiting' DESC, state = 'failed' DESC, state = 'accepted', id LIMIT 1`, post)
	if d.State == Merged {
		return q.Delivery(d.Detail)
	}
	return d, err
}
