package store

import "wegate/internal/agent"

// replaceCall ends an INSERT into calls. It leaves a call that has not changed unwritten.
const replaceCall = ` ON CONFLICT DO UPDATE SET record = excluded.record WHERE record != excluded.record`

// SetCall stores the call at a position of a running turn, counted from 0. It
// does nothing to a turn that is not running, whose calls SetTurn has stored.
func (tx *Tx) SetCall(turn int64, position int, c agent.ToolCall) error {
	return tx.exec(`INSERT INTO calls SELECT id, ?, ? FROM turns WHERE id = ? AND status = 'running'`+replaceCall,
		position, asJSON{c}, turn)
}

func (tx *Tx) setCalls(turn int64, calls []agent.ToolCall) error {
	for position, c := range calls {
		if err := tx.exec(`INSERT INTO calls VALUES (?, ?, ?)`+replaceCall, turn, position, asJSON{c}); err != nil {
			return err
		}
	}
	return nil
}

const (
	selectCalls = `SELECT record FROM calls WHERE turn = ? ORDER BY position`
	// selectBriefCalls leaves out the fields that can be large.
	selectBriefCalls = `SELECT json_remove(record, '$.arguments', '$.output', '$.output_cut', '$.output_unknown')
		FROM calls WHERE turn = ? ORDER BY position`
)

// fillCalls sets t.Tools to what query selects. A turn from format 2 has no rows,
// and keeps the calls from its record.
func (q *queries) fillCalls(t *Turn, query string) error {
	calls, err := all(q, func(c *agent.ToolCall) []any { return []any{asJSON{c}} }, query, t.ID)
	if len(calls) > 0 {
		t.Tools = calls
	}
	return err
}
