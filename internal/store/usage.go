package store

import (
	"time"

	"wegate/internal/chat"
)

func (tx *Tx) recordUsage(t Turn) error {
	return tx.exec(`INSERT OR REPLACE INTO usage VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		millis(t.StartedAt), t.ID, t.Sender.String(), t.Job, t.Project, t.Agent, string(t.Status),
		t.Usage.InputTokens, t.Usage.OutputTokens, t.Usage.CostUSD)
}

// Usage sums up ended turns that are alike in who asked, where, and who answered,
// and in which figures the agent gave.
type Usage struct {
	Sender  chat.Conversation // zero for a job that no guest set off, and for someone who was erased
	Job     string
	Project string
	Agent   string
	Failed  bool

	Turns        int64
	InputTokens  int64
	OutputTokens int64
	CostUSD      float64 // the agent's own figure; 0 if it gave none
}

// Usage sums up the turns that started at or after from, and before to.
func (q *queries) Usage(from, to time.Time) ([]Usage, error) {
	return all(q, func(u *Usage) []any {
		return []any{asConversation{&u.Sender}, &u.Job, &u.Project, &u.Agent, &u.Failed, &u.Turns, &u.InputTokens, &u.OutputTokens, &u.CostUSD}
	}, `SELECT sender, job, project, agent, status = 'failed' AS failed, count(*), sum(input_tokens), sum(output_tokens), total(cost_usd)
		FROM usage WHERE started_at >= ? AND started_at < ?
		GROUP BY sender, job, project, agent, failed, cost_usd > 0, input_tokens + output_tokens > 0`, millis(from), millis(to))
}

// NextUsage returns the start of the first ended turn that started at or after
// from, or ErrNotFound.
func (q *queries) NextUsage(from time.Time) (time.Time, error) {
	ms, err := one(q, itself[int64], `SELECT started_at FROM usage WHERE started_at >= ? ORDER BY started_at LIMIT 1`, millis(from))
	return time.UnixMilli(ms), err
}

// Spent is what counts against a guest's caps.
type Spent struct {
	Turns  int64 // without those that failed or were handed over
	Tokens int64
}

// SpentBy sums up a sender's turns in a project that started at or after from, and before to.
func (q *queries) SpentBy(sender chat.Conversation, project string, from, to time.Time) (Spent, error) {
	return one(q, func(s *Spent) []any { return []any{&s.Turns, &s.Tokens} },
		`SELECT count(*) FILTER (WHERE status NOT IN ('failed', 'handed-over')), coalesce(sum(input_tokens + output_tokens), 0)
		FROM usage WHERE started_at >= ? AND started_at < ? AND sender = ? AND project = ?`, millis(from), millis(to), sender.String(), project)
}

// OpenRunsAskedBy counts the queued and running runs that a sender has set off in a project.
func (q *queries) OpenRunsAskedBy(sender chat.Conversation, project string) (int64, error) {
	return one(q, itself[int64], `SELECT count(*) FROM runs INDEXED BY runs_open
		WHERE ended_at = 0 AND project = ? AND record ->> '$.trigger.asker.sender' = ?`, project, sender.String())
}

// CapReportedAt returns the start of the last day on which the owner heard that a
// sender had reached a project's cap, or the zero time.
func (q *queries) CapReportedAt(sender chat.Conversation, project string) (time.Time, error) {
	return orZero(one(q, func(t *time.Time) []any { return []any{asTime{t}} },
		`SELECT reported_at FROM cap_reports WHERE sender = ? AND project = ?`, sender.String(), project))
}

// SetCapReported stores what CapReportedAt returns.
func (tx *Tx) SetCapReported(sender chat.Conversation, project string, at time.Time) error {
	return tx.exec(`INSERT OR REPLACE INTO cap_reports VALUES (?, ?, ?)`, sender.String(), project, millis(at))
}
