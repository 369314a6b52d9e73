package store

import "time"

// Alert is a fault that lasts, or that ended a short while ago. It is stored as JSON.
type Alert struct {
	Key string `json:"key"`
	// Text tells of the fault and its remedy, and ClearText of its end.
	Text      string `json:"text"`
	ClearText string `json:"clear_text"`

	Active bool      `json:"active"`
	Since  time.Time `json:"since"` // when Active last changed
	// Reported is what Active was at the last report, at ReportedAt.
	Reported   bool      `json:"reported"`
	ReportedAt time.Time `json:"reported_at,omitzero"`
	// Flapping says that the fault came back soon after its end was reported.
	Flapping bool `json:"flapping,omitempty"`
	// Recipients are the targets that were sent Text, and so are owed ClearText.
	Recipients []string `json:"recipients,omitempty"`
}

// Alerts lists the alerts.
func (q *queries) Alerts() ([]Alert, error) {
	return all(q, func(a *Alert) []any { return []any{asJSON{a}} }, `SELECT record FROM alerts ORDER BY key`)
}

// SetAlert stores an alert.
func (tx *Tx) SetAlert(a Alert) error {
	return tx.exec(`INSERT OR REPLACE INTO alerts VALUES (?, ?)`, a.Key, asJSON{a})
}

// DeleteAlert forgets an alert.
func (tx *Tx) DeleteAlert(key string) error {
	return tx.exec(`DELETE FROM alerts WHERE key = ?`, key)
}
