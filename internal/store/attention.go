package store

import "time"

// OpenTurns lists the turns of conversations that have not ended, oldest first,
// without their calls.
func (q *queries) OpenTurns() ([]Turn, error) {
	return all(q, turnColumns, selectTurns+`WHERE id IN (SELECT turn FROM `+openMessageRows+`) AND status IN ('running', 'paused') ORDER BY id`)
}

// StandIn counts the turns that one agent answered in place of others.
type StandIn struct {
	Agent    string
	For      []string
	Turns    int
	LastTurn int64
}

// StandIns sums up the turns since a time that only a fallback answered.
func (q *queries) StandIns(since time.Time) ([]StandIn, error) {
	first, err := q.firstTurnAt(since.Add(-clockSlack))
	if err != nil {
		return nil, err
	}
	// The look at the record as text saves parsing most records as JSON.
	return all(q, func(s *StandIn) []any { return []any{&s.Agent, asJSON{&s.For}, &s.Turns, &s.LastTurn} },
		`SELECT record ->> 'agent', record -> 'stood_in_for', count(*), max(id) FROM turns
		WHERE id >= ? AND started_at >= ? AND status = 'answered' AND instr(record, '"stood_in_for":[')
		GROUP BY 1, 2 HAVING record -> 'stood_in_for' IS NOT NULL ORDER BY 4 DESC`, first, millis(since))
}
