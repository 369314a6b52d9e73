package store

import "time"

// Unpaid is an agent whose provider has refused it for lack of money.
type Unpaid struct {
	Agent       string    `json:"agent"`
	Provider    string    `json:"provider,omitempty"`
	Fingerprint string    `json:"-"` // of the agent's definition, key included
	Since       time.Time `json:"since"`
	RemindedAt  time.Time `json:"reminded_at,omitzero"`
}

// Unpaid lists the agents that are recorded as unpaid.
func (q *queries) Unpaid() ([]Unpaid, error) {
	return all(q, func(u *Unpaid) []any {
		return []any{&u.Agent, &u.Provider, &u.Fingerprint, asTime{&u.Since}, asTime{&u.RemindedAt}}
	}, `SELECT agent, provider, fingerprint, since, reminded_at FROM unpaid ORDER BY since, agent`)
}

// SetUnpaid stores the record of an unpaid agent.
func (tx *Tx) SetUnpaid(u Unpaid) error {
	return tx.exec(`INSERT OR REPLACE INTO unpaid VALUES (?, ?, ?, ?, ?)`, u.Agent, u.Provider, u.Fingerprint, millis(u.Since), millis(u.RemindedAt))
}

// ClearUnpaid forgets that an agent was unpaid.
func (tx *Tx) ClearUnpaid(agent string) error {
	return tx.exec(`DELETE FROM unpaid WHERE agent = ?`, agent)
}
