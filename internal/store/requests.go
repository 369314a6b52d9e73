package store

import (
	"time"

	"wegate/internal/chat"
)

// Request is a conversation that wrote without being admitted.
type Request struct {
	Number       int64             `json:"number"`
	Conversation chat.Conversation `json:"conversation"`
	Sender       chat.Conversation `json:"sender"`
	Words        string            `json:"words"` // the start of its first message
	AskedAt      time.Time         `json:"asked_at"`
	// Announced says that the owner got a message because of it.
	Announced bool `json:"-"`
}

const selectRequests = `SELECT number, conversation, sender, words, asked_at, announced FROM requests `

func requestColumns(r *Request) []any {
	return []any{&r.Number, asConversation{&r.Conversation}, asConversation{&r.Sender}, &r.Words, asTime{&r.AskedAt}, &r.Announced}
}

// Requests lists the requests, oldest first.
func (q *queries) Requests() ([]Request, error) {
	return all(q, requestColumns, selectRequests+`ORDER BY number`)
}

// NextRequestNumber returns a number that no request has had.
func (q *queries) NextRequestNumber() (int64, error) {
	return one(q, itself[int64], `SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = 'requests'`)
}

// AddRequest stores a request under its Number.
func (tx *Tx) AddRequest(r Request) error {
	return tx.exec(`INSERT INTO requests VALUES (?, ?, ?, ?, ?, ?)`,
		r.Number, r.Conversation.String(), r.Sender.String(), r.Words, millis(r.AskedAt), r.Announced)
}

// DeleteRequest deletes a conversation's request, if it has one.
func (tx *Tx) DeleteRequest(c chat.Conversation) error {
	return tx.exec(`DELETE FROM requests WHERE conversation = ?`, c.String())
}
