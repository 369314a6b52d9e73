package store

import "wegate/internal/chat"

// EventKey identifies one event of one sender, however often it is sent.
type EventKey struct {
	From  chat.Conversation
	Event string
	Key   string
}

// RunsOfEvent lists the runs that the event with this key has queued.
func (q *queries) RunsOfEvent(k EventKey) ([]int64, error) {
	return all(q, itself[int64], `SELECT run FROM event_keys WHERE sender = ? AND event = ? AND key = ? ORDER BY run`, k.From.String(), k.Event, k.Key)
}

// SetEventKey notes that the event with this key has queued a run.
func (tx *Tx) SetEventKey(run int64, k EventKey) error {
	return tx.exec(`INSERT INTO event_keys (run, sender, event, key) VALUES (?, ?, ?, ?)`, run, k.From.String(), k.Event, k.Key)
}
