package store

import "time"

// TurnStats sums up the turns that started in a stretch of time.
type TurnStats struct {
	Turns   int
	Failed  int // failed, or were interrupted for good
	Open    int // have not ended, so the other figures may yet change
	CostUSD float64
}

// clockSlack is how far the clock may have been set back between two turns.
const clockSlack = time.Hour

// TurnStats sums up the turns that started at or after from, and before to. Its
// cost grows with their number, not with the store's: ids follow the clock, so
// they serve as an index of time that no turn has to pay for.
func (q *queries) TurnStats(from, to time.Time) (TurnStats, error) {
	first, err := q.firstTurnAt(from.Add(-clockSlack))
	if err != nil {
		return TurnStats{}, err
	}
	end, err := q.firstTurnAt(to.Add(clockSlack))
	if err != nil {
		return TurnStats{}, err
	}
	return one(q, func(t *TurnStats) []any { return []any{&t.Turns, &t.Failed, &t.Open, &t.CostUSD} },
		`SELECT count(*), count(*) FILTER (WHERE status = 'failed' OR status = 'interrupted'),
		count(*) FILTER (WHERE status = 'running' OR status = 'paused'), total(cost_usd)
		FROM turns WHERE id >= ? AND id < ? AND started_at >= ? AND started_at < ? AND job = ''`, first, end, millis(from), millis(to))
}

// firstTurnAt bisects for the id that parts the turns before t from the rest.
func (q *queries) firstTurnAt(t time.Time) (int64, error) {
	return one(q, itself[int64], `WITH RECURSIVE span(low, high) AS (
		SELECT 0, coalesce(max(id), 0) + 1 FROM turns
		UNION ALL
		SELECT iif(started_at < ?1, (low + high) / 2 + 1, low), iif(started_at < ?1, high, (low + high) / 2)
		FROM span JOIN turns ON id = (SELECT min(id) FROM turns WHERE id >= (low + high) / 2)
		WHERE low < high
	) SELECT max(low) FROM span`, millis(t))
}
