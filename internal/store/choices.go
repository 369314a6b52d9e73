package store

import (
	"time"

	"wegate/internal/chat"
)

// Choice is what the owner has chosen for one conversation in one project.
type Choice struct {
	Agent  string            `json:"agent,omitempty"`  // empty for the project's own
	Models map[string]string `json:"models,omitempty"` // by agent
}

// Choice returns a conversation's choice in a project, which is zero if it has made none.
func (q *queries) Choice(c chat.Conversation, project string) (Choice, error) {
	return orZero(one(q, func(ch *Choice) []any { return []any{asJSON{ch}} },
		`SELECT record FROM choices WHERE conversation = ? AND project = ?`, c.String(), project))
}

// ChangeChoice changes a conversation's choice in a project.
func (tx *Tx) ChangeChoice(c chat.Conversation, project string, change func(*Choice)) error {
	choice, err := tx.Choice(c, project)
	if err != nil {
		return err
	}
	if choice.Models == nil {
		choice.Models = map[string]string{}
	}
	change(&choice)
	return tx.exec(`INSERT OR REPLACE INTO choices VALUES (?, ?, ?)`, c.String(), project, asJSON{choice})
}

// Menu is the numbered list of agents, models or sessions that a conversation was last given.
type Menu struct {
	Command string    `json:"command"` // that made it
	Project string    `json:"project"`
	Agent   string    `json:"agent"`
	Items   []string  `json:"items"`   // names or ids
	Message int64     `json:"message"` // the row of the one that asked for it
	At      time.Time `json:"at"`
}

// Menu returns a conversation's last menu, which is zero if it has had none.
func (q *queries) Menu(c chat.Conversation) (Menu, error) {
	return orZero(one(q, func(m *Menu) []any { return []any{asJSON{m}} }, `SELECT record FROM menus WHERE conversation = ?`, c.String()))
}

// SetMenu replaces a conversation's menu.
func (tx *Tx) SetMenu(c chat.Conversation, m Menu) error {
	return tx.exec(`INSERT OR REPLACE INTO menus VALUES (?, ?)`, c.String(), asJSON{m})
}

// Follows reports whether m is the next message of its conversation after the one in a row.
func (q *queries) Follows(m Message, row int64) (bool, error) {
	between, err := one(q, itself[int], `SELECT count(*) FROM messages WHERE id > ? AND id < ? AND +conversation = ?`, row, m.Row, m.Conversation.String())
	return between == 0 && row < m.Row, err
}
