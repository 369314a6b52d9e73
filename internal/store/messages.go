package store

import (
	"strings"
	"time"

	"wegate/internal/chat"
	"wegate/routing"
)

// MessageState is how far a message has come.
type MessageState string

// The states, in order.
const (
	Unrouted MessageState = "new"
	Queued   MessageState = "queued" // routed, and waiting for its turn or in it
	Done     MessageState = "done"
)

// Message is a received message, with what was decided about it.
type Message struct {
	chat.Message
	Row        int64
	Channel    string
	ReceivedAt time.Time
	State      MessageState
	Restarts   int // starts of wegate that found it unrouted
	Plan       Plan
	// Files has, for each attachment, its path in a project, or "" until it has one.
	Files []string
	Turn  int64 // the turn that took it, or 0
}

// IsWordless reports whether the message has no text.
func (m Message) IsWordless() bool { return strings.TrimSpace(m.Text) == "" }

// IsBareMedia reports whether the message is attachments or a chat record, without words.
func (m Message) IsBareMedia() bool { return m.IsWordless() && m.HasMedia() }

// Plan is where a message goes, and as what.
type Plan struct {
	Project string         `json:"project,omitempty"`
	Reason  routing.Reason `json:"reason,omitempty"`
	Matched string         `json:"matched,omitempty"`
	Session int64          `json:"session,omitempty"`

	// Words is what the agent gets: the text without its #tag, or a stand-in.
	Words string `json:"words,omitempty"`
	// Substituted says where Words came from, if the message itself was empty.
	Substituted Substitution `json:"substituted,omitempty"`
	Quoted      string       `json:"quoted,omitempty"`
	// Capture says that the words go to today's note, not to the project's agent.
	Capture bool `json:"capture,omitempty"`
	// Clip, with Capture, says that the pages which the words link to are saved too.
	Clip bool `json:"clip,omitempty"`
	// Task says that the captured words are a task.
	Task bool `json:"task,omitempty"`
	// FollowsWords marks media that came right after the sender's words, and belong to them.
	FollowsWords bool `json:"follows,omitempty"`
	// Compact says that Words is the agent's command that shortens the session.
	Compact bool `json:"compact,omitempty"`
	// TakesFilesOf lists earlier messages whose files this one brings along.
	TakesFilesOf []int64 `json:"takes,omitempty"`

	// QuotedWithFiles is the quoted message, if it has files for the agent to see.
	QuotedWithFiles int64 `json:"shows,omitempty"`
	// Stopped says that /stop was sent for it, in case wegate dies before its turn ends.
	Stopped bool `json:"stopped,omitempty"`

	// Repeats lists the messages that a /retry or /move stands for, and Retries
	// is the turn that a /retry tries again.
	Repeats []int64 `json:"repeats,omitempty"`
	Retries int64   `json:"retries,omitempty"`
	// Moves is a message whose turn a /move has yet to undo.
	Moves int64 `json:"moves,omitempty"`
	// OffersUndo is the turn that a /yes after this message undoes.
	OffersUndo int64 `json:"offers_undo,omitempty"`
	// Preface is a line that opens the answer, to say how the message came here.
	Preface string `json:"lead,omitempty"`
}

// ForMedia returns the plan of the media that a message with this plan captions.
func (p Plan) ForMedia() Plan {
	return Plan{
		Project: p.Project, Reason: p.Reason, Matched: p.Matched, Session: p.Session,
		Capture: p.Capture, Task: p.Task, FollowsWords: p.FollowsWords,
	}
}

// Substitution is a source of words for an empty message.
type Substitution string

// The substitutions.
const (
	EmptyMessage Substitution = "empty_message"
	LastQuestion Substitution = "last_question"
)

const (
	messageFields  = `id, channel, received_at, body, state, restarts, plan, files, turn`
	selectMessages = `SELECT ` + messageFields + ` FROM messages `
)

func messageColumns(m *Message) []any {
	return []any{&m.Row, &m.Channel, asTime{&m.ReceivedAt}, asJSON{&m.Message}, &m.State, &m.Restarts, asJSON{&m.Plan}, asJSON{&m.Files}, &m.Turn}
}

