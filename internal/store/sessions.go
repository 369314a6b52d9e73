package store

import (
	"time"

	"wegate/internal/agent"
	"wegate/internal/chat"
)

// Session is the history of one conversation in one project, up to /new or a
// long silence.
type Session struct {
	ID           int64
	Conversation chat.Conversation
	Project      string
	Dir          string    // the project's folder when it began
	LastAt       time.Time // the end of its last turn; zero if it has had none
	Answered     int64     // its last answered turn, or 0
	// Agents holds, by name, where each agent that has served it stands.
	Agents map[string]agent.ResumeState
}

const selectSessions = `SELECT id, conversation, project, dir, last_at, answered, agents FROM sessions `

func sessionColumns(s *Session) []any {
	return []any{&s.ID, asConversation{&s.Conversation}, &s.Project, &s.Dir, asTime{&s.LastAt}, &s.Answered, asJSON{&s.Agents}}
}

// CurrentSession returns c's newest session in a project, or the zero Session.
func (q *queries) CurrentSession(c chat.Conversation, project string) (Session, error) {
	return orZero(one(q, sessionColumns, selectSessions+`WHERE conversation = ? AND project = ? ORDER BY id DESC LIMIT 1`, c.String(), project))
}

// Session returns a session by its id.
func (q *queries) Session(id int64) (Session, error) {
	return one(q, sessionColumns, selectSessions+`WHERE id = ?`, id)
}

// NewSession begins a session, which becomes the current one.
func (tx *Tx) NewSession(c chat.Conversation, project, dir string) (Session, error) {
	id, _, err := tx.run(`INSERT INTO sessions (conversation, project, dir, first_turn)
		VALUES (?, ?, ?, (SELECT coalesce(max(id), 0) FROM turns))`, c.String(), project, dir)
	return Session{ID: id, Conversation: c, Project: project, Dir: dir}, err
}

// SetSession stores a session's LastAt, Answered and Agents.
func (tx *Tx) SetSession(s Session) error {
	return tx.exec(`UPDATE sessions SET last_at = ?, answered = ?, agents = ? WHERE id = ?`, millis(s.LastAt), s.Answered, asJSON{s.Agents}, s.ID)
}
