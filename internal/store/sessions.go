package store

import (
	"slices"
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

// CurrentSession returns c's newest session in a project, or the zero Session.
func (tx *Tx) CurrentSession(c chat.Conversation, project string) (Session, error) {
	l, err := tx.live(c)
	if err != nil {
		return Session{}, err
	}
	if i := slices.IndexFunc(l.sessions, func(s Session) bool { return s.Project == project }); i >= 0 {
		return l.sessions[i], nil
	}
	s, err := tx.queries.CurrentSession(c, project)
	if s.ID != 0 {
		l.sessions = append(l.sessions, s)
	}
	return s, err
}

// NewSession begins a session, which becomes the current one.
func (tx *Tx) NewSession(c chat.Conversation, project, dir string) (Session, error) {
	s := Session{Conversation: c, Project: project, Dir: dir}
	insert := step(`INSERT INTO sessions (conversation, project, dir, first_turn)
		VALUES (?, ?, ?, (SELECT coalesce(max(id), 0) FROM turns))`, c.String(), project, dir)
	err := tx.mirrored(c, insert, func(l *live, id int64) {
		s.ID = id
		l.sessions = append(slices.DeleteFunc(l.sessions, func(old Session) bool { return old.Project == project }), s)
	})
	return s, err
}

// SetSession stores the LastAt, Answered and Agents of a session that was read from the store.
func (tx *Tx) SetSession(s Session) error {
	update := step(`UPDATE sessions SET last_at = ?, answered = ?, agents = ? WHERE id = ?`, millis(s.LastAt), s.Answered, asJSON{s.Agents}, s.ID)
	return tx.mirrored(s.Conversation, update, func(l *live, _ int64) {
		if i := slices.IndexFunc(l.sessions, func(old Session) bool { return old.ID == s.ID }); i >= 0 {
			l.sessions[i] = s
		}
	})
}