// Receive stores a batch and its cursor together, synced. Messages whose ids
// are already known are dropped.
func (s *Store) Receive(channel string, b chat.Batch, now time.Time) error {
	return s.Commit(func(tx *Tx) error {
		for _, m := range b.Messages {
			if err := tx.receive(channel, m, now); err != nil {
				return err
			}
		}
		for _, u := range b.Undelivered {
			if err := tx.markUndelivered(u); err != nil {
				return err
			}
		}
		return tx.setCursor(b.Cursor)
	})
}

func (tx *Tx) receive(channel string, m chat.Message, now time.Time) error {
	if m.SentAt.Unix() <= 0 || m.SentAt.After(now) {
		m.SentAt = now // not given, or from a clock that is ahead
	}
	token := m.ReplyToken
	m.ReplyToken = "" // it is the conversation's
	_, inserted, err := tx.run(`INSERT OR IGNORE INTO messages (conversation, external_id, channel, received_at, body, state)
		VALUES (?, ?, ?, ?, ?, 'new')`, m.Conversation.String(), m.ID, channel, millis(now), asJSON{m})
	if err != nil || inserted == 0 {
		return err
	}
	return tx.RecordInbound(m.Conversation, channel, m.InGroup(), token)
}

// Message returns one message by its row.
func (q *queries) Message(row int64) (Message, error) {
	return one(q, messageColumns, selectMessages+`WHERE id = ?`, row)
}

// MessageByID returns a message of c by the id that its channel gave it.
func (q *queries) MessageByID(c chat.Conversation, id string) (Message, error) {
	return one(q, messageColumns, selectMessages+`WHERE conversation = ? AND external_id = ?`, c.String(), id)
}

// MessageBefore returns the last message that m's sender wrote before m, in its conversation.
func (q *queries) MessageBefore(m Message) (Message, error) {
	return one(q, messageColumns, selectMessages+`WHERE id = (SELECT max(id) FROM messages
		WHERE conversation = ? AND id < ? AND body ->> 'sender' = ?)`, m.Conversation.String(), m.Row, m.Sender.String())
}

// OpenMessages lists c's messages that are in the given state, oldest first.
// Each has c's newest reply token.
func (q *queries) OpenMessages(c chat.Conversation, state MessageState) ([]Message, error) {
	columns := func(m *Message) []any { return append(messageColumns(m), &m.ReplyToken) }
	// With a bare "state = ?", SQLite would compile this again for every value, to
	// see whether it suits the partial index.
	return all(q, columns, `SELECT `+messageFields+`, coalesce((SELECT reply_token FROM conversations WHERE id = ?1), '')
		FROM messages INDEXED BY messages_open
		WHERE conversation = ?1 AND state != 'done' AND state = +?2 ORDER BY id`, c.String(), string(state))
}

// Unanswered counts c's messages that are not done.
func (q *queries) Unanswered(c chat.Conversation) (int, error) {
	return one(q, itself[int], `SELECT count(*) FROM messages INDEXED BY messages_open
		WHERE conversation = ? AND state != 'done'`, c.String())
}

// SetMessage stores a message's State, Plan and Turn.
func (tx *Tx) SetMessage(m Message) error {
	return tx.exec(`UPDATE messages SET state = ?, plan = ?, turn = ? WHERE id = ?`, string(m.State), asJSON{m.Plan}, m.Turn, m.Row)
}

// StopMessage sets a message's Plan.Stopped.
func (tx *Tx) StopMessage(row int64) error {
	return tx.exec(`UPDATE messages SET plan = json_set(plan, '$.stopped', json('true')) WHERE id = ? AND state = 'queued'`, row)
}

// SetFiles stores where a message's attachments are.
func (tx *Tx) SetFiles(row int64, files []string) error {
	return tx.exec(`UPDATE messages SET files = ? WHERE id = ?`, asJSON{files}, row)
}

// ClearRestarts forgets the restarts that c's open messages have seen.
func (tx *Tx) ClearRestarts(c chat.Conversation) error {
	return tx.exec(`UPDATE messages INDEXED BY messages_open SET restarts = 0 WHERE conversation = ? AND state != 'done'`, c.String())
}

// Recover notes one more restart on every unrouted message, and returns all
// the messages that the last run of wegate left open.
func (tx *Tx) Recover() ([]Message, error) {
	err := tx.exec(`UPDATE messages INDEXED BY messages_open SET restarts = restarts + 1 WHERE state != 'done' AND state = 'new'`)
	if err != nil {
		return nil, err
	}
	return all(tx.queries, messageColumns, selectMessages+`INDEXED BY messages_open WHERE state != 'done'`)
}
